"""A Terraform resource, and how one is named after the graph's node."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from triptych.core.expressions import Text
from triptych.core.graph import Key, Node


class Kind(NamedTuple):
    type: str
    file: str


@dataclass(frozen=True)
class Resource:
    kind: Kind
    name: str
    body: Mapping[str, object]
    node: Node
    """The node that this spells, or is a part of."""
    import_id: Text | None = None
    after: Sequence[str] = ()
    ignore: Sequence[str] = ()
    renewed_with: str | None = None
    """An attribute whose change replaces this resource."""
    why_no_twin: str | None = None
    """Set where Pulumi has no resource for this."""

    @property
    def address(self) -> str:
        return address(self.kind, self.name, self.node.lookup)


def address(kind: Kind, name: str, lookup: bool = False) -> str:
    return f"{'data.' * lookup}{kind.type}.{identifier(name)}"


def identifier(name: str) -> str:
    """Names hold no underscore, so two names never give the same identifier."""
    return name.replace("-", "_")


def addresses(keys: Sequence[Key], kinds: Mapping[str, Kind]) -> list[str]:
    return [address(kinds[key.type], key.name) for key in keys]
