"""Tags in the services that take fewer characters than EC2."""

import re

from triptych.sandbox.provider.draft import Draft, require

# Letters, numbers, separators and a few signs. `\s` alone would admit control characters too.
_LEGAL = re.compile(r"(?:[\w.:/=+@-]|[^\S\x00-\x1f\x85])*")


def refuse_odd_tags(draft: Draft) -> None:
    for key, value in (draft.inputs.get("tags") or {}).items():
        require(
            _LEGAL.fullmatch(key) and _LEGAL.fullmatch(str(value)),
            f"ValidationError: the tag '{key}' may hold only letters, digits, spaces and _ . : / = + - @",
        )
