"""What is remembered of a deployment: in each component's outputs, and in an export's manifest.

Later releases must read these records.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from triptych.plan.model import GroupPlan, NetworkPlan

Record = Mapping[str, Any]


@dataclass(frozen=True)
class FoundMachine:
    build: str | None
    type: str | None
    boot_gb: float | None


@dataclass(frozen=True)
class Found:
    """What a group's resources themselves say, by name. After a failed update or a refresh, a record is behind."""

    machines: Mapping[str, FoundMachine] = field(default_factory=dict)
    volume_gb: Mapping[str, float] = field(default_factory=dict)


def network_record(network: NetworkPlan) -> Record:
    return {
        "cloud": network.cloud,
        "region": network.region.name,
        "namePrefix": network.name_prefix,
        "cidr": str(network.cidr),
        "subnets": {name: str(subnet.cidr) for name, subnet in network.subnets.items()},
    }


def group_record(network: NetworkPlan, group: GroupPlan) -> Record:
    return {
        "namePrefix": network.name_prefix,
        "build": group.build,
        "rebuild": group.rebuild,
        "type": group.type.name,
        "zones": [machine.zone.number if machine.zone else 0 for machine in group.machines],
        "disk": {"sizeGb": group.disk.size_gb, "type": group.disk.type, "iops": group.disk.iops},
        "protectVolumes": group.protect_volumes,
        "volumes": {
            v.name: {"sizeGb": v.disk.size_gb, "type": v.disk.type, "slot": v.slot} for v in group.volumes
        },
    }
