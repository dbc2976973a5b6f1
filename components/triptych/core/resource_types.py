"""What more than one part of the package needs to know about a type of resource."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from triptych.core.driver import get_driver

Feature = Literal[
    "network",
    "firewall",
    "addresses",
    "machines",
    "volumes",
    "load_balancers",
    "identities",
    "flow_logs",
    "organization",
]


@dataclass(frozen=True)
class ResourceType:
    sdk_class: object
    """Its class in the provider's SDK, or the function for a lookup."""
    feature: Feature
    """What it is part of. This names its file in an export."""
    terraform: str
    """The same type in Terraform."""
    import_id: str | None = None
    """How Terraform imports it, if not by its id: text with its arguments' names in braces."""


class ResourceTypes:
    """All the types that one cloud's nodes use."""

    def __init__(self, *types: ResourceType) -> None:
        self._by_class = {str(each.sdk_class): each for each in types}

    def __iter__(self) -> Iterator[ResourceType]:
        return iter(self._by_class.values())

    def __getitem__(self, sdk_class: str) -> ResourceType:
        return self._by_class[sdk_class]


def resource_type(sdk_class: str) -> ResourceType:
    """The declaration for a node's `key.type`, which starts with its cloud's name."""
    return get_driver(sdk_class.partition(".")[0]).types[sdk_class]
