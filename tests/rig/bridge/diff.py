"""The detailed diff of a prior and a planned state, by the rules of the bridge's pkg/tfbridge/detailed_diff.go."""

from difflib import SequenceMatcher
from functools import reduce

from tests.rig.bridge.defaults import DEFAULTS
from tests.rig.bridge.planning import equal
from tests.rig.bridge.values import UNKNOWN, child, pulumi_path, to_pulumi


def forcing_paths(prior, planned, shape, candidates):
    """Of the paths at which a change takes a replacement, those that do change, as Pulumi's paths."""
    found = []
    for steps in candidates:
        old, new, inner = prior, planned, shape
        for step in steps:
            if inner.kind == "set" or not isinstance(new, dict | list):
                break
            old, new, inner = child(old, step), child(new, step), inner.element or inner.fields[step]
        if not equal(old, new, inner):
            found.append(pulumi_path(steps, shape))
    return found


def detailed_diff(prior, planned, shape, inputs, forcing):
    """Returns {path: kind}, where a kind is ADD, DELETE or UPDATE, and may end in _REPLACE."""
    changes = dict(_changes((), to_pulumi(prior, shape), to_pulumi(planned, shape), shape, inputs))
    forced = {path for path in changes if any(_overlap(path, each) for each in forcing)}
    kinds = {path: kind + "_REPLACE" * (path in forced) for path, kind in changes.items()}
    return kinds | ({("__meta",): "UPDATE_REPLACE"} if forcing and not forced else {})


def _overlap(one, other):
    return one[: len(other)] == other[: len(one)]


def _changes(path, old, new, shape, inputs):
    old, new = (None if each == [] else each for each in (old, new))
    kind = shape.shown.kind
    if old == new:
        return
    if old is None or new is None:
        yield path, "ADD" if old is None else "DELETE"
    elif new == UNKNOWN or not isinstance(new, dict | list):
        yield path, "UPDATE"
    elif kind == "set":
        yield from _set_changes(path, old, new, shape.child(0), inputs)
    elif kind == "list" and shape.child(0).kind != "object":
        yield from _list_changes(path, old, new)
    else:
        for step in range(max(len(old), len(new))) if kind == "list" else sorted(old | new):
            yield from _changes((*path, step), child(old, step), child(new, step), shape.child(step), inputs)


def _list_changes(path, old, new):
    """A list of plain values is compared by its edits, so that one insertion is one change."""
    removed, added = set(), set()
    for edit, *bounds in SequenceMatcher(None, list(map(repr, old)), list(map(repr, new))).get_opcodes():
        if edit != "equal":
            removed.update(range(*bounds[:2]))
            added.update(range(*bounds[2:]))
    for index in removed | added:
        yield (*path, index), "ADD" if index not in removed else "UPDATE" if index in added else "DELETE"


def _set_changes(path, old, new, element, inputs):
    """A removed element has its index in the state, and an added one its index in the inputs."""

    def is_in(items, item):
        return any(not any(_changes((), each, item, element, None)) for each in items)

    removed = {index: item for index, item in enumerate(old) if not is_in(new, item)}
    given, added = reduce(child, path, inputs), {}
    unclaimed = dict(enumerate(given)) if isinstance(given, list) and len(given) >= len(new) else {}
    for item in (item for item in new if not is_in(old, item)):
        index = next((index for index, each in unclaimed.items() if _is_part_of(each, item)), None)
        if index is None:
            yield path, "UPDATE"
            return
        added[index] = item
        del unclaimed[index]
    for index in removed | added:
        yield from _changes((*path, index), removed.get(index), added.get(index), element, inputs)


def _is_part_of(given, planned):
    """Whether a planned value is the given one, with whatever the provider filled in."""
    if isinstance(given, dict) and isinstance(planned, dict):
        return all(_is_part_of(item, planned.get(key)) for key, item in given.items() if key != DEFAULTS)
    if isinstance(given, list) and isinstance(planned, list):
        return len(given) == len(planned) and all(map(_is_part_of, given, planned))
    return given == planned
