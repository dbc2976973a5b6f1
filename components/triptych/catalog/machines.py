"""Native machine types, expanded from each cloud's families and shapes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from triptych.catalog.clouds import Arch, Cloud, read_data

_AWS_SIZES = {1: "medium", 2: "large", 4: "xlarge"}


@dataclass(frozen=True)
class MachineType:
    """A native type. The disk fields hold native disk types, or None where it takes no such disk."""

    name: str
    vcpus: int
    memory_gib: float
    arch: Arch
    burstable: bool
    ssd: str
    hdd: str | None
    tunable_ssd: str | None  # takes provisioned IOPS and throughput
    nic: str | None  # set where the cloud's default won't do
    secure_boot: bool  # Shielded VM or Trusted Launch works
    max_volumes: int  # besides the boot disk
    series: str
    disk_controller: str | None = None  # Azure: SCSI or NVMe
    retires: str | None = None  # the announced date


def list_types(cloud: Cloud) -> tuple[MachineType, ...]:
    return tuple(_types(cloud).values())


def find_type(cloud: Cloud, name: str) -> MachineType | None:
    """The native type of that name, in any case."""
    return _types(cloud).get(name.casefold())


def resize_obstacle(cloud: Cloud, old: MachineType, new: MachineType) -> str | None:
    """Why a machine can't change from `old` to `new` in place, as a clause; None if it can."""
    if old.arch != new.arch:
        return f"{old.name} is {old.arch} and {new.name} is {new.arch}"
    if old.ssd != new.ssd:
        return f"{old.name} has {old.ssd} disks and {new.name} needs {new.ssd}"
    if old.nic != new.nic:
        return f"only {(old if old.nic else new).name} has a {old.nic or new.nic} network interface"
    if old.disk_controller != new.disk_controller:
        return f"{old.name} attaches disks by {old.disk_controller} and {new.name} by {new.disk_controller}"
    # GCP switches Shielded VM while the machine is stopped for the resize; Azure needs a separate step.
    if cloud == "azure" and old.secure_boot != new.secure_boot:
        return f"only {(old if old.secure_boot else new).name} supports Trusted Launch"
    return None


@cache
def _types(cloud: Cloud) -> dict[str, MachineType]:
    data = read_data(cloud, "types")
    return {
        machine.name.casefold(): machine
        for series, traits in data["series"].items()
        for machine in _expand(series, data["defaults"] | traits)
    }


def _expand(series: str, traits: dict[str, Any]) -> Iterator[MachineType]:
    most_volumes = traits["max_volumes"]
    for pattern, shape in traits["shapes"].items():
        for vcpus in shape["vcpus"]:
            yield MachineType(
                name=pattern.format(vcpus=vcpus, size=_AWS_SIZES.get(vcpus, f"{vcpus // 4}xlarge")),
                vcpus=vcpus,
                memory_gib=shape.get("but", {}).get(str(vcpus), round(vcpus * shape["gib_each"], 2)),
                arch=traits["arch"],
                burstable=traits.get("burstable", False),
                ssd=traits["ssd"],
                hdd=traits.get("hdd"),
                tunable_ssd=traits.get("tunable_ssd"),
                nic=traits.get("nic"),
                secure_boot=traits["secure_boot"],
                max_volumes=min(most_volumes, vcpus * traits.get("volumes_per_vcpu", most_volumes)),
                series=series,
                disk_controller=traits.get("disk_controller"),
                retires=traits.get("retires"),
            )
