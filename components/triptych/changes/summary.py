"""Puts a group's transition into words."""

from triptych.changes.transition import Fate, GroupTransition
from triptych.core.errors import first_few

_MOST_NAMED = 5
_FATES: tuple[Fate, ...] = ("create", "restart", "replace", "delete")


def summary(change: GroupTransition) -> str | None:
    """Returns one line, or None if no machine is made, stopped or deleted."""
    clauses = []
    for fate in _FATES:
        if names := change.with_fate(fate):
            because = sorted({field for name in names for field in change.machines[name].because})
            reason = f", because of {', '.join(because)}" if because else ""
            clauses.append(f"{fate} {first_few(names, _MOST_NAMED)}{reason}")
    if len(change.going_down) > change.batch:
        clauses.append(f"{change.batch} at a time")
    elif change.is_wholly_down:
        clauses.append("the whole group is down meanwhile")
    return f"{change.name}: {'; '.join(clauses)}" if clauses else None
