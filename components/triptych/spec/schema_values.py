"""Schemas of single values. An editor sees `24.10` as a number, where Triptych reads it as typed."""

import re
from collections.abc import Iterable
from typing import Any

from triptych.catalog import IMAGES, NAMED_SIZES
from triptych.spec import rollout, scale, snapshots, values
from triptych.spec.fields import ImageId, SecretValue
from triptych.spec.shapes import Shape

Schema = dict[str, Any]
_TEXT: Schema = {"type": ["string", "number", "boolean"]}
_TRUE_OR_FALSE = ("true", "false", "yes", "no", "on", "off", "t", "f", "y", "n", "1", "0")


def any_of(*forms: Schema) -> Schema:
    return {"anyOf": list(forms)} if len(forms) > 1 else forms[0]


def any_case(words: Iterable[str]) -> str:
    return rf"^\s*({_letters_in_any_case('|'.join(words))})\s*$"


def _letters_in_any_case(pattern: str) -> str:
    """Makes each letter match either case, since JSON Schema's patterns have no flag for that."""
    return re.sub(r"(?<!\\)[a-z]", lambda letter: f"[{letter[0]}{letter[0].upper()}]", pattern)


def _like(pattern: str, *examples: str) -> Schema:
    return {"type": "string", "pattern": pattern, "examples": list(examples)}


def one_key(keys: Iterable[str], value: Schema) -> Schema:
    properties = dict.fromkeys(keys, value)
    return {
        "type": "object",
        "properties": properties,
        "additionalProperties": False,
        "minProperties": 1,
        "maxProperties": 1,
    }


_RANGE = r"[0-9]{1,3}(\.[0-9]{1,3}){3}(/[0-9.]+)?"
_ANY_RANGE = rf"({_RANGE}|[0-9A-Fa-f]*:[0-9A-Fa-f:.]+(/[0-9]+)?)"
_PORT = _letters_in_any_case("(all|esp|icmp|((tcp|udp) */ *)?[0-9]+( *[-\u2013] *[0-9]+)?(/(tcp|udp))?)")
_BY_VALIDATOR: dict[object, list[Schema]] = {
    values.name: [
        {"type": "string", "pattern": f"^{values.NAME_PATTERN}$", "maxLength": values.MAX_NAME_LENGTH}
    ],
    values.size: [{"type": "string", "examples": [*NAMED_SIZES, "4cpu-16gb"]}],
    values.gigabytes: [_like(any_case([r"[0-9.]+\s*(g|t)i?b?"]), "100gb", "2tb")],
    values.cidr: [_like(rf"^\s*{_RANGE}\s*$", "10.0.0.0/16")],
    values.ranges: [_like(rf"^[\s,]*{_ANY_RANGE}(\s*,[\s,]*{_ANY_RANGE})*[\s,]*$", "203.0.113.0/24")],
    values.port_list: [
        {"type": "integer", "minimum": 1, "maximum": values.MAX_PORT},
        _like(rf"^[\s,]*{_PORT}(\s*,[\s,]*{_PORT})*[\s,]*$", "2379-2380", "udp/53", "icmp", "esp", "all"),
    ],
    rollout.batch: [
        {"type": "integer", "minimum": 1},
        _like(any_case(["all", r"[1-9][0-9]*\s*%?"]), "25%", "all"),
    ],
    rollout.duration: [{"const": 0}, _like(any_case(["0", rf"({rollout.DURATION_PART})+"]), "30s", "5m")],
    scale.warmup_seconds: [_like(any_case([rf"({rollout.DURATION_PART})+"]), "10m", "1h")],
    snapshots.interval_hours: [
        _like(any_case([snapshots.PERIOD]), *(f"{each}h" for each in snapshots.INTERVALS))
    ],
    snapshots.retention_days: [_like(any_case([snapshots.PERIOD]), "7d", "30d")],
    Shape(ImageId).validator: [_TEXT | {"examples": list(IMAGES)}],
    Shape(SecretValue).validator: [_TEXT, one_key(["secure"], _TEXT)],
}


def scalar(shape: Shape) -> list[Schema]:
    """Lists the forms of a value that is neither a model, a map of names nor a list."""
    if shape.validator in _BY_VALIDATOR:
        return _BY_VALIDATOR[shape.validator]
    if shape.choices:
        return [{"enum": list(shape.choices)}, {"type": "string", "pattern": any_case(shape.choices)}]
    if bool in shape.types:
        return [
            {"type": "boolean"},
            {"type": ["string", "integer"], "pattern": any_case(_TRUE_OR_FALSE), "minimum": 0, "maximum": 1},
        ]
    if int in shape.types or float in shape.types:
        kind = "integer" if int in shape.types else "number"
        return [{"type": [kind, "string"], "pattern": r"^\s*\+?[0-9][0-9_.]*\s*$", **shape.bounds}]
    return [{}] if Any in shape.types else [_TEXT]


def json_types(shape: Shape) -> list[str]:
    """Lists the JSON types in which a caller with types of its own gives a single value. Empty means any.

    It leaves out the looser spellings of a file, such as a number in quotes.
    """
    if bool in shape.types:
        return ["boolean"]
    kinds = (form["type"] for form in scalar(shape) if form.get("type") not in (None, "object"))
    return [kind if isinstance(kind, str) else kind[0] for kind in kinds]
