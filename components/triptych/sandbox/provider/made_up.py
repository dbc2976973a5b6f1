"""Values that no stand-in models, made up from the SDK's types and the properties' names."""

import re
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from triptych.core.sdk_types import ArgsClass, ListOf, MapOf, Shape
from triptych.sandbox.provider.request import hex_digits
from triptych.sandbox.provider.values import Properties

_STRINGS_IN_A_LIST = 3  # Programs take a zone, a subnet or a name server by its position.
_MAX_DEPTH = 2  # Some SDKs' types hold one another without end.
_SCALARS: dict[object, object] = {bool: False, int: 1, float: 1}


@dataclass(frozen=True)
class Slot:
    """A property of a resource or of a lookup's result, for which a value must be made up."""

    kind: str
    """The owner's kind, such as `ec2.Vpc`, or `ec2.getSubnets` for a lookup that finds no one resource."""
    owner: str
    """The id of the resource that has the property."""
    context: Mapping[str, str]
    known: Mapping[str, Any]
    """The owner's other properties, by the engine's names."""
    path: tuple[str, ...] = ()
    """The path in the SDK's Python names. An item of a list has the list's name in the singular."""
    index: int = 0

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def digits(self) -> str:
        return hex_digits(f"{self.owner} {self.path} {self.index}")

    @property
    def word(self) -> str:
        """A short word of letters and digits, which may be a part of any name."""
        return f"madeup{self.digits[:6]}"

    @property
    def octet(self) -> int:
        return 4 + int(self.digits[:4], 16) % 250

    def at(self, name: str) -> "Slot":
        return replace(self, path=(*self.path, name))

    def item(self, index: int) -> "Slot":
        singular = re.sub(r"(?<=ss)es$|(?<=x)es$|(?<!s)s$", "", self.name)
        return replace(self, path=(*self.path[:-1], singular), index=index)


Generators = Mapping[str, Callable[[Slot], str]]
"""Functions that make strings, by a pattern for the last words of `KIND.PATH`. The first match counts."""


def _public_key(slot: Slot) -> str:
    blob = b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + bytes.fromhex(slot.digits)
    return f"ssh-ed25519 {b64encode(blob).decode()}"


# Addresses and host names are those set aside for documentation (RFC 5737, 3849 and 2606).
_BY_PATTERN: Generators = {
    "region|location": lambda slot: slot.context.get(slot.name) or slot.word,
    r"ipv6_cidr\w*|ipv6_(prefix|range)": lambda slot: f"2001:db8:{slot.octet:x}::/56",
    r"cidr(_block|_range)?|address_prefix": lambda slot: f"10.{slot.index}.0.0/16",
    "ipv6(_address)?": lambda slot: f"2001:db8::{slot.octet:x}",
    "(private|internal|network)_ip(_address)?": lambda slot: f"10.0.0.{slot.octet}",
    "ip(v4)?(_address)?": lambda slot: f"192.0.2.{slot.octet}",
    "ur[il]|issuer": lambda slot: f"https://{slot.word}.example.com",
    "endpoint|address|fqdn|host(_?name)?|dns(_name)?|domain(_name)?|name_server|login_server": lambda slot: (
        f"{slot.word}.example.com"
    ),
    "email": lambda slot: f"{slot.word}@example.com",
    "time(stamp)?|date|(created|updated)_at": lambda _: "2026-01-01T00:00:00Z",
    "json|policy|policy_data|document": lambda _: "{}",
    "public_key_openssh": _public_key,
    r"base64|b64\w*|certificate|private_key|certificate_authorit\w+\.data|kubeconfig\.value": lambda slot: (
        b64encode(slot.word.encode()).decode()
    ),
}


class ValueGenerator:
    def __init__(self, formats: Generators, always_set: Sequence[str]) -> None:
        generators = (*formats.items(), *_BY_PATTERN.items())
        self._generators = [(re.compile(rf"(?<![^._])(?:{pattern})$"), make) for pattern, make in generators]
        self._generator_at = cache(self._find_generator)
        self._always_set = always_set

    def result(self, shape: ArgsClass, slot: Slot, depth: int = 0) -> Properties:
        """Makes up every field that a lookup's result lacks, or every field of a part of a value."""
        known = {} if slot.path else slot.known
        made = {
            each.wire_name: self._value(each.shape, slot.at(name), depth)
            for name, each in shape.fields.items()
            if known.get(each.wire_name) is None
        }
        return {name: value for name, value in made.items() if value is not None}

    def outputs(
        self, outputs: ArgsClass, inputs: ArgsClass | None, known: Properties, slot: Slot
    ) -> Properties:
        """Makes up the outputs that `known` lacks, at any depth. An optional input that it lacks stays unset."""
        settable = inputs.fields if inputs else {}
        made = {}
        for name, each in outputs.fields.items():
            given, setting = known.get(each.wire_name), settable.get(name)
            value: Any = None
            if given is not None:
                value = setting and self._parts(each.shape, setting.shape, given, slot.at(name))
            elif setting and isinstance(each.shape, ListOf) and isinstance(each.shape.item, ArgsClass):
                value = [] if each.required else None  # No rule or the like was asked for.
            elif each.required or not setting or (slot.path and self._is_always_set(slot.at(name))):
                value = self._value(each.shape, slot.at(name))
            if value is not None:
                made[each.wire_name] = value
        return made

    def missing_outputs(self, outputs: ArgsClass, inputs: ArgsClass, slot: Slot) -> Properties:
        """Fills in the required outputs of a modelled type. Its rules give all that matters, so lists are empty."""
        made = {}
        for name, each in outputs.fields.items():
            if each.wire_name in slot.known or not each.required:
                continue
            value: Any = None
            if isinstance(each.shape, ListOf):
                value = []
            elif name not in inputs.fields or self._is_always_set(slot.at(name)):
                value = self._value(each.shape, slot.at(name), depth=1)
            elif each.shape is str:
                value = ""  # The providers give this for what is unset.
            if value is not None:
                made[each.wire_name] = value
        return made

    def _is_always_set(self, slot: Slot) -> bool:
        return ".".join(slot.path) in self._always_set

    def _parts(self, shape: Shape, setting: Shape, given: Any, slot: Slot) -> Any:
        """Makes up what the cloud adds inside an input, or returns None."""
        if isinstance(shape, ArgsClass) and isinstance(setting, ArgsClass) and isinstance(given, dict):
            return self.outputs(shape, setting, given, slot) or None
        if isinstance(shape, ListOf) and isinstance(setting, ListOf) and isinstance(given, list):
            items = [
                self._parts(shape.item, setting.item, each, slot.item(i)) for i, each in enumerate(given)
            ]
            return items if any(items) else None
        return None

    def _value(self, shape: Shape, slot: Slot, depth: int = 0) -> Any:
        if shape is str:
            make = self._generator_at(".".join((slot.kind, *slot.path)))
            return make(slot) if make else slot.word
        if isinstance(shape, MapOf):
            return {}
        if isinstance(shape, ListOf):
            count = _STRINGS_IN_A_LIST if shape.item is str else 1
            items = (self._value(shape.item, slot.item(index), depth) for index in range(count))
            return [item for item in items if item is not None]
        if isinstance(shape, ArgsClass) and depth < _MAX_DEPTH:
            return self.result(shape, slot, depth + 1)
        return _SCALARS.get(shape)

    def _find_generator(self, where: str) -> Callable[[Slot], str] | None:
        return next((make for pattern, make in self._generators if pattern.search(where)), None)
