"""Previews and mocks of a stack file and of Python components, against each cloud's hand-written program.

That program makes the SDKs' classes in a loop, and the benchmark stops unless all sides make the same number of
each resource type. Groups differ in size, and have rules between them, volumes and user data. The floor is the
engine taking as many bare registrations.
"""

import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from harness import HERE, PREVIEW, UP, Target, heading, row, run, side_by_side
from workloads import CLOUDS, bare, by_hand, components, in_groups, stack_file

STATES = ("new", "deployed")
KINDS = ("stack file", "components")
ONE_MACHINE = (Target(1, 2), Target(1, 2))
MANY_MACHINES = (Target(5, 8), Target(3.5, 5, memory=0.5))
MOCKS = Target(3, 5)
_CLOUD_TYPE = r"(?:aws|gcp|azure-native):\S+"
# Nothing here changes the state, and a hand-written program deploys several times as fast with it.
_HURRY = """
import gc, pulumi, triptych.core.compat

def without_aliases(args):
    args.opts.aliases = None
    return pulumi.ResourceTransformationResult(args.props, args.opts)

gc.disable()
triptych.core.compat.drop_debug_lines()
pulumi.runtime.register_stack_transformation(without_aliases)
"""


def one(options):
    _heading("One machine")
    for cloud in options.clouds:
        _previews(cloud, in_groups(1, 1), CLOUDS[cloud], ONE_MACHINE, options.runs + 2, options.states)


def previews(options):
    _heading(f"{options.machines:,} machines")
    for cloud in options.clouds:
        for groups in options.groups:
            label = f"{CLOUDS[cloud]}, {groups} group{'s' if groups > 1 else ''}"
            instances = in_groups(options.machines, groups)
            _previews(cloud, instances, label, MANY_MACHINES, options.runs, options.states)


def mocks(options):
    groups = max(options.groups)
    heading(f"Mocks, {groups} groups: Triptych's / Pulumi's on the hand-written program", "", *Target.COLUMNS)
    instances, command = (
        in_groups(options.machines, groups),
        (sys.executable, HERE / "programs/under_mocks.py"),
    )
    for cloud in options.clouds:
        *ours, theirs = side_by_side(
            options.runs,
            *((make(cloud, instances) / "stacks", *command, "triptych") for make in (stack_file, components)),
            (by_hand(cloud, instances) / "stacks", *command, "pulumi"),
        )
        for kind, timing in zip(KINDS, ours, strict=True):
            _require_same(_mocked(timing), _mocked(theirs))
            row(f"{CLOUDS[cloud]}, {kind}", *MOCKS.cells(timing, theirs))


def _heading(size):
    heading(f"`pulumi preview`. {size}: Triptych / hand-written Pulumi Python", "", "Floor", *Target.COLUMNS)


def _previews(cloud, instances, label, targets, runs, states):
    folders = [make(cloud, instances) for make in (stack_file, components, by_hand)]
    # Once this is known, the floor can take its turn beside the others.
    resources = _created(run(folders[0], *PREVIEW))
    folders.append(bare(cloud, resources.total()))
    for state in sorted(states, key=STATES.index):
        if state == "deployed":
            _deploy(*folders)
        *ours, theirs, floor = timings = side_by_side(runs, *((folder, *PREVIEW) for folder in folders))
        if state == "deployed":
            for timing in timings:
                _require_unchanged(timing, resources.total())
        else:
            for timing in (*ours, theirs):
                _require_same(_created(timing), resources)
            assert _created(floor).total() == resources.total()
        for kind, target, timing in zip(KINDS, targets, ours, strict=True):
            row(f"{label}, {state}, {kind}", f"{floor.seconds:.2f}", *target.cells(timing, theirs, floor))


def _deploy(of_stack_file, of_components, of_hand, of_floor):
    """This is not timed, so two go at once, and neither saves its state before the end."""

    def deploy(folder):
        prelude = _HURRY if folder == of_hand else ""
        run(folder, *UP, "--skip-preview", env={"PULUMI_SKIP_CHECKPOINTS": "true"}, prelude=prelude)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(deploy, (of_hand, of_components, of_stack_file, of_floor)))


def _created(preview):
    """Counts each of the clouds' types that a preview has listed as new."""
    return Counter(kind for kind, _ in set(re.findall(rf" \+ +({_CLOUD_TYPE}) (\S+) create", preview.output)))


def _mocked(timing):
    return Counter(re.findall(f"^{_CLOUD_TYPE}", timing.output, re.MULTILINE))


def _require_same(ours, theirs):
    if ours != theirs or not ours:
        sys.exit(f"The two sides make different resources: {ours - theirs} against {theirs - ours}")


def _require_unchanged(preview, at_least):
    summary = re.search(r"^Resources:\s+(\d+) unchanged$", preview.output, re.MULTILINE)
    if not summary or int(summary[1]) < at_least:
        sys.exit(f"A stack that was just deployed has changes:\n{preview.output[-2000:]}")
