"""`triptych up` against `pulumi up --yes`, on the same project and with the same policy pack.

Both sides save the state after each step on the starter, and only once on the large stack. With nothing to change,
`triptych up` finds the receipt of its own last update. On a fresh machine, as in most CI, it has none, and runs the
update too. That case has a row without a target.
"""

import re
import shutil

from harness import ENOUGH_SECONDS, TRIPTYCH, UP, Target, heading, median, pair, row, run
from workloads import CLOUDS, in_groups, stack_file, web, with_policies

from triptych.sandbox import Sandbox

SIDES = ([TRIPTYCH, "up", "bench", "--sandbox", "--yes"], [*UP, "--policy-pack", "policies"])
TARGETS = {"first": Target(0.95, 1.5), "nothing to change": Target(1.5, 2)}


def up(options):
    heading("`triptych up` / `pulumi up --yes`", "", "CPU seconds", *Target.COLUMNS)
    groups = sorted(options.groups)[len(options.groups) // 2]
    for cloud in options.clouds:
        _compare(f"{CLOUDS[cloud]}, the starter", web(cloud), options.runs, saves_each_step=True)
        # Saving after each step takes quadratic time, which would hide any difference between the sides.
        large = with_policies(stack_file(cloud, in_groups(options.machines, groups)))
        label = f"{CLOUDS[cloud]}, {options.machines:,} machines in {groups} groups"
        _compare(label, large, options.runs, saves_each_step=False)


def _compare(label, folder, runs, *, saves_each_step):
    env, rounds = {"PULUMI_SKIP_CHECKPOINTS": str(not saves_each_step).lower()}, []
    for _ in range(runs):
        (ours, our_cloud), (theirs, their_cloud) = (_twice(folder, command, env) for command in SIDES)
        assert our_cloud == their_cloud and our_cloud
        assert "no changes" in ours[1].output.lower()
        assert re.search(r"Resources:\s+\d+ unchanged", theirs[1].output)
        rounds.append((ours, theirs))
        if sum(each.seconds for both, _ in rounds for each in both) > 2 * ENOUGH_SECONDS:
            break
    for turn, (name, target) in enumerate(TARGETS.items()):
        ours, theirs = (median([both[turn] for both in side]) for side in zip(*rounds, strict=True))
        row(f"{label}, {name}", f"{ours.cpu:.2f} / {theirs.cpu:.2f}", *target.cells(ours, theirs))
    shutil.rmtree(Sandbox(folder).home / "receipts", ignore_errors=True)
    ours = run(folder, *SIDES[0], env=env)  # `theirs` is still the update with nothing to change.
    cpu = f"{ours.cpu:.2f} / {theirs.cpu:.2f}"
    row(f"{label}, nothing to change, no receipt", cpu, *pair(ours, theirs), "", "", "")


def _twice(folder, command, env):
    """Times a first update and the next, and returns them with the types that the cloud then holds."""
    sandbox = Sandbox(folder)
    sandbox.reset()
    timings = [run(folder, *command, env=env) for _ in TARGETS]
    return timings, sorted(resource.type for resource in sandbox.resources())
