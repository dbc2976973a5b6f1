"""Rules for disks, subnets and hierarchies that the clouds' stand-ins share."""

from collections.abc import Callable
from ipaddress import ip_network

from triptych.core.markers import MASK
from triptych.sandbox.provider.request import Request, hex_digits, require
from triptych.sandbox.provider.store import Store, StoredResource
from triptych.sandbox.provider.values import Properties, overlay, value_at, with_value


def keep_or_default(request: Request, path: str, default: int) -> int:
    """Sets and returns the value of an input that keeps its last value when it is left out."""
    before = overlay(request.before.computed, request.before.inputs) if request.before else {}
    value = int(value_at(request.inputs, path) or value_at(before, path) or default)
    request.computed = with_value(request.computed, path, value)
    return value


def require_within(what: str, value: int, least: int, most: int) -> None:
    require(least <= value <= most, f"{what} must be from {least} to {most} on this disk, not {value}")


def refuse_overlap(request: Request, network_id: str, range_of: Callable[[Properties], str | None]) -> None:
    """Refuses a subnet that overlaps another of its network. `range_of` finds a subnet's range in its inputs."""
    if not (own := range_of(request.inputs)):
        return
    for other in request.store.users(network_id, request.kind):
        theirs = range_of(other.inputs)
        if other.id != request.id and theirs and theirs != MASK:
            overlaps = ip_network(own).overlaps(ip_network(theirs))
            require(not overlaps, f"{own} overlaps {theirs} of {other.id}")


def nest(request: Request, parent_name: str, max_levels: int) -> StoredResource:
    """Puts a unit and its subtree under a parent, and returns the parent. An external parent counts as the root."""
    parent = request.refer(parent_name)
    above = [parent] if parent.kind == request.kind else []
    level = 1
    while above:
        require(above[0].id != request.id, f"{request.id} cannot be inside itself")
        above = request.store.used_by(above[0].id, request.kind)
        level += 1
    deepest = level + _levels_below(request.store, request.id, request.kind)
    require(deepest <= max_levels, f"the tree would have {deepest} levels, and the limit is {max_levels}")
    return parent


def name_among_siblings(request: Request, parent: StoredResource, name: str) -> None:
    # Claims ignore case, and these names do not.
    request.claim(f"in {parent.id}, the name '{name}' ({hex_digits(name)[:6]})")


def _levels_below(store: Store, unit_id: str, kind: str) -> int:
    return max((1 + _levels_below(store, child.id, kind) for child in store.users(unit_id, kind)), default=0)
