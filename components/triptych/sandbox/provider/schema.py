"""Holds a resource's inputs to the types of the installed SDK."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from triptych.core.errors import suggest
from triptych.core.markers import UNKNOWN
from triptych.core.sdk_types import ArgsClass, Field, ListOf, MapOf, Shape
from triptych.core.wire import SIGNATURE
from triptych.sandbox.provider.values import PropertyPath

CheckFailure = tuple[PropertyPath, str]
Schema = dict[str, Field]
"""Inputs by the names that the engine gives them."""

_WORDS = {str: "text", bool: "a boolean", int: "an integer", float: "a number", list: "a list", dict: "a map"}


@cache
def schema_of(args: ArgsClass) -> Schema:
    return {field.wire_name: field for field in args.fields.values()}


def check_failures(schema: Schema, inputs: dict[str, Any], path: PropertyPath = ()) -> Iterator[CheckFailure]:
    """Yields every input that the SDK would not accept. Values are never quoted: they may be secret."""
    for name, field in schema.items():
        if field.required and inputs.get(name) is None:
            yield (*path, name), "this input is required"
    for name, value in inputs.items():
        if name in schema:
            yield from _check_value(schema[name].shape, value, (*path, name))
        else:
            yield (*path, name), f"there is no such input. {suggest(name, schema)}"


def _check_value(shape: Shape, value: Any, path: PropertyPath) -> Iterator[CheckFailure]:
    if shape is None or value in (None, UNKNOWN) or (isinstance(value, dict) and SIGNATURE in value):
        return
    container = list if isinstance(shape, ListOf) else dict
    expected = shape if isinstance(shape, type) else container
    if type(value) is not expected and (type(value), expected) != (int, float):
        yield path, f"expected {_WORDS[expected]}, not {_WORDS[type(value)]}"
    elif isinstance(shape, ArgsClass):
        yield from check_failures(schema_of(shape), value, path)
    elif isinstance(shape, ListOf | MapOf):
        items: Iterable[tuple[str | int, Any]] = value.items() if expected is dict else enumerate(value)
        for step, item in items:
            yield from _check_value(shape.item, item, (*path, step))
