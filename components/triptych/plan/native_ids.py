"""Checks the ids of things that exist already, so that another cloud's id fails here and not half way."""

import re
from typing import NamedTuple

from triptych.core.errors import Refusal
from triptych.core.expressions import Text
from triptych.spec.values import payload, show

IP_PATTERN = r"(\d{1,3}\.){3}\d{1,3}"


class IdFormat(NamedTuple):
    """The form of one kind of id on one cloud."""

    what: str
    """What a message calls it: the kind of resource and the cloud."""
    pattern: str
    example: str

    def check(self, value: Text) -> Text:
        """Checks text now, or an Output when its value arrives."""
        return payload(self.parse)(value)

    def parse(self, typed: str) -> str:
        typed = typed.strip()
        if not re.fullmatch(self.pattern, typed):
            raise Refusal(f"{show(typed)} is no {self.what}", f"Write it as {self.example}.")
        return typed
