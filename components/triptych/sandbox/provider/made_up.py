"""Values that no stand-in models, made up from the SDK's types and the properties' names."""

import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from triptych.core.sdk_types import ArgsClass, ListOf, MapOf, Shape
from triptych.sandbox.provider.draft import hex_digits
from triptych.sandbox.provider.values import Properties

_TEXTS_IN_A_LIST = 3  # programs take a zone, a subnet or a name server by its position
_DEEPEST_OBJECT = 2  # Azure's types hold one another without end
_SCALARS: dict[object, object] = {bool: False, int: 1, float: 1}


@dataclass(frozen=True)
class Blank:
    """A place in a resource or in a lookup's result, for which a value is wanted."""

    kind: str
    """Such as `ec2.Vpc`, or `ec2.getSubnets` for a lookup that finds no one resource."""
    owner: str
    """The id of what it belongs to."""
    place: Mapping[str, str]
    known: Mapping[str, Any]
    """What its owner has already, by the engine's names."""
    path: tuple[str, ...] = ()
    """By the SDK's Python names. An item of a list has the list's name in the singular."""
    index: int = 0

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def digits(self) -> str:
        return hex_digits(f"{self.owner} {self.path} {self.index}")

    @property
    def word(self) -> str:
        """Short, and of letters and digits alone, so that it may be a part of any name."""
        return f"madeup{self.digits[:6]}"

    @property
    def octet(self) -> int:
        return 4 + int(self.digits[:4], 16) % 250

    def at(self, name: str) -> "Blank":
        return replace(self, path=(*self.path, name))

    def item(self, index: int) -> "Blank":
        singular = re.sub(r"(?<=ss)es$|(?<=x)es$|(?<!s)s$", "", self.name)
        return replace(self, path=(*self.path[:-1], singular), index=index)


Forms = Mapping[str, Callable[[Blank], str]]
"""The text for each pattern. A pattern matches the last words of `KIND.PATH`, and the first to match counts."""


@dataclass(frozen=True)
class Vocabulary:
    """What a provider's values look like."""

    forms: Forms = field(default_factory=dict)
    always_set: tuple[str, ...] = ()
    """The paths of optional inputs that the cloud fills in if they are left out. The SDK does not say which."""


def _public_key(blank: Blank) -> str:
    blob = b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + bytes.fromhex(blank.digits)
    return f"ssh-ed25519 {b64encode(blob).decode()}"


# Addresses and host names are those set aside for documentation (RFC 5737, 3849 and 2606).
_FORMS: Forms = {
    "region|location": lambda blank: blank.place.get(blank.name) or blank.word,
    r"ipv6_cidr\w*|ipv6_(prefix|range)": lambda blank: f"2001:db8:{blank.octet:x}::/56",
    r"cidr(_block|_range)?|address_prefix": lambda blank: f"10.{blank.index}.0.0/16",
    "ipv6(_address)?": lambda blank: f"2001:db8::{blank.octet:x}",
    "(private|internal|network)_ip(_address)?": lambda blank: f"10.0.0.{blank.octet}",
    "ip(v4)?(_address)?": lambda blank: f"192.0.2.{blank.octet}",
    "ur[il]|issuer": lambda blank: f"https://{blank.word}.example.com",
    "endpoint|address|fqdn|host(_?name)?|dns(_name)?|domain(_name)?|name_server|login_server": lambda blank: (
        f"{blank.word}.example.com"
    ),
    "email": lambda blank: f"{blank.word}@example.com",
    "time(stamp)?|date|(created|updated)_at": lambda _: "2026-01-01T00:00:00Z",
    "json|policy|policy_data|document": lambda _: "{}",
    "public_key_openssh": _public_key,
    r"base64|b64\w*|certificate|private_key|certificate_authorit\w+\.data|kubeconfig\.value": lambda blank: (
        b64encode(blank.word.encode()).decode()
    ),
}


