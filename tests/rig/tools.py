"""Installs OpenTofu, the three providers, trivy and tflint from conda-forge: `python -m tests.rig.tools`."""

import asyncio
import fcntl
import shlex
import shutil
from pathlib import Path

import rattler

PROVIDERS = {"aws": "6.46.0", "google": "7.33.0", "azurerm": "4.74.0"}
PACKAGES = [
    "opentofu==1.11.5",
    "trivy==0.70.0",
    *(f"terraform-provider-{name}=={version}" for name, version in PROVIDERS.items()),
]
LINTER = "tflint==0.62.1"

_HOME = (Path(__file__).resolve().parents[2] / ".tools" / "terraform").resolve()  # checkouts may share one
_PREFIX = _HOME / "prefix"
_MIRROR = _HOME / "mirror"
TOFU = _PREFIX / "bin" / "tofu"
TRIVY = _PREFIX / "bin" / "trivy"
TFLINT = _HOME / "linter" / "bin" / "tflint"
CLI_CONFIG = _HOME / "tofurc"
SCHEMAS = _HOME / "schemas"


def install():
    """Does nothing when the tools are in place. Concurrent callers wait for the first."""
    _install("installed", PACKAGES, _PREFIX, then=_lay_out_mirror)


def install_linter():
    """It has a prefix of its own, so that linting needs none of the providers."""
    _install("linter-installed", [LINTER], TFLINT.parents[1])


def provider_binary(name):
    [binary] = _PREFIX.glob(f"plugins/*/hashicorp/{name}/{PROVIDERS[name]}/*/terraform-provider-*")
    return binary


def _install(receipt_name, packages, prefix, then=lambda: None):
    _HOME.mkdir(parents=True, exist_ok=True)
    receipt = _HOME / receipt_name
    wanted = "\n".join([str(_HOME), *packages])  # the mirror holds absolute paths
    with (_HOME / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if receipt.exists() and receipt.read_text() == wanted:
            return
        receipt.unlink(missing_ok=True)
        asyncio.run(_install_packages(packages, prefix))
        then()
        receipt.write_text(wanted)


async def _install_packages(packages, prefix):
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)


def _lay_out_mirror():
    shutil.rmtree(_MIRROR, ignore_errors=True)
    for name, version in PROVIDERS.items():
        binary = provider_binary(name)
        folder = _MIRROR / "registry.opentofu.org" / "hashicorp" / name / version / binary.parent.name
        folder.mkdir(parents=True)
        # Every tofu command hashes what the mirror holds, and the AWS binary is 1.3 GB.
        launcher = folder / binary.name
        launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(str(binary))} "$@"\n')
        launcher.chmod(0o755)
    CLI_CONFIG.write_text(f'provider_installation {{\n  filesystem_mirror {{ path = "{_MIRROR}" }}\n}}\n')


if __name__ == "__main__":
    install()
    install_linter()
