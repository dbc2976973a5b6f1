"""Installs Pulumi's Node.js SDK and the TypeScript compiler from npm: `python -m tests.rig.node`."""

import fcntl
import shutil
import subprocess
import sys
from pathlib import Path

PACKAGES = ["@pulumi/pulumi@3.248.0", "@types/node@20.19.43", "typescript@5.9.3"]

_HOME = (Path(__file__).resolve().parents[2] / ".tools" / "node").resolve()  # checkouts may share one
MODULES = _HOME / "node_modules"
TSC = MODULES / ".bin" / "tsc"


def install():
    """Does nothing when the packages are in place. Concurrent callers wait for the first."""
    if not shutil.which("npm"):
        sys.exit("The tests of TypeScript programs need Node.js 20 or later, with npm.")
    _HOME.mkdir(parents=True, exist_ok=True)
    receipt, wanted = _HOME / "installed", "\n".join(PACKAGES)
    with (_HOME / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if receipt.exists() and receipt.read_text() == wanted:
            return
        receipt.unlink(missing_ok=True)
        options = ["--no-save", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(["npm", "install", "--prefix", _HOME, *options, *PACKAGES], check=True)
        receipt.write_text(wanted)


if __name__ == "__main__":
    install()
