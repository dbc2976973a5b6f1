"""What the rules know about a resource, whichever tool declared it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import isfinite
from typing import Any, Literal, NamedTuple

from triptych.core.driver import Cloud
from triptych.core.wire import wire_name


@dataclass(frozen=True)
class Unknown:
    """A value that cannot be seen. `why` completes a sentence such as "its image ..."."""

    why: str
    remedy: str | None = None


LATE = Unknown("is not known yet")
NOT_STATED = Unknown("is not stated")
AS_THE_IMAGE = Unknown("is left to an image or a snapshot")
WITHDRAWN = Unknown(
    "has been withdrawn", "Rebuild the machine on a current image, or list this one under `images.ids`."
)
AS_THE_TEMPLATE = Unknown(
    "comes from a template or a disk that is not part of this stack",
    "State it here, or declare the template or the disk in this stack. If it must stay elsewhere, waive the rule.",
)
STATE_THE_REGION = "State the region as a plain value. With `--plan`, `--region` supplies it."
Value = str | Unknown


@dataclass(frozen=True)
class AsTheSnapshot(Unknown):
    """The encryption of a disk that takes it from a snapshot."""

    snapshot: Value = LATE


TYPES_AND_IMAGES = ("types", "images")
"""All the facts that a machine can take from a template."""


class Hidden(str):
    """The text of a secret: judged like any other, and never quoted."""


def quoted(value: str) -> str:
    return "[secret]" if isinstance(value, Hidden) else value


@dataclass(frozen=True)
class Ami:
    """What EC2 says about an image, or what a lookup insists on."""

    id: str | None
    owner: str
    name: str
    alias: str = ""
    """EC2's name for the owner. Amazon publishes from another account in each opt-in region."""


class Opening(NamedTuple):
    """One inbound rule that allows. With no `ports` it allows them all."""

    sources: Sequence[Value]
    protocol: Value
    ports: Sequence[Value]


class Usage(NamedTuple):
    """Something that is billed by the month. A `template` is the `extras` of one."""

    kind: Literal["machine", "template", "GPU", "disk", "address", "NAT", "NAT address", "load balancer"]
    type: Value = ""
    """For an address, the address itself if it is known: it is billed once, whichever resources name it."""
    quantity: float | Unknown = 1
    size: float | Unknown = 0
    iops: float | Unknown = 0
    throughput: float | Unknown = 0


def group_usage(machines: object) -> list[Usage]:
    return [Usage("machine", AS_THE_TEMPLATE, number(machines)), Usage("template", "", number(machines))]


def disk_usage(kind: Value, gigabytes: object, iops: object, throughput: object) -> Usage:
    size = number(gigabytes or AS_THE_IMAGE)
    return Usage("disk", kind, 1, size, number(iops), number(throughput))


@dataclass(slots=True)
class Facts:
    """An empty field says that the resource has no such thing."""

    types: Sequence[Value] = ()
    extra_gpus: int | Unknown = 0
    images: Sequence[Value | Ami] = ()
    tags: Collection[Value] | None = None
    """The keys that have a value. For a template or a group, those that it gives its machines."""
    tags_go_in: str | None = None
    """Where those are written, if not in its own tags."""
    takes_default_tags: bool = True
    """Whether the provider's default tags reach its machines."""
    aliases: Sequence[Value] | None = None
    """For a template with tags, what others may call it. `LATE` stands for an id that is not known."""
    templates: Sequence[Sequence[Value]] = ()
    """The templates that its machines start from, each by the ids and names that it gives."""
    depends_on: Sequence[str] = ()
    """The resources that its arguments come from, as far as the tool says."""
    unencrypted: Sequence[tuple[str, Unknown | None]] = ()
    """The arguments that would have to be true."""
    imdsv1: bool | Unknown = False
    openings: Sequence[Opening] = ()
    firewall: tuple[Value, ...] = ()
    """What a stand-alone rule belongs to."""
    usage: Sequence[Usage] = ()
    extras: Sequence[Usage] = ()
    """What is billed with each machine that is made from it."""
    left_out: Sequence[str] = ()
    """Its charges that have no price here."""
    reserves_address: bool = False
    attached_addresses: Sequence[Value] = ()
    """The reserved addresses that it uses. GCP bills those that nothing uses at a rate of their own."""
    scaling: Literal["group", "autoscaler"] | None = None
    region: Value | None = None
    lends: Collection[str] = ()
    """`types` or `images`, if machines can be made from it: a template, or a disk with an image."""
    borrows: Collection[str] = ()
    """Which of those it takes from such a resource."""

    @property
    def is_template_or_launched(self) -> bool:
        return self.aliases is not None or bool(self.templates)


