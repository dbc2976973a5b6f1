"""What the three clouds' disks have in common."""

from triptych.sandbox.provider.draft import Draft, require
from triptych.sandbox.provider.values import overlay, value_at, with_value


def settle(draft: Draft, path: str, default: int) -> int:
    """The value of an input that a disk keeps when it is left out. A new disk gets `default`."""
    before = overlay(draft.before.computed, draft.before.inputs) if draft.before else {}
    value = int(value_at(draft.inputs, path) or value_at(before, path) or default)
    draft.computed = with_value(draft.computed, path, value)
    return value


def require_within(what: str, value: int, least: int, most: int) -> None:
    require(least <= value <= most, f"{what} must be from {least} to {most} on this disk, not {value}")
