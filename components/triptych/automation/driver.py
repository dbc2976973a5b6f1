"""How to read what a cloud's provider reports."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from triptych.core.resource_types import Role
from triptych.engine.strays import StrayDriver

Outputs = Mapping[str, Any]


class DriftDriver(NamedTuple):
    rule_lines: Callable[[Outputs, Mapping[str, str]], Iterable[str]]
    """Writes a firewall's rules as lines such as `tcp/22 from 0.0.0.0/0`, however the provider groups them.
    Its second argument has the names of the stack's resources, by their ids in lower case."""
    unset: Mapping[Role, dict[str, Any]]
    """The properties that Triptych leaves unset on purpose, so that setting one is drift."""
    boot_data: tuple[str, ...]
    """A machine's properties that hold user data or keys. No update touches them, and they are never shown:
    the cloud may return in the clear what was given as a secret."""
    field_names: Mapping[str, str]
    """The description's names for other properties than those in a type's `fields`, by dotted path."""
    normalize_id: Callable[[str], str]
    """Gives each spelling of one of this cloud's ids the same form, and leaves other text as it is."""
    volatile_keys: tuple[str, ...]
    """The keys that the cloud adds to a nested map, and changes when nothing else does."""
    name_tag: str | None
    """The tag by which people find a resource whose id the cloud makes up."""
    taken_id: str | None
    """A pattern for the id in an "already exists" error, or None if the cloud would make a second resource."""
    strays: StrayDriver | None
    """None if a group's rules are one resource, so that a refresh sees an added rule."""
    remedies: Mapping[str, str]
    """What to do about the errors that a description gives no way to foresee, by a part of their text."""


def with_ports(protocol: object, ranges: list[str]) -> list[str]:
    return [f"{protocol}/{each}" for each in ranges] or [str(protocol)]


def values_at(outputs: Outputs, *keys: str) -> list[str]:
    """Collects as text what the keys hold, whether each is one value or a list."""
    values = []
    for key in keys:
        value = outputs.get(key) or []
        values += value if isinstance(value, list) else [value]
    return list(map(str, values))


def maps_at(outputs: Outputs, key: str) -> list[Outputs]:
    """Returns the maps in a list. A list that holds a secret arrives as one masked value, and has none."""
    value = outputs.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
