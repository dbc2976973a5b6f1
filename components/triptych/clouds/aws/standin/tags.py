"""Tags in the services that take fewer characters than EC2."""

import re

from triptych.sandbox.provider.request import Request, require

# Letters, numbers, separators and a few signs. `\s` alone would admit control characters too.
_LEGAL = re.compile(r"(?:[\w.:/=+@-]|[^\S\x00-\x1f\x85])*")


def check_tags(request: Request) -> None:
    for key, value in (request.inputs.get("tags") or {}).items():
        require(
            _LEGAL.fullmatch(key) and _LEGAL.fullmatch(str(value)),
            f"ValidationError: the tag '{key}' may hold only letters, digits, spaces and _ . : / = + - @",
        )
