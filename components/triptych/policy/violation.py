"""A broken convention, as data."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from triptych.core.errors import Problem
from triptych.core.wire import Urn


class Finding(NamedTuple):
    """What a rule says about one resource."""

    message: str
    remedy: str
    is_unresolved: bool = False
    """Whether it rests on a value that is not known yet."""
    is_advisory: bool = False
    """Whether it is too slight or too doubtful to block."""


@dataclass(frozen=True, kw_only=True)
class Violation(Problem):
    """`message` names the resource, its value and the convention; `remedy` the nearest choice that passes."""

    rule: str
    level: Literal["mandatory", "advisory", "waived"]
    resource: str
    type: str

    @property
    def blocks(self) -> bool:
        return self.level == "mandatory"

    @classmethod
    def from_engine(cls, rule: str, level: str, urn: str | None, text: str) -> "Violation":
        """Makes a violation from the fields of the engine's policy event."""
        message, _, remedy = text.strip().partition("\n")
        resource = Urn.of(urn) if urn else Urn("", "")
        return cls(
            message,
            remedy.strip(),
            rule=rule,
            level="advisory" if level == "advisory" else "mandatory",
            resource=resource.name,
            type=resource.token,
        )
