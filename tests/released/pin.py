"""Stores what a release makes of the projects in its folder here: their sandboxes and their exports.

    python tests/released/pin.py 0.2.0 PATH/bin/triptych

The command must be that release's own. A release is pinned once, and its folder never changes again.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

CLOUDS = ("aws", "gcp", "azure")
# These changes by hand are saved in the state, so that `ignoreDrift` has something to leave alone.
CHANGES_BY_HAND = {
    "shop": [
        ("web-0", "tags.owner=ann", "allow.internet=8443"),
        ("store-0", "size=large", "volumes.archive=40gb"),
        ("gate-0", "size=large"),
    ],
    "program": [("db-0", "size=large")],
}


def pin(project, triptych):
    with TemporaryDirectory() as scratch:
        folder, homes, kept = (Path(scratch, name) for name in (project.name, "homes", "kept"))
        shutil.copytree(project, folder)

        def run(*arguments):
            environment = os.environ | {"TRIPTYCH_SANDBOX_HOME": str(homes)}
            subprocess.run([triptych, *arguments], cwd=folder, env=environment, check=True)

        for cloud in CLOUDS:
            run("sandbox", "run", "--", "pulumi", "up", "--stack", cloud, "--yes", "--skip-preview")
            for change in CHANGES_BY_HAND.get(project.name, ()):
                run("sandbox", "set", cloud, *change)
            if project.name in CHANGES_BY_HAND:
                run("sandbox", "run", "--", "pulumi", "refresh", "--stack", cloud, "--yes", "--skip-preview")
            if (project / "blueprint.yaml").exists():
                run("export", cloud, "-o", kept / "exports" / cloud)
        [home] = homes.iterdir()
        _copy_sandbox(home, kept / "sandbox")
        with tarfile.open(project.with_suffix(".tar.xz"), "w:xz") as archive:
            for part in sorted(kept.iterdir()):
                archive.add(part, part.name)


def _copy_sandbox(home, to):
    """Copies the cloud, the states and the plugins' versions. The rest is made again for each run."""
    for plugin in home.glob("pulumi/plugins/*/"):
        (to / plugin.relative_to(home)).mkdir(parents=True)
    shutil.copy(home / "cloud.sqlite", to)
    for file in home.glob(".pulumi/stacks/*/*.json"):
        state = json.loads(file.read_text())
        for resource in state["checkpoint"]["latest"]["resources"]:
            resource.pop("sourcePosition", None)  # It is a path on the computer that ran this.
        (copy := to / file.relative_to(home)).parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(json.dumps(state, indent=1))


if __name__ == "__main__":
    release, command = sys.argv[1:]
    for each in sorted(Path(__file__).parent.glob(f"{release}/*/")):
        pin(each, command)
