"""Puts the plugin where Pulumi can start it."""

import shlex
import shutil
import sys
from importlib import metadata

from tests.support import ROOT


def copy_plugin(folder):
    """Lays the plugin out as `pulumi package add` leaves it, with the tests' own virtualenv."""
    folder.mkdir()
    for name in ("PulumiPlugin.yaml", "__main__.py"):
        shutil.copy(ROOT / "components" / name, folder)
    (folder / ".venv").symlink_to(sys.prefix)
    return folder


def install_plugin(sandbox):
    """Adds a script that starts the plugin. Pulumi 3.125 would run a PulumiPlugin.yaml in the wrong folder."""
    folder = sandbox.home / "pulumi/plugins" / f"resource-triptych-v{metadata.version('triptych')}"
    folder.mkdir(parents=True)
    script = folder / "pulumi-resource-triptych"
    script.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, str(ROOT / "components")])} "$@"\n')
    script.chmod(0o755)
