"""Debian's cloud-init, unpacked into `.tools` with no root and no service: `python -m tests.rig.cloud_init`."""

import fcntl
import getpass
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

_HOME = Path(__file__).resolve().parents[2] / ".tools" / "cloud-init"
_PACKAGE = _HOME / "package"

# cloud-init's own part handlers, merger and module for users. Only the system beneath them is a stand-in.
_READ = """
import copy, inspect, json, pathlib, sys
from unittest import mock
from cloudinit import handlers, helpers, user_data, util
from cloudinit.config import cc_users_groups
from cloudinit.distros import ug_util
from cloudinit.handlers.cloud_config import CloudConfigPartHandler
from cloudinit.handlers.jinja_template import JinjaTemplatePartHandler

folder, default_user = sys.argv[1:3]
paths = helpers.Paths({"cloud_dir": folder, "run_dir": folder})
pathlib.Path(paths.get_runpath("instance_data_sensitive")).write_text('{"v1": {"instance_id": "i-1"}}')

def read(document):
    merger, scripts = CloudConfigPartHandler(paths), []
    keep = mock.Mock(handler_version=2, list_types=lambda: ["text/x-shellscript"])
    keep.handle_part = lambda _, kind, name, payload, *rest: scripts.append([kind, payload])
    jinja = JinjaTemplatePartHandler(paths, sub_handlers=[merger, keep])

    def take(_, filename, payload, headers):
        kind = headers["Content-Type"]
        handler = next((each for each in (merger, jinja) if kind in each.list_types()), keep)
        handler.handle_part(None, kind, filename, payload, None, headers)

    handlers.walk(user_data.UserDataProcessor(paths).process(document), take, None)
    config = merger.cloud_buf or {}
    cloud = mock.Mock(get_public_ssh_keys=list)
    cloud.distro.get_default_user = lambda: {"name": default_user, "sudo": ["ALL=(ALL) NOPASSWD:ALL"]}
    whole = util.mergemanydict([copy.deepcopy(config), {"users": ["default"]}])
    arguments = {"cfg": copy.deepcopy(whole), "cloud": cloud}
    cc_users_groups.handle(*map(arguments.get, inspect.signature(cc_users_groups.handle).parameters))
    users = {call.args[0]: call.kwargs for call in cloud.distro.create_user.call_args_list}
    default, _ = ug_util.extract_default(ug_util.normalize_users_groups(whole, cloud.distro)[0])
    return {"config": config, "scripts": scripts, "users": users, "default": default}

print(json.dumps([read(pathlib.Path(file).read_bytes()) for file in sys.argv[3:]], default=str))
"""


def install():
    _HOME.mkdir(parents=True, exist_ok=True)
    with (_HOME / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if _PACKAGE.exists():
            return
        with tempfile.TemporaryDirectory(dir=_HOME) as scratch:
            apt = [
                "apt-get",
                "-qq",
                f"-oAPT::Sandbox::User={getpass.getuser()}",
                f"-oDir::State::Lists={scratch}",
                f"-oDir::Cache={scratch}",
            ]
            subprocess.run([*apt, "update"], check=True)
            subprocess.run([*apt, "download", "cloud-init"], check=True, cwd=scratch)
            subprocess.run(["dpkg", "-x", *Path(scratch).glob("*.deb"), f"{scratch}/package"], check=True)
            Path(scratch, "package").rename(_PACKAGE)


def _python(*arguments):
    install()
    environment = {"PYTHONPATH": str(_PACKAGE / "usr/lib/python3/dist-packages"), "PATH": "/usr/bin:/bin"}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


def schema(file):
    """`cloud-init schema` on a cloud-config."""
    return _python("-m", "cloudinit.cmd.main", "schema", "--config-file", file)


def read_all(documents, folder, default_user="ubuntu"):
    """For each document: the merged `config`, the `scripts`, the `users` made in order, and the `default` one."""
    files = [folder / f"user-data-{number}" for number in range(len(documents))]
    for file, document in zip(files, documents, strict=True):
        file.write_bytes(document)
    result = _python("-c", _READ, folder, default_user, *files)
    # cloud-init only logs a part that it drops.
    assert (result.returncode, re.findall("Failed|Ignoring", result.stderr)) == (0, []), result.stderr
    return json.loads(result.stdout)


def read(document, folder):
    return read_all([document], folder)[0]


if __name__ == "__main__":
    install()
