"""The only fields that the author of a Crossplane resource may set, and the only values that each may have.

The author is less trusted than whoever writes the stack file. So this is an allow-list, and its forms are narrower
than a stack file's: none can name a file, a secret, another cloud's branch or anything that exists in the account.
The XRD's schema and the program's own check are both made from it.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Literal

from pydantic import BaseModel

from triptych.catalog import IMAGES
from triptych.spec.models import GroupSpec, Spec
from triptych.spec.rollout import show_duration
from triptych.spec.schema_values import Schema
from triptych.spec.shapes import Shape
from triptych.spec.snapshots import INTERVALS
from triptych.spec.values import MAX_PORT

FieldPath = tuple[str, ...]
Change = Literal["free", "grows", "fixed"]
"""What a live stack allows: any change, only a larger value, or none."""

_INT_OR_TEXT = "x-kubernetes-int-or-string"
_MAX_ITEMS = 50
_MAX_INTEGER = 2**31 - 1
_FIXED_GROUPS_ONLY = ("count", "rollout", "spread", "rebuild")


def _text(pattern: str, longest: int = 63) -> Schema:
    """Describes text by a pattern that Python and Go read alike."""
    return {"type": "string", "pattern": f"^{pattern}$", "maxLength": longest}


def _number_or(pattern: str, most: int) -> Schema:
    return {_INT_OR_TEXT: True, "pattern": f"^{pattern}$", "maxLength": 16, "minimum": 1, "maximum": most}


def _list_of(item: Schema, least: int = 0) -> Schema:
    return {"type": "array", "items": item, "minItems": least, "maxItems": _MAX_ITEMS}


def _as_it_is(value: Any) -> object:
    return value


@dataclass(frozen=True)
class Exposable:
    form: Schema | None = None
    """Unset, it is the model's own: a choice, a boolean or a whole number."""
    spell: Callable[[Any], object] = _as_it_is
    """Writes the model's value as the author would, or returns None to keep it from the author."""
    change: Change = "free"
    must_be_named: bool = False
    """Whether it opens the machines or speaks for the platform, so that exposing a parent leaves it out."""
    description: str | None = None
    """Stands in for the model's, where that tells of forms that are closed to the author."""


_WORD = _text(r"[A-Za-z0-9][A-Za-z0-9._-]*")
_RANGE = r"[0-9]{1,3}(\.[0-9]{1,3}){3}"
_GIGABYTES = Exposable(_text(r"[1-9][0-9]{0,4}(gb|tb)", 7), "{}gb".format)
_DURATION = Exposable(_text(r"[0-9]{1,5}(s|m|h)"), show_duration)
_TAG = Exposable(
    _text(r"[A-Za-z0-9][A-Za-z0-9 ._:/@=+-]*", 255), must_be_named=True, description="This tag's value."
)
_PORTS = Exposable(
    _list_of(_number_or(r"(all|esp|icmp|((tcp|udp)/)?[1-9][0-9]{0,4}(-[1-9][0-9]{0,4})?)", MAX_PORT)),
    lambda ports: list(map(str, ports)),
    must_be_named=True,
    description="The ports that this source may reach, such as `443`, `2379-2380`, `udp/53` or `icmp`.",
)
_KEY = r"(ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp[0-9]{3}) AAAA[A-Za-z0-9+/=]+( [A-Za-z0-9 ._@+-]*)?"

EXPOSABLE: Mapping[str, Exposable] = {
    "cloud": Exposable(change="fixed"),
    "region": Exposable(_WORD, change="fixed", description="A place, or the cloud's own name for a region."),
    "network.cidr": Exposable(_text(f"{_RANGE}/[0-9]{{1,2}}"), str, change="fixed"),
    "network.nat": Exposable(must_be_named=True),
    "addresses.*": Exposable(
        _list_of(_text(f"{_RANGE}(/[0-9]{{1,2}})?"), least=1),
        must_be_named=True,
        description="The IPv4 ranges that this name stands for in rules.",
    ),
    "tags.*": _TAG,
    # A template puts a value into a script with no quoting, so no character here means anything to a shell.
    "vars.*": Exposable(
        _text(r"[A-Za-z0-9][A-Za-z0-9._:/@=+,-]*", 255),
        must_be_named=True,
        description="An input of the machines' user data. A new value replaces the machines that use it.",
    ),
    "instances.*.count": Exposable(),
    "instances.*.scale.min": Exposable(),
    "instances.*.scale.max": Exposable(),
    "instances.*.scale.cpu": Exposable(),
    "instances.*.size": Exposable(_WORD),
    # A native id could name an image of someone else's disk.
    "instances.*.image": Exposable(
        {"type": "string", "enum": list(IMAGES)},
        lambda image: image.id,
        description="A listed image. A new one replaces the machines.",
    ),
    "instances.*.disk.size": _GIGABYTES,
    "instances.*.spot": Exposable(),
    "instances.*.spread": Exposable(),
    "instances.*.rebuild": Exposable(),
    "instances.*.rollout.batch": Exposable(
        _number_or(r"(all|[1-9][0-9]?%|100%)", 100_000),
        lambda batch: f"{batch.amount}%" if batch.is_percentage else batch.amount,
    ),
    "instances.*.rollout.pause": _DURATION,
    "instances.*.volumes.*.size": replace(_GIGABYTES, change="grows"),
    "instances.*.volumes.*.type": Exposable(change="fixed"),
    "instances.*.volumes.*.iops": Exposable(),
    "instances.*.volumes.*.throughput": Exposable(),
    "instances.*.volumes.*.snapshots.every": Exposable(
        {"type": "string", "enum": [f"{hours}h" for hours in INTERVALS]}, "{}h".format, must_be_named=True
    ),
    "instances.*.volumes.*.snapshots.keep": Exposable(
        _text(r"[1-9][0-9]{0,2}d"), "{}d".format, must_be_named=True
    ),
    "instances.*.allow.*": _PORTS,
    "instances.*.tags.*": _TAG,
    "instances.*.sshKeys": Exposable(
        _list_of(_text(_KEY, 2_048)),
        lambda _: None,
        must_be_named=True,
        description="Public keys, as text, in place of the platform's. They open a login that has sudo.",
    ),
    # Text that starts with `#` is never taken for a path.
    "instances.*.userData": Exposable(
        _text(r"#[\s\S]*", 16_384),
        lambda _: None,
        must_be_named=True,
        description="A `#!` script or a `#cloud-config`, in place of the platform's. It is sent as it is"
        " written, and runs at first boot. New text replaces the machines.",
    ),
    "loadBalancers.*.allow.*": _PORTS,
}


