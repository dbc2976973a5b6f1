"""Every decision about a deployment, as frozen values that name no SDK."""

from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import IPv4Network
from typing import Literal

from triptych.catalog import Cloud, Image, MachineType, Region, Zone
from triptych.expressions import Fact, Setting, Tags, Text, join
from triptych.plan.names import shorten
from triptych.spec.document import Entry
from triptych.spec.models import Access, Nat
from triptych.spec.values import Ports, Protocol

BUILD_TAG = "triptych-build"
ZONE_SLICE_BITS = 2
ZONE_CYCLE = 3
FLOW_LOG_DAYS = 365


@dataclass(frozen=True)
class Subnet:
    name: str
    cidr: IPv4Network
    access: Access

    def slice(self, zone: Zone) -> IPv4Network:
        """The zone's quarter of the subnet. It never depends on which zones are in use."""
        return list(self.cidr.subnets(ZONE_SLICE_BITS))[zone.number - 1]


@dataclass(frozen=True)
class NetworkPlan:
    name: str
    region: Region
    name_prefix: str
    cidr: IPv4Network
    subnets: Mapping[str, Subnet]
    nat: Nat | Literal["undecided"]
    """Undecided until a machine needs it: a Python program makes its network before its machines."""
    flow_logs: bool
    user_tags: Mapping[str, Text]

    @property
    def cloud(self) -> Cloud:
        return self.region.cloud

    @property
    def zone_cycle(self) -> tuple[Zone, ...]:
        return self.region.zones[:ZONE_CYCLE]

    @property
    def nat_subnets(self) -> list[Subnet]:
        has_nat = self.nat in ("single", "per-zone")
        return [subnet for subnet in self.subnets.values() if has_nat and subnet.access == "private"]

    def physical(self, name: str) -> Text:
        """What the cloud calls the resource `name`: legal on all three, and this stack's alone."""
        return join(Setting("name_prefix", self.name_prefix), f"-{shorten(name)}")

    def tags(self, **own: Text) -> Tags:
        return Tags(Setting("tags", self.user_tags), own)


@dataclass(frozen=True)
class Rule:
    """Who may reach a group, and on which ports. The source is `ranges`, or `group`, or else every machine here."""

    source: str
    ports: tuple[Ports, ...]
    ranges: tuple[Text, ...] = ()
    group: str | None = None

    def by_protocol(self) -> dict[Protocol, list[Ports]]:
        """The fewest port ranges of each protocol that say the same; none where it has no ports."""
        if Ports("all") in self.ports:
            return {"all": []}
        merged: dict[Protocol, list[Ports]] = {ports.protocol: [] for ports in self.ports}
        for ports in self.ports:
            ranges = merged[ports.protocol]
            if ports.first and ports.last and ranges and ports.first <= (end := ranges[-1].last or 0):
                ranges[-1] = ranges[-1]._replace(last=max(end, ports.last))
            elif ports.first:
                ranges.append(ports)
        return merged


@dataclass(frozen=True)
class Disk:
    size_gb: int
    type: str
    iops: int | None = None
    throughput: int | None = None


@dataclass(frozen=True)
class Volume:
    name: str
    slot: int
    disk: Disk


@dataclass(frozen=True)
class Boot:
    """What a machine is given to run once, and whether cloud-init is there to read it."""

    document: Text
    for_cloud_init: bool


@dataclass(frozen=True)
class Machine:
    name: str
    zone: Zone | None
    boot: Boot | None = None

    def volume_name(self, volume: Volume) -> str:
        return f"{self.name}-{volume.name}"


@dataclass(frozen=True)
class NativeImage:
    reference: Text
    cloud_init: bool
    secure_boot: bool


@dataclass(frozen=True)
class GroupPlan:
    name: str
    size: str
    type: MachineType
    other_sizes: Mapping[str, MachineType]
    """The named sizes that would need no other change to the group."""
    image: Image | NativeImage
    subnet: Subnet
    rules: tuple[Rule, ...]
    disk: Disk
    volumes: tuple[Volume, ...]
    protect_machines: bool
    protect_volumes: bool
    ssh_user: str
    ssh_keys: tuple[Text, ...]
    rebuild: int
    build: Text
    """A fingerprint of what the user asked the machines to start from. A new one replaces them."""
    user_tags: Mapping[str, Text]
    own_tags: Mapping[str, Text]
    """Those of `user_tags` that the group sets itself."""
    machines: tuple[Machine, ...]

    @property
    def public(self) -> bool:
        return self.subnet.access == "public"

    @property
    def secure_boot(self) -> bool:
        return self.type.secure_boot and self.image.secure_boot

    @property
    def type_name(self) -> Setting:
        return Setting("type", self.type.name, self.name)

    def tags(self, **own: Text) -> Tags:
        return Tags(Setting("tags", self.user_tags, self.name), own)

    def machine_tags(self, **own: Text) -> Tags:
        return self.tags(**own, **{BUILD_TAG: self.build})

    def outputs(self) -> dict[str, dict[str, object]]:
        return {
            machine.name: {
                "id": Fact("machine", machine.name),
                "type": self.type_name,
                "zone": machine.zone and zone_name(machine.zone),
                "privateIp": Fact("private_ip", machine.name),
                "publicIp": Fact("public_ip", machine.name) if self.public else None,
                "sshUser": self.ssh_user,
                "volumes": {
                    volume.name: Fact("volume", machine.volume_name(volume)) for volume in self.volumes
                },
            }
            for machine in self.machines
        }


@dataclass(frozen=True)
class Plan:
    network: NetworkPlan
    groups: tuple[GroupPlan, ...]
    secrets: Mapping[str, Text | None]
    written: Entry
    """The description that this came from, for messages that point at it."""

    def outputs(self) -> dict[str, object]:
        machines = {name: facts for group in self.groups for name, facts in group.outputs().items()}
        return {"cloud": self.network.cloud, "region": self.network.region.name, "machines": machines}


def zone_name(zone: Zone) -> Text:
    """Where a zone is pinned by its id, only the account knows which letter that is."""
    return Fact("zone", zone.id) if zone.id else zone.name