class Resource(NamedTuple):
    name: str
    type: str
    cloud: Cloud
    facts: Facts


def templates_first(resources: Iterable[Resource]) -> list[Resource]:
    return sorted(
        resources, key=lambda resource: (not resource.facts.lends, resource.facts.scaling == "autoscaler")
    )


class Fields:
    """A resource's arguments by the Python SDK's names, though the engine or Terraform spelt them.

    A path passes through blocks and lists of blocks alike, and what is inside an unknown value is unknown.
    """

    __slots__ = ("_raw", "_unwrap")

    def __init__(self, raw: object, unwrap: Callable[[Any], Any] = lambda value: value) -> None:
        self._raw = raw
        self._unwrap = unwrap

    def all(self, *paths: str) -> list[Any]:
        found: list[Any] = []
        for path in paths:
            self._collect(self._raw, _steps(path), found)
        return found

    def one(self, *paths: str) -> Any:
        found = self.all(*paths)
        return found[0] if found else None

    def blocks(self, *paths: str) -> list["Fields"]:
        return [Fields(block, self._unwrap) for block in self.all(*paths)]

    def keys(self, *paths: str) -> list[Value]:
        """Those keys of maps that have a value."""
        keys: list[Value] = []
        for each in self.all(*paths):
            if isinstance(each, dict):
                keys += [key for key, value in each.items() if self._unwrap(value) not in (None, "")]
            elif each is LATE:
                keys.append(LATE)
        return keys

    def is_list(self, name: str) -> bool:
        """Whether an argument is a list whose length is known, and not zero."""
        block = self._unwrap(self._raw)
        values = (
            (self._unwrap(block.get(each)) for each in _steps(name)[0]) if isinstance(block, dict) else ()
        )
        return any(isinstance(value, list) and value for value in values)

    def holds_unknown(self) -> bool:
        value = self._unwrap(self._raw)
        inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        return value is LATE or any(Fields(each, self._unwrap).holds_unknown() for each in inner)

    def says(self, path: str, word: str) -> bool:
        return str(self.one(path)).lower() == word

    def _collect(self, value: Any, steps: tuple[tuple[str, ...], ...], found: list[Any]) -> None:
        value = self._unwrap(value)
        if isinstance(value, list):
            for item in value:
                self._collect(item, steps, found)
        elif steps and isinstance(value, dict):
            for name in steps[0]:
                if name in value:
                    return self._collect(value[name], steps[1:], found)
        elif isinstance(value, Unknown) or not (steps or value is None or value == ""):
            found.append(value)
        return None


def template_aliases(template: Fields) -> list[Value]:
    aliases = template_reference(template, "id", "name", "self_link", "self_link_unique")
    return aliases if template.one("id") else [*aliases, LATE]


def template_reference(block: Fields, *paths: str) -> list[Value]:
    """GCP takes a template's name or any of its URLs, which all end in the name."""
    return [
        each if isinstance(each, Unknown) else str(each).partition("?")[0].rpartition("/")[2]
        for each in block.all(*paths)
    ]


@cache
def _steps(path: str) -> tuple[tuple[str, ...], ...]:
    """Terraform names a repeated block in the singular."""
    return tuple(
        tuple(
            dict.fromkeys((name, wire_name(name), name.removesuffix("s"), wire_name(name.removesuffix("s"))))
        )
        for name in path.split(".")
    )


def number(value: object) -> float | Unknown:
    if isinstance(value, Unknown):
        return value
    try:
        if isfinite(amount := 0 if value is None else float(str(value))):
            return amount
    except ValueError:
        pass
    return Unknown("is not a number")
