"""Makes projects, times commands in them side by side, and prints tables."""

import re
import shutil
import statistics
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import yaml

from triptych.sandbox import Sandbox

HERE = Path(__file__).resolve().parent
TRIPTYCH = Path(sys.executable).with_name("triptych")
PREVIEW = ["pulumi", "preview", "--stack", "bench", "--non-interactive"]
ENOUGH_SECONDS = 15  # a command that has taken this long in all is not run again
# Under the engine the largest process is not always the program, so the program reports its own peak.
_REPORT_PEAK = """
import atexit, pathlib, resource
peak = pathlib.Path({file!r})
atexit.register(lambda: peak.write_text(str(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)))
"""


def project(folder, program, config, blueprint=None):
    (folder / "stacks").mkdir(parents=True)
    shutil.copy(HERE.parent / "Pulumi.yaml", folder)
    (folder / "stacks/__main__.py").write_text(program)
    (folder / "stacks/Pulumi.bench.yaml").write_text(yaml.safe_dump({"config": config}))
    (folder / "stacks/bench.yaml").write_text(yaml.safe_dump(blueprint))
    return folder


@dataclass(frozen=True)
class Timing:
    seconds: float
    mib: float
    """The peak memory of the Pulumi program if the engine ran one, and otherwise of the largest process."""
    output: str

    @property
    def resources(self):
        """How many of each of the clouds' types a preview has listed."""
        listed = re.findall(r" \+ +((?:aws|gcp|azure-native):\S+) (\S+) create", self.output)
        return Counter(kind for kind, _ in set(listed))


def run(folder, *command):
    environment = Sandbox(folder).prepare() if command[0] == "pulumi" else None
    peak, took = folder / "peak", folder / "took"
    peak.unlink(missing_ok=True)
    shutil.rmtree(folder / "out", ignore_errors=True)
    main = folder / "stacks/__main__.py"
    program = main.read_text()
    # These would run a program that does more than deploy its stack file, which a user's does not.
    if not {"check", "diff", "export"} & set(command):
        main.write_text(program + _REPORT_PEAK.format(file=str(peak)))
    done = subprocess.run(
        [sys.executable, "-S", HERE / "stopwatch.py", took, *command],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
    )
    main.write_text(program)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    seconds, kib = map(float, took.read_text().split())
    return Timing(seconds, (float(peak.read_text()) if peak.exists() else kib) / 1024, done.stdout)


def median(timings):
    seconds, mib = (
        statistics.median(getattr(each, field) for each in timings) for field in ("seconds", "mib")
    )
    return Timing(seconds, mib, timings[-1].output)


def side_by_side(runs, *commands):
    """The median of each. They take turns, so that a busy moment falls on all alike."""
    samples = [[] for _ in commands]
    for _ in range(runs):
        for command, timings in zip(commands, samples, strict=True):
            if sum(timing.seconds for timing in timings) < ENOUGH_SECONDS:
                timings.append(run(*command))
    return list(map(median, samples))


def heading(title, *columns):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def pair(ours, theirs):
    """The cells for two timings: seconds, how many times faster, MiB, and the share of the memory."""
    return (
        f"{ours.seconds:.2f} / {theirs.seconds:.2f}",
        f"**{theirs.seconds / ours.seconds:.2f}**",
        f"{ours.mib:.0f} / {theirs.mib:.0f}",
        f"{ours.mib / theirs.mib:.0%}",
    )


@dataclass(frozen=True)
class Target:
    """How many times faster at least and as a goal, and the largest share of the memory."""

    at_least: float
    goal: float
    memory: float | None = None

    def cells(self, ours, theirs):
        speed, share = theirs.seconds / ours.seconds, ours.mib / theirs.mib
        at_least = f"{self.at_least:.2g}" + (f", {self.memory:.0%}" if self.memory else "")
        passes = speed >= self.at_least and not (self.memory and share > self.memory)
        return *pair(ours, theirs), at_least, f"{self.goal:g}", verdict(passes, speed >= self.goal)


def verdict(passes, reaches_goal):
    return "**missed**" if not passes else "goal" if reaches_goal else "met"
