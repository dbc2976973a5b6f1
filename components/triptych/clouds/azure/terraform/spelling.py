"""One azure-native resource, as it is being respelt."""

from collections.abc import Callable
from typing import Any

from triptych.clouds.azure.terraform.fields import Fields
from triptych.core.expressions import Text
from triptych.core.graph import Node, Ref
from triptych.terraform.hcl import Code
from triptych.terraform.resource import Kind, Resource

Body = dict[str, Any]


class Spelling:
    def __init__(self, node: Node) -> None:
        self.node = node
        self.links: list[Resource] = []
        self.ignored: list[str] = []

    @property
    def id(self) -> Ref:
        return self.node.key.ref()

    def link(self, kind: Kind, argument: str, import_id: Text, body: Body, name: str | None = None) -> Code:
        """What azure-native says with an argument, azurerm says with a resource. Returns its id."""
        key = self.node.key
        why = f"under Pulumi this is `{argument}` of the {key.type.rpartition('.')[2]} {key.name}"
        self.links.append(Resource(kind, name or key.name, body, self.node, import_id, why_no_twin=why))
        return Code(f"{self.links[-1].address}.id")


Spellings = dict[str, tuple[Kind, Callable[[Fields, Spelling], Body]]]
"""By azure-native's class."""


def named(fields: Fields, name: str) -> Body:
    return {"name": fields.take(name), **fields.same("resource_group_name", "location")}


def zone_of(fields: Fields) -> str | None:
    [zone] = fields.take("zones") or [None]
    return zone and str(zone)
