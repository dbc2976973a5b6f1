"""Debian's cloud-init, unpacked into `.tools` with no root and no service: `python -m tests.cloud_init`."""

import fcntl
import getpass
import json
import subprocess
import sys
import tempfile
from pathlib import Path

_HOME = Path(__file__).resolve().parent.parent / ".tools" / "cloud-init"
_PACKAGE = _HOME / "package"

# cloud-init's own reader and merger, on one document.
_READ = """
import json, sys
from cloudinit import handlers, helpers, user_data
from cloudinit.handlers.cloud_config import CloudConfigPartHandler

paths = helpers.Paths({"cloud_dir": sys.argv[2], "run_dir": sys.argv[2]})
merger, scripts = CloudConfigPartHandler(paths), []

def take(_, filename, payload, headers):
    if headers["Content-Type"] == "text/cloud-config":
        merger.handle_part(None, "text/cloud-config", filename, payload, None, headers)
    else:
        scripts.append([headers["Content-Type"], payload])

handlers.walk(user_data.UserDataProcessor(paths).process(open(sys.argv[1], "rb").read()), take, None)
print(json.dumps({"config": merger.cloud_buf or {}, "scripts": scripts}))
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


def read(document, folder):
    """The merged cloud-config and the scripts that cloud-init finds in a document."""
    (file := folder / "user-data").write_bytes(document)
    result = _python("-c", _READ, file, folder)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


if __name__ == "__main__":
    install()
