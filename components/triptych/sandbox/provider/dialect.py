"""What each cloud must say about itself, and the means that it has to say it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from ipaddress import IPv4Network
from typing import ClassVar

from triptych.sandbox.provider.cloud import Cloud, CloudError, Record
from triptych.sandbox.provider.schema import Schema
from triptych.sandbox.provider.values import Properties, PropertyPath, pattern

# Set aside for benchmarks (RFC 2544), so that no address handed out is anyone's.
PUBLIC_ADDRESSES = "198.18.0.0/15"


@dataclass
class Draft:
    """A resource that is being created or updated."""

    cloud: Cloud
    type: str
    schema: Schema
    inputs: Properties
    """With secrets revealed."""
    seed: str
    """Hex digits that differ each time a resource is created, and are alike from one rehearsal to the next."""
    before: Record | None = None
    id: str = ""
    computed: Properties = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return kind_of(self.type)

    def refer(self, name: str) -> Record:
        """The resource with this id or other name, which cannot be deleted while this one refers to it."""
        target = self.cloud.get(name) or self.cloud.holder(name)
        if not target:
            raise CloudError(f"{name} does not exist")
        if target.id != self.id:
            self.cloud.link(self.id, target.id)
        return target

    def claim(self, what: str) -> None:
        """Takes something that only one resource can have."""
        if (holder := self.cloud.claim(what, self.id)) != self.id:
            raise CloudError(f"{what} is already taken by {holder}")

    def attach(self, name: str) -> Record:
        device = self.refer(name)
        self.claim(f"the attachment of {device.id}")
        return device

    def address(self, wanted: str | None, cidr: str = PUBLIC_ADDRESSES, subnet: str = "the internet") -> str:
        """Claims the wanted address, or any free one. No cloud hands out the first four or the last two."""
        network = IPv4Network(cidr)
        if wanted:
            if not IPv4Network(wanted).subnet_of(network):
                raise CloudError(f"{wanted} is outside {cidr}, the range of {subnet}")
            self.claim(address_claim(wanted, subnet))
            return wanted
        usable, start = network.num_addresses - 6, int(self.seed[:8], 16)
        for step in range(usable):
            address = str(network[4 + (start + step) % usable])
            if self.cloud.claim(address_claim(address, subnet), self.id) == self.id:
                return address
        raise CloudError(f"{subnet} has no free address left in {cidr}")

    def kept(self, name: str) -> str | None:
        """What the cloud computed for this output earlier."""
        return self.before.computed.get(name) if self.before else None

    def refuse_shrinking(self, size: int | None, old_size: int | None) -> None:
        if isinstance(size, int) and isinstance(old_size, int) and size < old_size:
            raise CloudError(f"a disk cannot shrink from {old_size} to {size} GB")


class Dialect(ABC):
    REPLACED_BY: ClassVar[Mapping[str, str]]
    """For each kind, and under `*` for all, the inputs whose change makes the real provider replace it."""

    def __init__(self, config: Mapping[str, str]) -> None:
        self.config = config

    def name_input(self, token: str, schema: Schema) -> str | None:
        """The input that the provider makes up when it is left out."""
        return "name" if "name" in schema.fields else None

    def replaces(self, token: str, schema: Schema, path: PropertyPath, old: object, new: object) -> bool:
        return listed(path, f"{self.REPLACED_BY['*']} {self.REPLACED_BY.get(kind_of(token), '')}".split())

    def foresee(self, token: str, schema: Schema, inputs: Properties, before: Record | None) -> Properties:
        """The computed outputs that a preview shows. Those left out are unknown."""
        return before.computed if before else {}

    @abstractmethod
    def identify(self, draft: Draft) -> str:
        """The id of a new resource."""

    @abstractmethod
    def build(self, draft: Draft) -> None:
        """Makes the draft's references and claims, and fills in what the cloud computes."""

    def delete(self, cloud: Cloud, record: Record) -> None:
        cloud.remove(record.id)

    @abstractmethod
    def invoke(self, cloud: Cloud, token: str, args: Properties) -> Properties | None:
        """The result of a provider function, or None if it has no stand-in."""


def address_claim(address: str, subnet: str = "the internet") -> str:
    return f"{address} in {subnet}"


def kind_of(token: str) -> str:
    """`aws:ec2/instance:Instance` is an `ec2.Instance`."""
    _, module, name = token.split(":")
    return f"{module.partition('/')[0]}.{name}"


def collection(name: str) -> str:
    """`PublicIPAddress` is kept under `publicIPAddresses`."""
    name = name[0].lower() + name[1:]
    if name.endswith("y") and name[-2] not in "aeiou":
        return f"{name[:-1]}ies"
    return f"{name}es" if name.endswith("s") else f"{name}s"


def listed(path: PropertyPath, inputs: Iterable[str]) -> bool:
    """Whether a change at `path` touches one of `inputs`: it is in it, or holds it."""
    changed = f"{pattern(path)}."
    return any(changed.startswith(f"{name}.") or name.startswith(changed) for name in inputs)
