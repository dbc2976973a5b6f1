"""Sets up the Pulumi engine with the bridge as its provider, and with state in a folder."""

import os
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.rig import tools
from tests.rig.bridge import sdk, terraform
from tests.rig.tofu import ENVIRONMENT
from triptych.sandbox.engine import find_engine

_PROVIDERS = {"aws": "aws", "gcp": "google"}
_REPOSITORY = Path(__file__).resolve().parents[3]


def environment(server):
    """The whole environment in which `pulumi` and `triptych` deploy to the server. It lasts as long as that."""
    tools.install()
    # The provider's socket is in here, and a socket's path must be short.
    home = Path(server.running.enter_context(TemporaryDirectory()))
    variables = ENVIRONMENT | server.environment | {"HOME": str(home), "TMPDIR": str(home)}
    package, binary = server.name, tools.provider_binary(_PROVIDERS[server.name])
    plugin = [sys.executable, "-m", "tests.rig.bridge.plugin", package, binary, _schema(binary, variables)]
    _write_script(
        home / "plugins" / f"resource-{package}-v{sdk.version(package)}" / f"pulumi-resource-{package}",
        f"cd {shlex.quote(str(_REPOSITORY))} && exec {shlex.join(map(str, plugin))}",
    )
    # Each run asks pip which plugins to download, which takes seconds.
    _write_script(
        home / "python", f'[ "$2 $3" = "pip list" ] && echo [] || exec {shlex.quote(sys.executable)} "$@"'
    )
    folders = [find_engine().parent, Path(sys.executable).parent, variables["PATH"]]
    return variables | {
        "PATH": os.pathsep.join(map(str, folders)),
        "PULUMI_BACKEND_URL": f"file://{home}",
        "PULUMI_CONFIG_PASSPHRASE": "bridge",
        "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
        "PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS": "true",
        "PULUMI_HOME": str(home),
        "PULUMI_IGNORE_AMBIENT_PLUGINS": "true",
        "PULUMI_PYTHON_CMD": str(home / "python"),
        "PULUMI_SKIP_CHECKPOINTS": "true",
        "PULUMI_SKIP_UPDATE_CHECK": "true",
    }


def _schema(binary, variables):
    """A file with the provider's schema, which AWS's takes seconds to give."""
    file = tools.SCHEMAS / f"{binary.name}.pb"
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        draft = file.with_suffix(f".{os.getpid()}")
        with terraform.launch(binary, variables) as provider:
            draft.write_bytes(provider.schema().SerializeToString())
        draft.rename(file)
    return file


def _write_script(file, command):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\n{command}\n")
    file.chmod(0o755)
