"""The inputs that a read reports, by the rules of `ExtractInputsFromOutputs` in the bridge's schema.go."""

from itertools import product

from tests.rig.bridge.defaults import DEFAULTS


def refreshed_inputs(known, found, shape):
    """The found values of the inputs that are known. A key or an element that was added by hand is left out."""
    if isinstance(known, dict) and isinstance(found, dict):
        kept = (key for key in known if key in found)
        inputs = {key: refreshed_inputs(known[key], found[key], shape.child(key)) for key in kept}
        defaults = [key for key in known.get(DEFAULTS, ()) if inputs.get(key) == known.get(key)]
        return inputs | ({DEFAULTS: defaults} if defaults else {})
    if isinstance(known, list) and isinstance(found, list):
        is_set_of_blocks = shape.shown.kind == "set" and shape.child(0).kind == "object"
        pairs = _likest_pairs(known, found) if is_set_of_blocks else zip(known, found, strict=False)
        return [refreshed_inputs(old, new, shape.child(0)) for old, new in pairs]
    return found


def _likest_pairs(known, found):
    def likeness(indices):
        old, new = known[indices[0]], found[indices[1]]
        return sum(new.get(key) == item for key, item in old.items())

    partners = {}
    for old, new in sorted(product(range(len(known)), range(len(found))), key=likeness, reverse=True):
        if old not in partners and new not in partners.values():
            partners[old] = new
    return [(known[old], found[new]) for old, new in sorted(partners.items())]


def imported_inputs(found, shape):
    """Every input that holds more than its type's zero value."""
    if isinstance(found, list):
        return [imported_inputs(item, shape.child(0)) for item in found]
    if not (isinstance(found, dict) and shape.shown.kind == "object"):
        return found
    inputs = [each for each in shape.shown.fields.values() if each.is_input and each.name != "id"]
    values = {each.name: imported_inputs(found[each.name], each) for each in inputs}
    return {name: value for name, value in values.items() if value}