class Maker:
    def __init__(self, vocabulary: Vocabulary) -> None:
        forms = (*vocabulary.forms.items(), *_FORMS.items())
        self._forms = [(re.compile(rf"(?<![^._])(?:{pattern})$"), form) for pattern, form in forms]
        self._form_at: dict[str, Callable[[Blank], str] | None] = {}
        self._always_set = vocabulary.always_set

    def result(self, result: ArgsClass, blank: Blank) -> Properties:
        """Every field that a lookup's result lacks."""
        return {
            each.wire_name: value
            for name, each in result.fields.items()
            if blank.known.get(each.wire_name) is None
            and (value := self._value(each.shape, blank.at(name))) is not None
        }

    def outputs(
        self, outputs: ArgsClass, inputs: ArgsClass | None, known: Properties, blank: Blank
    ) -> Properties:
        """What a resource would have besides `known`, at any depth. An optional input that it lacks stays unset."""
        settable = inputs.fields if inputs else {}
        made = {}
        for name, each in outputs.fields.items():
            given, setting = known.get(each.wire_name), settable.get(name)
            value: Any = None
            if given is not None:
                value = setting and self._parts(each.shape, setting.shape, given, blank.at(name))
            elif setting and isinstance(each.shape, ListOf) and isinstance(each.shape.item, ArgsClass):
                value = [] if each.required else None  # such as rules, of which none was asked for
            elif each.required or not setting or (blank.path and self._is_always_set(blank.at(name))):
                value = self._value(each.shape, blank.at(name))
            if value is not None:
                made[each.wire_name] = value
        return made

    def beside_stand_in(self, outputs: ArgsClass, inputs: ArgsClass, blank: Blank) -> Properties:
        """For a type with a stand-in, which has said all that is set, and which other resources there are."""
        made = {}
        for name, each in outputs.fields.items():
            if each.wire_name in blank.known or not each.required:
                continue
            value: Any = None
            if isinstance(each.shape, ListOf):
                value = []
            elif name not in inputs.fields or self._is_always_set(blank.at(name)):
                value = self._value(each.shape, blank.at(name), depth=1)
            elif each.shape is str:
                value = ""  # as the providers give for what is unset
            if value is not None:
                made[each.wire_name] = value
        return made

    def _is_always_set(self, blank: Blank) -> bool:
        return ".".join(blank.path) in self._always_set

    def _parts(self, shape: Shape, setting: Shape, given: Any, blank: Blank) -> Any:
        """What the cloud adds inside an input, or None."""
        if isinstance(shape, ArgsClass) and isinstance(setting, ArgsClass) and isinstance(given, dict):
            return self.outputs(shape, setting, given, blank) or None
        if isinstance(shape, ListOf) and isinstance(setting, ListOf) and isinstance(given, list):
            items = [
                self._parts(shape.item, setting.item, each, blank.item(i)) for i, each in enumerate(given)
            ]
            return items if any(items) else None
        return None

    def _value(self, shape: Shape, blank: Blank, depth: int = 0) -> Any:
        if shape is str:
            return self._text(blank)
        if isinstance(shape, MapOf):
            return {}
        if isinstance(shape, ListOf):
            count = _TEXTS_IN_A_LIST if shape.item is str else 1
            items = (self._value(shape.item, blank.item(index), depth) for index in range(count))
            return [item for item in items if item is not None]
        if isinstance(shape, ArgsClass) and depth < _DEEPEST_OBJECT:
            values = {
                each.wire_name: self._value(each.shape, blank.at(name), depth + 1)
                for name, each in shape.fields.items()
            }
            return {name: value for name, value in values.items() if value is not None}
        return _SCALARS.get(shape)

    def _text(self, blank: Blank) -> str:
        where = ".".join((blank.kind, *blank.path))
        if where not in self._form_at:
            self._form_at[where] = next(
                (form for pattern, form in self._forms if pattern.search(where)), None
            )
        form = self._form_at[where]
        return form(blank) if form else blank.word
