"""The guest's image, which is built from `recipe/` once and kept in `.tools`."""

import fcntl
import hashlib
import os
import platform
import shutil
import subprocess
from pathlib import Path

_RECIPE = Path(__file__).with_name("recipe")
_HOME = (Path(__file__).resolve().parents[3] / ".tools" / "guest").resolve()  # checkouts may share one
_PACKAGE_OF = {
    "qemu-system-x86_64": "qemu-system-x86",
    "qemu-img": "qemu-utils",
    "mmdebstrap": "mmdebstrap",
    "mke2fs": "e2fsprogs",
    "sfdisk": "fdisk",
    "ssh": "openssh-client",
}
DIES_WITH_PARENT = ("setpriv", "--pdeathsig=KILL")


class UnavailableError(Exception):
    """The host cannot make the guest."""


def install_packages():
    if missing := _missing_packages():
        _require_root_on_debian(f"install {', '.join(missing)}")
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        for command in (["update"], ["install", "--yes", "--no-install-recommends", *missing]):
            subprocess.run(["apt-get", "-qq", *command], check=True, env=environment)


def build():
    """Gives the folder that holds `kernel` and `root.qcow2`. Concurrent callers wait for the first."""
    if missing := _missing_packages():
        raise UnavailableError(f"The guest needs {', '.join(missing)}. Run `python -m tests.rig.guest`.")
    image, scratch = _HOME / _digest(), _HOME / "scratch"
    if image.exists():
        return image
    _require_root_on_debian("build its image")
    _HOME.mkdir(parents=True, exist_ok=True)
    with (_HOME / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not image.exists():
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            # In namespaces of its own, a build that is killed leaves no process and no mount.
            isolated = [*DIES_WITH_PARENT, "unshare", "--mount-proc", "--pid", "--kill-child"]
            command = [*isolated, "sh", _RECIPE / "build.sh", _mirror()]
            subprocess.run(command, check=True, cwd=scratch, pass_fds=[lock.fileno()])
            scratch.rename(image)
    return image


def _missing_packages():
    path = f"{os.environ['PATH']}:/usr/sbin"
    return [package for program, package in _PACKAGE_OF.items() if not shutil.which(program, path=path)]


def _require_root_on_debian(purpose):
    is_debian = platform.system() == "Linux" and platform.freedesktop_os_release()["ID"] == "debian"
    if not (is_debian and platform.machine() == "x86_64" and os.geteuid() == 0):
        raise UnavailableError(
            f"The guest needs root on Debian for x86-64, to {purpose}. "
            "There, run `.venv/bin/python -m tests.rig.guest` once as root."
        )


def _digest():
    files = sorted(file for file in _RECIPE.rglob("*") if file.is_file())
    contents = [(str(file.relative_to(_RECIPE)), file.read_bytes()) for file in files]
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:16]


def _mirror():
    """The Debian archive that the host's apt uses."""
    subprocess.run(["apt-get", "-qq", "update"], check=True)
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"]
    if not (found := subprocess.check_output(query, text=True).split()):
        raise UnavailableError("The guest is built from Debian's archive, and apt's sources do not name it.")
    return found[0]
