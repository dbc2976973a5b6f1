"""The fields that `ignoreDrift` may name: those that another tool can change on a running machine."""

from triptych.core.errors import Refusal, suggest
from triptych.spec.values import show, text

_FIELDS = ("allow", "disk", "size", "sshKeys", "tags", "userData", "volumes")


def drift_field(value: object) -> str:
    """One of the fields, or `tags.KEY` for a single tag."""
    typed = text(value)
    if typed in _FIELDS or (typed.startswith("tags.") and typed != "tags."):
        return typed
    raise Refusal(
        f"{show(typed)} is not a field whose drift can be ignored", suggest(typed, [*_FIELDS, "tags.KEY"])
    )
