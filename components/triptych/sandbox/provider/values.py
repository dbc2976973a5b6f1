"""Reads, merges and walks property values, which are JSON with Pulumi's markers in it."""

import json
from collections.abc import Iterator
from typing import Any, TypeAlias

from google.protobuf.struct_pb2 import Struct, Value

from triptych.core.markers import MASK, is_secret
from triptych.core.wire import dig

Properties: TypeAlias = dict[str, Any]
PropertyPath: TypeAlias = tuple[str | int, ...]


def from_struct(struct: Struct) -> Properties:
    return {name: _from_value(value) for name, value in sorted(struct.fields.items())}


def _from_value(value: Value) -> Any:
    match value.WhichOneof("kind"):
        case "string_value":
            return value.string_value
        case "struct_value":
            return from_struct(value.struct_value)
        case "list_value":
            return [_from_value(item) for item in value.list_value.values]
        case "number_value":
            return int(value.number_value) if value.number_value.is_integer() else value.number_value
        case "bool_value":
            return value.bool_value
    return None


def to_struct(properties: Properties) -> Struct:
    struct = Struct()
    struct.update(properties)
    return struct


def unmask(masked: Any, known: Any) -> Any:
    """Puts back the secrets that `known` holds where `masked` lost them."""
    if masked == MASK and known is not None:
        return known
    if isinstance(masked, dict) and isinstance(known, dict):
        return {name: unmask(item, known.get(name)) for name, item in masked.items()}
    if isinstance(masked, list) and isinstance(known, list):
        return [unmask(item, known[i] if i < len(known) else None) for i, item in enumerate(masked)]
    return masked


def overlay(computed: Any, given: Any) -> Any:
    """Returns `given`, with whatever the cloud computed beside it, at any depth."""
    if computed is None or given is None:
        return computed if given is None else given
    if is_secret(given):
        return given | {"value": overlay(computed, given.get("value"))}
    if isinstance(given, dict) and isinstance(computed, dict):
        return {name: overlay(computed.get(name), given.get(name)) for name in computed | given}
    if isinstance(given, list) and isinstance(computed, list):
        return [overlay(computed[i] if i < len(computed) else None, item) for i, item in enumerate(given)]
    return given


def with_value(properties: Properties, path: str, value: object) -> Properties:
    """Returns a copy with the value at a dotted path changed."""
    name, _, rest = path.partition(".")
    return properties | {name: with_value(properties.get(name) or {}, rest, value) if rest else value}


def value_at(properties: Properties, path: str) -> Any:
    return dig(properties, *path.split("."))


def strings_in(value: Any, path: PropertyPath = ()) -> Iterator[tuple[PropertyPath, str]]:
    """Yields every string in a value, with its path."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        for step, item in items:
            yield from strings_in(item, (*path, step))


def format_path(path: PropertyPath) -> str:
    """Writes a path as the engine does: `tags["cost-centre"]`, `disks[0].size`."""
    steps = (
        f".{step}"
        if isinstance(step, str) and step.isidentifier()
        else f"[{json.dumps(step, ensure_ascii=False)}]"
        for step in path
    )
    return "".join(steps).removeprefix(".")


def without_indices(path: PropertyPath) -> str:
    """Writes a path without its list indices: `disks.size`."""
    return ".".join(step for step in path if isinstance(step, str))
