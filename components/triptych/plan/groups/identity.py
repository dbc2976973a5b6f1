"""What a cloud must say about a group's identity."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from triptych.core.graph import Node
from triptych.plan.model import GroupPlan, NetworkPlan


@dataclass(frozen=True, kw_only=True)
class IdentityDriver:
    native_roles: Callable[[list[str]], set[str]]
    """Turns a group's `roles` into the ids by which the cloud grants them, or refuses them."""
    existing_id: Callable[[str], str]
    """Turns a group's `identity` into what a machine is given, or refuses it."""
    nodes: Callable[[NetworkPlan, GroupPlan], Iterator[Node]]
