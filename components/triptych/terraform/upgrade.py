"""Carries over a state that an export of 0.2.0 applied, where each resource had a block of its own.

That takes a `moved` block for each resource, which only such a state needs. So a module without them has a guard in
their place, which refuses to plan against that state: the plan would destroy every machine and volume.
"""

from collections.abc import Iterable, Iterator

from triptych.plan.model import Plan
from triptych.terraform.hcl import Block, Body, Code
from triptych.terraform.moves import Past, moved_blocks
from triptych.terraform.resource import build_address

FILE = "upgrade.tf"
GUARD = "terraform_data.layout"
_MOVES_HEADER = """\
# Triptych 0.2.0 gave each resource a block of its own. These carry such a state over, and replace nothing.
"""
_HOW_TO_END = (
    "# Once every state of this module has had them applied, you can delete this file and export again.\n"
)
_WHY = (
    "Refuses a state that Triptych 0.2.0 laid out, with a block for each resource. It is told by a fingerprint that"
    " has no time, in the plan that first makes this."
)
_REFUSAL = (
    "This state was applied from an export of Triptych 0.2.0, whose resources have other addresses, so this plan"
    " would destroy them. Export the description that was last applied again, with --moved."
)


def can_be_guarded(plan: Plan) -> bool:
    """Only a group's fingerprint tells which release made a state. Without one, the moves are always written."""
    return any(group.machines for group in plan.groups)


def header(plan: Plan, *, has_moves: bool) -> str:
    if not has_moves:
        return ""
    return _MOVES_HEADER + (_HOW_TO_END if can_be_guarded(plan) else "") + "\n"


def blocks(plan: Plan, pasts: Iterable[Past], *, has_moves: bool) -> Iterator[tuple[str, Block]]:
    if can_be_guarded(plan):
        yield "resource", _guard(plan, is_armed=not has_moves)
    if has_moves:
        yield from moved_blocks({past.keyed[0]: past.flat for past in pasts if past.keyed})


def _guard(plan: Plan, *, is_armed: bool) -> Block:
    lifecycle: Body = {"ignore_changes": [Code("input")]}
    if is_armed:
        builds = ", ".join(build_address(group.name) for group in plan.groups if group.machines)
        have_times = f"alltrue([for build in [{builds}] : can(timecmp(build.triggers_replace, self.input))])"
        is_safe = Code(f"self.input != plantimestamp() || {have_times}")
        lifecycle["postcondition"] = Block({"condition": is_safe, "error_message": _REFUSAL})
    body = {"input": Code("plantimestamp()"), "lifecycle": Block(lifecycle)}
    return Block(body, GUARD.split("."), _WHY if is_armed else "Marks a state that has had the moves below.")
