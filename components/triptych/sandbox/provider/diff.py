"""What differs between two sets of inputs, leaf by leaf, so that the engine can match paths against it."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from triptych.sandbox.provider.values import PropertyPath


class Difference(NamedTuple):
    path: PropertyPath
    old: Any
    new: Any


def differences(old: Any, new: Any, path: PropertyPath = ()) -> Iterator[Difference]:
    """An empty map or list is the same as none."""
    if old == new:
        return
    if isinstance(old, dict | None) and isinstance(new, dict | None):
        old, new = old or {}, new or {}
        for name in old | new:
            yield from differences(old.get(name), new.get(name), (*path, name))
    elif isinstance(old, list | None) and isinstance(new, list | None):
        for index, (old_item, new_item) in enumerate(zip_longest(old or [], new or [])):
            yield from differences(old_item, new_item, (*path, index))
    else:
        yield Difference(path, old, new)
