"""Finds what differs between two sets of inputs, leaf by leaf, so that the engine can match paths to it."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest
from typing import Any, NamedTuple

from triptych.sandbox.provider.values import PropertyPath, without_indices


class Difference(NamedTuple):
    path: PropertyPath
    old: Any
    new: Any


def differences(old: Any, new: Any, path: PropertyPath = ()) -> Iterator[Difference]:
    """Yields the leaves that differ. An empty map or list is the same as none."""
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


def touches(path: PropertyPath, inputs: Sequence[str]) -> bool:
    """Whether a change at `path` is inside one of `inputs`, or holds one."""
    changed = f"{without_indices(path)}."
    return any(changed.startswith(f"{name}.") or name.startswith(changed) for name in inputs)


class Ignored:
    """The paths in a resource's `ignoreChanges`, as Pulumi's Terraform bridge reads them.

    It spells each property's path in one way, and looks for that text (`computeIgnoreChanges` in its
    pkg/tfbridge/diff.go). So `tags["backup"]` matches nothing, although the engine takes it for `tags.backup`.
    """

    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = set(paths)

    def covers(self, path: PropertyPath) -> bool:
        spellings = accumulate(map(_as_bridge_step, path))
        return any(spelling.removeprefix(".") in self._paths for spelling in spellings)

    def keep(self, old: Any, new: Any, path: PropertyPath = ()) -> Any:
        """Returns `new`, with the values that `old` has at the ignored paths."""
        if self.covers(path):
            return old
        if isinstance(old, dict) and isinstance(new, dict):
            kept = {name: self.keep(old.get(name), new.get(name), (*path, name)) for name in old | new}
            return {name: value for name, value in kept.items() if value is not None}
        if isinstance(old, list) and isinstance(new, list):
            pairs = enumerate(zip(old, new, strict=False))
            return [*(self.keep(*pair, (*path, index)) for index, pair in pairs), *new[len(old) :]]
        return new


def _as_bridge_step(step: str | int) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    if any(mark in step for mark in '."[]'):
        return '.["{}"]'.format(step.replace('"', r"\""))
    return f".{step}"
