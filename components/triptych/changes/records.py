"""What is remembered of a deployment: in each component's outputs, and in an export's manifest.

Later releases must read these records, so a key that was added may be missing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from triptych.core.expressions import Text
from triptych.plan.model import BalancerPlan, GroupPlan, Machine, NetworkPlan, Subnet
from triptych.plan.names import balancer_holder, machine_name

Record = Mapping[str, Any]
_DISABLED = -1
_EXISTING = "an existing network"


@dataclass(frozen=True)
class FoundMachine:
    unique_id: str | None = None
    build: str | None = None
    """The fingerprint that it was built from: as recorded for this very machine, or else as its tag says."""
    type: str | None = None
    boot_gb: float | None = None
    boot_build: str | None = None
    """The fingerprint among its boot disk's tags, on a cloud that puts it there."""


@dataclass(frozen=True)
class Found:
    """What a group's resources themselves say, by name. After a failed update or a refresh, a record is behind."""

    machines: Mapping[str, FoundMachine] = field(default_factory=dict)
    private_ips: Mapping[str, str] = field(default_factory=dict)
    volume_gb: Mapping[str, float] = field(default_factory=dict)
    volume_ids: Mapping[str, str] = field(default_factory=dict)


def network_record(network: NetworkPlan) -> Record:
    existing = network.existing
    return {
        "cloud": network.cloud,
        "region": network.region.name,
        "namePrefix": network.name_prefix,
        "cidr": _EXISTING if existing else str(network.cidr),
        "existing": existing if isinstance(existing, str) else None,
        "subnets": {name: _subnet_record(subnet) for name, subnet in network.subnets.items()},
    }


def _subnet_record(subnet: Subnet) -> object:
    if subnet.existing:
        return {str(zone or 0): found for zone, found in subnet.existing.items() if isinstance(found, str)}
    return str(subnet.cidr)


def group_record(network: NetworkPlan, group: GroupPlan) -> Record:
    zones = {machine.index: zone_number(machine) for machine in group.machines}
    return {
        "namePrefix": network.name_prefix,
        "rebuild": group.rebuild,
        "zones": [zones.get(index, _DISABLED) for index in range(max(zones, default=-1) + 1)],
        "protectVolumes": group.protect_volumes,
        "subnet": group.subnet.name,
        "builtFrom": dict(group.built_from),
        "ignoreDrift": list(group.ignore_drift),
        "ownedIps": {m.name: _known(m.owned_ip) for m in group.machines if m.owned_ip},
        "disabled": sorted(group.disabled),
        "public": group.public,
        "identity": identity_record(group),
        **_hardware_record(group),
        "replicas": {
            machine.name: _hardware_record(machine) | {"rebuild": group.rebuild + machine.rebuild}
            for machine in group.machines
            if machine.has_own_size or machine.rebuild
        },
        "privateIps": {
            machine.name: str(machine.private_ip) for machine in group.machines if machine.private_ip
        },
    }


def identity_record(group: GroupPlan) -> str | None:
    if group.roles:
        return "roles"
    return _known(group.identity) if group.identity else None


def _known(value: Text) -> str:
    return value if isinstance(value, str) else "an Output"


def _hardware_record(plan: GroupPlan | Machine) -> dict[str, Any]:
    return {
        "build": plan.build,
        "type": plan.type.name,
        "disk": {"sizeGb": plan.disk.size_gb, "type": plan.disk.type, "iops": plan.disk.iops},
        "volumes": {
            v.name: {"sizeGb": v.disk.size_gb, "type": v.disk.type, "slot": v.slot} for v in plan.volumes
        },
    }


def machine_records(name: str, group: Record) -> dict[str, Record]:
    """Splits the record of the group `name` into one for each of its machines."""
    zones = {
        machine_name(name, index): zone for index, zone in enumerate(group["zones"]) if zone != _DISABLED
    }
    own, addresses = group.get("replicas", {}), group.get("privateIps", {})
    return {
        machine: {**group, **own.get(machine, {}), "zone": zone, "privateIp": addresses.get(machine)}
        for machine, zone in zones.items()
    }


def balancer_record(network: NetworkPlan, balancer: BalancerPlan) -> Record:
    return {
        "namePrefix": network.name_prefix,
        "public": balancer.public,
        "subnet": balancer.subnet and balancer.subnet.name,
        "privateIp": balancer.private_ip and str(balancer.private_ip),
    }


def address_holders(groups: Mapping[str, Record], balancers: Mapping[str, Record]) -> dict[str, str]:
    """Maps each fixed or owned address to the machine or load balancer that has it."""
    holders = {
        each["privateIp"]: balancer_holder(name) for name, each in balancers.items() if each.get("privateIp")
    }
    for group in groups.values():
        for kind in ("privateIps", "ownedIps"):
            holders |= {address.lower(): machine for machine, address in group.get(kind, {}).items()}
    return holders


def zone_number(machine: Machine) -> int:
    return machine.zone.number if machine.zone else 0
