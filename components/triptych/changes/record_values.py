"""How a record spells the values that may be Outputs."""

from triptych.changes.deployed import AN_OUTPUT
from triptych.core.expressions import Text
from triptych.plan.model import GroupPlan


def known_text(value: Text) -> str:
    return value if isinstance(value, str) else AN_OUTPUT


def identity_record(group: GroupPlan) -> str | None:
    if group.has_own_identity:
        return "roles"
    return known_text(group.identity) if group.identity else None
