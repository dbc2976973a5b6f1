"""Times a preview through the plugin against the same stack file, in CPU seconds: `python other_languages.py`.

The caller is a Python program with no SDK of Triptych's, so its start counts too. This needs Linux.
"""

import ctypes
import os
import resource
import shlex
import statistics
import subprocess
import sys
from contextlib import suppress
from importlib import metadata

from harness import HERE, PREVIEW, heading, row
from workloads import ROOMY_NETWORK, one_group, stack_file

from triptych.sandbox import Sandbox

_PR_SET_CHILD_SUBREAPER = 36
_CALLER = """
import pulumi
arguments = {"include": ["bench.yaml"], "machines": None}
made = pulumi.ComponentResource("triptych:index:Deployment", "main", arguments, remote=True)
pulumi.export("machines", made.machines)
"""


def through_plugin(folder):
    (folder / "stacks/__main__.py").write_text(_CALLER)
    plugin = Sandbox(folder).home / "pulumi/plugins" / f"resource-triptych-v{metadata.version('triptych')}"
    plugin.mkdir(parents=True)
    script = plugin / "pulumi-resource-triptych"
    script.write_text(
        f'#!/bin/sh\nexec {shlex.join([sys.executable, str(HERE.parent / "components")])} "$@"\n'
    )
    script.chmod(0o755)
    return folder


def cpu_seconds(folder):
    """Counts every process. The engine kills its plugins and leaves them for this one to collect."""
    environment, before = Sandbox(folder).prepare(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(PREVIEW, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    heading("A first preview on GCP, in CPU seconds", "Machines", "Stack file", "Through the plugin")
    for count, runs in ((1, 3), (1_000, 1)):
        plain, remote = (stack_file("gcp", one_group(count), network=ROOMY_NETWORK) for _ in range(2))
        folders = plain, through_plugin(remote)
        row(
            f"{count:,}",
            *(f"{statistics.median(cpu_seconds(each) for _ in range(runs)):.1f}" for each in folders),
        )


if __name__ == "__main__":
    main()
