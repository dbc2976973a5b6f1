"""A request to create or update a resource, with the means to hold it to a cloud's rules."""

from dataclasses import dataclass, field
from hashlib import sha256
from ipaddress import IPv4Network
from uuid import UUID

from triptych.sandbox.provider.schema import Schema
from triptych.sandbox.provider.store import CloudError, Store, StoredResource, attachment_claim, kind_of
from triptych.sandbox.provider.values import Properties, value_at

# This range is set aside for benchmarks (RFC 2544), so that no address handed out is anyone's.
_PUBLIC_ADDRESSES = IPv4Network("198.18.0.0/15")
# The range of an external subnet is not known.
EXTERNAL_RANGE = IPv4Network("10.0.0.0/16")
_INTERNET = "the internet"


@dataclass
class Request:
    store: Store
    type: str
    schema: Schema
    inputs: Properties
    """Secrets are revealed."""
    seed: str
    """Hex digits that differ each time a resource is created, and repeat from one run to the next."""
    context: dict[str, str]
    """The resource's region, project and the like."""
    before: StoredResource | None = None
    """The resource as it was, in an update."""
    id: str = ""
    computed: Properties = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return kind_of(self.type)

    def refer(self, name: str) -> StoredResource:
        """Returns the resource with this id or alias, which cannot be deleted while this one refers to it."""
        target = self.store.find(name)
        if target.id != self.id:
            self.store.link(self.id, target.id)
        return target

    def claim(self, what: str) -> None:
        """Takes something that only one resource can have."""
        if (holder := self.store.claim(what, self.id)) != self.id:
            raise CloudError(f"{what} is already taken by {holder}")

    def try_claim(self, what: str) -> bool:
        return self.store.claim(what, self.id) == self.id

    def add_alias(self, name: str) -> None:
        """Takes a name by which other resources may refer to this one."""
        if not self.before and (early := self.store.users(name)):
            raise CloudError(f"{early[0].id} took {name} to exist already, and does not wait for it")
        self.claim(name)

    def attach(self, name: str) -> StoredResource:
        device = self.refer(name)
        self.claim(attachment_claim(device.id))
        return device

    def public_address(self, wanted: str | None) -> str:
        return self._address(wanted, _PUBLIC_ADDRESSES, _INTERNET)

    def private_address(self, wanted: str | None, subnet_id: str, cidr: str | None) -> str:
        if wanted and cidr and not IPv4Network(wanted).subnet_of(IPv4Network(cidr)):
            raise CloudError(f"{wanted} is outside {cidr}, the range of {subnet_id}")
        return self._address(wanted, IPv4Network(cidr or EXTERNAL_RANGE), subnet_id)

    def _address(self, wanted: str | None, network: IPv4Network, subnet: str) -> str:
        """Claims the wanted address, or any free one. No cloud hands out the first four or the last two."""
        if wanted:
            self.claim(address_claim(wanted, subnet))
            return wanted
        usable, start = network.num_addresses - 6, int(self.seed[:8], 16)
        for step in range(usable):
            address = str(network[4 + (start + step) % usable])
            if self.try_claim(address_claim(address, subnet)):
                return address
        raise CloudError(f"{subnet} has no free address left in {network}")

    def previous(self, name: str) -> str | None:
        """Returns what the cloud computed for this output earlier."""
        return self.before.computed.get(name) if self.before else None

    def changes(self, path: str) -> bool:
        return self.before is not None and value_at(self.before.inputs, path) != value_at(self.inputs, path)

    def refuse_shrinking(self, path: str) -> None:
        size, old_size = value_at(self.inputs, path), self.before and value_at(self.before.inputs, path)
        if isinstance(size, int) and isinstance(old_size, int) and size < old_size:
            raise CloudError(f"a disk cannot shrink from {old_size} to {size} GB")


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise CloudError(otherwise)


def address_claim(address: str, subnet: str = _INTERNET) -> str:
    return f"{address} in {subnet}"


def hex_digits(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def decimal_digits(text: str, count: int = 12) -> str:
    return str(int(hex_digits(text), 16))[:count]


def guid(text: str) -> str:
    return str(UUID(hex_digits(text)[:32], version=4))
