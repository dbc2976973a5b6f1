"""Compares a resource's properties, as far as its inputs say that they are managed.

A provider's outputs hold far more: etags, states and defaults, with lists in any order and ids in any case.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from triptych.core.markers import MASK

# Every key of these counts, and not only those that were given.
_OPEN_MAPS = ("labels", "metadata", "tags")
_GCP_LINK = re.compile(r"https://\w+\.googleapis\.com/\w+/\w+/(?=projects/)")


class Difference(NamedTuple):
    path: tuple[str, ...]
    """Without list indices."""
    old: Any
    new: Any


def differences(old: Any, new: Any, shape: Any, path: tuple[str, ...] = ()) -> Iterator[Difference]:
    """`shape` has the keys to compare, at any depth. Where it has no map, everything below counts."""
    is_open = path[-1:] and path[-1] in _OPEN_MAPS
    if (isinstance(shape, dict) or is_open) and isinstance(old, dict | None) and isinstance(new, dict | None):
        old, new = old or {}, new or {}
        for key in sorted(old | new if is_open else _keys(shape)):
            yield from differences(old.get(key), new.get(key), None if is_open else shape[key], (*path, key))
    elif all(isinstance(side, list) and len(side) == 1 and isinstance(side[0], dict) for side in (old, new)):
        yield from differences(old[0], new[0], _item_shape(shape), path)
    elif (old and new) and holds_secret(old, new, shape):
        return
    elif (before := _normal(old, shape)) != (after := _normal(new, shape)):
        yield Difference(path, before, after)


def holds_secret(*values: Any) -> bool:
    """The engine hides a secret, but a provider may give the same value back in the clear."""
    return MASK in json.dumps(values)


def merged(one: Any, other: Any) -> Any:
    """A shape with the keys of both."""
    if isinstance(one, dict) and isinstance(other, dict):
        return {key: merged(one.get(key), other.get(key)) for key in one | other}
    if isinstance(one, list) and isinstance(other, list):
        return one + other
    return other if one is None else one


def _normal(value: Any, shape: Any) -> Any:
    if isinstance(value, dict) and isinstance(
        shape, list
    ):  # Azure takes a list of identities, and gives a map
        value = list(value)
    if isinstance(value, dict):
        shape = (
            shape if isinstance(shape, dict) else dict.fromkeys(value.keys() - {"etag", "provisioningState"})
        )
        items = {key: _normal(value.get(key), shape[key]) for key in sorted(_keys(shape))}
        return {key: item for key, item in items.items() if item} or None
    if isinstance(value, list):
        return sorted((_normal(item, _item_shape(shape)) for item in value), key=json.dumps) or None
    if isinstance(value, str):
        return (
            value.lower() if value.lower().startswith("/subscriptions/") else _GCP_LINK.sub("", value) or None
        )
    return value or None  # a provider fills in false and 0 where nothing was given


def _item_shape(shape: Any) -> Any:
    item = None
    for each in shape if isinstance(shape, list) else ():
        item = merged(item, each)
    return item


def _keys(shape: dict[str, Any]) -> list[str]:
    return [key for key in shape if not key.startswith("__")]
