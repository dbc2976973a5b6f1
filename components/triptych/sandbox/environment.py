"""The environment of everything that runs in a sandbox: no credentials, and none of the user's Pulumi."""

import os
from collections.abc import Mapping
from pathlib import Path

from triptych.core.driver import all_drivers
from triptych.core.markers import SANDBOX_VARIABLE
from triptych.sandbox.engine import ENGINE_VARIABLE
from triptych.sandbox.mirror import PASSPHRASE
from triptych.sandbox.storage import cache_folder

# Bytecode goes to the sandbox's own cache, which saves seconds a run.
_WITHHELD = ("PULUMI_", "PYTHONDONTWRITEBYTECODE")
# The Automation API and scripts steer the CLI with these.
_PASSED = (
    "PULUMI_AUTOMATION_API",
    "PULUMI_DEBUG_COMMANDS",
    "PULUMI_EXPERIMENTAL",
    "PULUMI_SKIP_CHECKPOINTS",
    "PULUMI_STACK",
)


def environment(
    home: Path, engine: Path, python: Path, given: Mapping[str, str] = os.environ
) -> dict[str, str]:
    withheld = _WITHHELD + tuple(prefix for driver in all_drivers() for prefix in driver.credential_prefixes)
    variables = {
        name: value for name, value in given.items() if name in _PASSED or not name.startswith(withheld)
    }
    # A cloud's own client library, called from the program, must find no credentials either.
    for driver in all_drivers():
        variables |= driver.sandbox_environment(home)
    return variables | {
        ENGINE_VARIABLE: str(engine),
        SANDBOX_VARIABLE: "1",
        "PATH": os.pathsep.join([str(home / "bin"), str(python.parent), given.get("PATH", os.defpath)]),
        "PYTHONPYCACHEPREFIX": str(cache_folder() / "bytecode"),
        "PULUMI_HOME": str(home / "pulumi"),
        "PULUMI_BACKEND_URL": f"file://{home}",
        "PULUMI_CONFIG_PASSPHRASE": PASSPHRASE,
        "PULUMI_PYTHON_CMD": str(home / "bin" / "pulumi-python"),
        "PULUMI_IGNORE_AMBIENT_PLUGINS": "true",
        "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
        "PULUMI_SKIP_UPDATE_CHECK": "true",
        "PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS": "true",
    }
