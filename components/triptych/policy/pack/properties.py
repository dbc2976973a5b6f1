"""A resource's inputs as the engine sends them, read only as far as the rules look."""

from typing import Any

from google.protobuf.struct_pb2 import Struct, Value

from triptych.core.wire import SECRET, SIGNATURE
from triptych.policy.arguments import UNRESOLVED, Arguments, SecretText, provider_setting

# The engine has a marker for each type of value.
_UNKNOWNS = {
    "04da6b54-80e4-46f7-96ec-b56ff0331ba9",
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
}


def resource_arguments(inputs: Struct) -> Arguments:
    return Arguments(dict(inputs.fields), _unwrap)


def provider_arguments(inputs: Struct) -> Arguments:
    return Arguments(dict(inputs.fields), lambda value: provider_setting(_unwrap(value)))


def _unwrap(value: object) -> Any:
    if not isinstance(value, Value):
        return value
    match value.WhichOneof("kind"):
        case "string_value":
            return UNRESOLVED if value.string_value in _UNKNOWNS else value.string_value
        case "struct_value":
            inner = dict(value.struct_value.fields)
            is_secret = SIGNATURE in inner and inner[SIGNATURE].string_value == SECRET
            return _as_secret(inner.get("value")) if is_secret else inner
        case "list_value":
            return list(value.list_value.values)
        case "number_value":
            return value.number_value
        case "bool_value":
            return value.bool_value
    return None


def _as_secret(value: object) -> object:
    match plain := _unwrap(value):
        case str():
            return SecretText(plain)
        case list():
            return [_as_secret(item) for item in plain]
        case dict():
            return {name: _as_secret(item) for name, item in plain.items()}
    return plain