@dataclass(frozen=True)
class Field:
    """One exposable field of one description."""

    path: FieldPath
    pattern: str
    schema: Schema
    default: object
    """The description's own value, or None if it has none that the author could write."""
    change: Change

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def shortest_name(self) -> FieldPath:
        """Returns the path of the highest parent that exposes this field."""
        if not EXPOSABLE[self.pattern].must_be_named:
            return self.path[:1]
        return self.path[:-1] if self.pattern.endswith("*") or ".snapshots." in self.pattern else self.path


def exposable_fields(spec: Spec) -> dict[FieldPath, Field]:
    """Lists what this description could expose. An author adds no group, volume, rule or tag of their own."""
    fields = {}
    for pattern, exposable in EXPOSABLE.items():
        for path, value in _matches(spec, pattern.split("."), ()):
            shape = reduce(Shape.at, path, Shape(Spec))
            group = spec.instances[path[1]] if path[0] == "instances" else None
            if spec.channel != "beta" and shape.is_beta:
                continue
            if group and group.scale and path[2] in _FIXED_GROUPS_ONLY:
                continue
            if spec.network.existing and path[0] == "network":
                continue
            schema = {"description": exposable.description or shape.description}
            schema |= exposable.form or model_form(shape)
            default = None if value is None else exposable.spell(value)
            change = exposable.change
            if group and path[2:] == ("count",):
                if _is_protected(group):
                    change = "grows"
                elif any(group.volumes.values()):
                    schema["description"] += (
                        " A lower number deletes the last machines' volumes and their data."
                    )
            fields[path] = Field(path, pattern, schema, default if fits(default, schema) else None, change)
    return fields


def _matches(value: object, pattern: list[str], path: FieldPath) -> Iterator[tuple[FieldPath, object]]:
    if not pattern:
        yield path, value
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _matches(item, pattern[1:], (*path, name))
    elif isinstance(value, BaseModel):
        [name] = (name for name, field in type(value).model_fields.items() if field.alias == pattern[0])
        yield from _matches(getattr(value, name), pattern[1:], (*path, pattern[0]))


def _is_protected(group: GroupSpec) -> bool:
    return any(group.volumes.values()) if group.protect is None else group.protect


def model_form(shape: Shape) -> Schema:
    """Describes a choice, a boolean or a whole number as its model does, in the one spelling that JSON has."""
    if shape.choices:
        return {"type": "string", "enum": list(shape.choices)}
    if shape.types == [bool]:
        return {"type": "boolean"}
    assert shape.types == [int] and not shape.validator, "any other field needs a form of its own"
    bounds = shape.bounds
    least = bounds["minimum"] if "minimum" in bounds else bounds["exclusiveMinimum"] + 1
    return {"type": "integer", "minimum": least, "maximum": bounds.get("maximum", _MAX_INTEGER)}


def fits(value: object, schema: Schema) -> bool:
    """Says whether Kubernetes would accept the value under one of the schemas above."""
    kind = schema.get("type")
    if isinstance(value, bool):
        return kind == "boolean"
    if isinstance(value, int):
        return "minimum" in schema and bool(schema["minimum"] <= value <= schema["maximum"])
    if isinstance(value, str):
        if "pattern" in schema:
            return len(value) <= schema["maxLength"] and bool(re.fullmatch(schema["pattern"], value))
        return value in schema.get("enum", ())
    if isinstance(value, list) and kind == "array":
        has_room = schema["minItems"] <= len(value) <= schema["maxItems"]
        return has_room and all(fits(item, schema["items"]) for item in value)
    return False
