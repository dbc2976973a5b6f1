"""What goes before and after a provider's plan: Terraform's proposed state, and Pulumi's `ignoreChanges`."""

from tests.rig.bridge.values import child


def proposed(prior, config, shape):
    """The configuration, with the prior value of each computed attribute that it leaves out."""
    if config is None:
        return prior if shape.is_computed else None
    if shape.kind == "object" and isinstance(prior, dict) and isinstance(config, dict):
        return {name: proposed(prior[name], config[name], each) for name, each in shape.fields.items()}
    if not (shape.is_block and isinstance(prior, list) and isinstance(config, list)):
        return config
    if shape.kind == "list":
        return [proposed(child(prior, index), item, shape.element) for index, item in enumerate(config)]
    # A block in a set continues the prior block that differs from it in computed attributes alone.
    unclaimed, blocks = list(prior), []
    for item in config:
        same = (old for old in unclaimed if equal(proposed(old, item, shape.element), old, shape.element))
        if (match := next(same, None)) is not None:
            unclaimed.remove(match)
        blocks.append(match or item)
    return blocks


def equal(one, other, shape):
    """Compares two of Terraform's values, whose sets may be in any order."""
    if isinstance(one, dict) and isinstance(other, dict):
        inner = ((one[key], other[key], shape.element or shape.fields[key]) for key in one)
        return one.keys() == other.keys() and all(equal(*each) for each in inner)
    if not (isinstance(one, list) and isinstance(other, list) and len(one) == len(other)):
        return one == other
    if shape.kind == "set":
        return all(any(equal(mine, theirs, shape.element) for theirs in other) for mine in one)
    return all(equal(mine, theirs, shape.element) for mine, theirs in zip(one, other, strict=True))


def without_ignored(prior, planned, shape, ignored, path=""):
    """The planned state, with the prior value at each ignored path.

    As in the bridge's pkg/tfbridge/diff.go, the provider has planned without knowing of them, and a path counts
    only in the bridge's own spelling: `tags.owner` and `tags.["a.b"]`, but not `tags["owner"]`.
    """
    if path in ignored:
        return prior
    if isinstance(planned, list) and isinstance(prior, list) and (shape.kind == "list" or shape.is_flat):
        paths = [path if shape.is_flat else f"{path}[{index}]" for index in range(len(prior))]
        pairs = zip(prior, planned, paths, strict=False)
        kept = [without_ignored(old, new, shape.element, ignored, at) for old, new, at in pairs]
        return kept + planned[len(kept) :]
    if shape.kind == "object" and isinstance(planned, dict):
        return {
            name: without_ignored(child(prior, name), planned[name], each, ignored, _join(path, each.name))
            for name, each in shape.fields.items()
        }
    if shape.kind == "map" and isinstance(planned, dict | None):
        kept = {key: item for key, item in (planned or {}).items() if _join(path, key) not in ignored}
        kept |= {key: item for key, item in (prior or {}).items() if _join(path, key) in ignored}
        return kept if kept or planned else planned
    return planned


def _join(path, key):
    if set(key) & set('."[]'):
        key = '["{}"]'.format(key.replace('"', '\\"'))
    return f"{path}.{key}" if path else key
