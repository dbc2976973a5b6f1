"""Decides disk types and slots, and refuses what a cloud cannot provision."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from triptych.catalog import MachineType, Region, Zone
from triptych.catalog.disks import most_zones_with_disk, offers_disk
from triptych.core.driver import Cloud
from triptych.core.errors import Refusal
from triptych.core.expressions import digest
from triptych.plan.groups.performance import plan_performance
from triptych.plan.model import Disk, GroupPlan, Volume
from triptych.spec.models import SLOTS, DiskSpec, GroupSpec, VolumeSpec
from triptych.spec.report import KeyPath, Report

DEFAULT_BOOT_GB = 30
_SIZES_GB = {
    "gp3": (1, 65_536),
    "hyperdisk-balanced": (4, 65_536),
    "st1": (125, 16_384),
    "pd-balanced": (10, 65_536),
    "pd-standard": (10, 65_536),
}
_MAX_BOOT_GB: dict[Cloud, int] = {"aws": 16_384, "gcp": 65_536, "azure": 4_095}


@dataclass(frozen=True, kw_only=True)
class VolumeDriver:
    """A cloud's limits on disks."""


def disk_needs(group: GroupSpec) -> dict[str, bool]:
    """What the machine type must accept."""
    disks = group.disks
    return {"hdd": any(disk.type == "hdd" for disk in disks), "tunable": any(map(_is_tuned, disks))}


def plan_boot_disk(spec: DiskSpec, minimum_gb: int, machine: MachineType, region: Region) -> Disk:
    size = spec.size or max(DEFAULT_BOOT_GB, minimum_gb)
    if size < minimum_gb:
        raise Refusal(f"{size}gb is smaller than the image", f"Use at least {minimum_gb}gb.")
    if size > _MAX_BOOT_GB[region.cloud]:
        raise Refusal(
            f"{size}gb is too large to boot from",
            f"Use at most {_MAX_BOOT_GB[region.cloud]}gb, and a volume.",
        )
    if region.cloud == "aws" and spec.type == "hdd":
        raise Refusal("AWS cannot boot from an hdd", "Use `type: ssd`.")
    if region.cloud == "azure" and spec.iops:
        raise Refusal(
            "Azure cannot provision iops on a boot disk", "Put the data on a volume, or use a larger disk."
        )
    return _disk(spec, size, machine, region)


def plan_volumes(
    group: GroupSpec, machine: MachineType, region: Region, path: KeyPath, report: Report
) -> list[Volume]:
    specs = {name: spec for name, spec in sorted(group.volumes.items()) if spec}
    slots = {
        name: int(digest(name), 16) % SLOTS if spec.slot is None else spec.slot
        for name, spec in specs.items()
    }
    volumes: list[Volume] = []
    for name, spec in specs.items():
        with report.at(*path, name):
            if rival := next((volume for volume in volumes if volume.slot == slots[name]), None):
                free = min(set(range(SLOTS + 1)) - set(slots.values()))
                message = f"'{name}' and '{rival.name}' would both take slot {rival.slot}"
                raise Refusal(message, f"Give the newer one `slot: {free}`.")
            volumes.append(Volume(name, slots[name], _disk(spec, spec.size, machine, region)))
    if len(specs) > (most := min(machine.max_volumes, SLOTS)):
        report.add(
            path,
            f"{machine.name} takes at most {most} volumes",
            "Use fewer, or a larger size.",
            [(*path[:-1], "size")],
        )
    return volumes


def check_disk_zones(region: Region, groups: Iterable[GroupPlan], report: Report) -> None:
    """Refuses volumes in more zones than have their type. Which zones those are, only the subscription knows."""
    used: defaultdict[str, set[Zone | None]] = defaultdict(set)
    for group in groups:
        for volume in group.volumes:
            kind = volume.disk.type
            if not (most := most_zones_with_disk(region, kind)):
                continue
            zones = used[kind] | {machine.zone for machine in group.machines}
            if len(zones) <= most:
                used[kind] = zones
                continue
            report.add(
                ("instances", group.name, "volumes", volume.name),
                f"only {most} zones of {region.name} have {kind}, the disk that takes iops and throughput",
                "Keep all such machines in those zones, with `zone` here or under `replicas`."
                f" `az vm list-skus --location {region.name} --resource-type disks` names them.",
            )


def native_type(spec: DiskSpec, machine: MachineType) -> str | None:
    return machine.hdd if spec.type == "hdd" else machine.tunable_ssd if _is_tuned(spec) else machine.ssd


def _is_tuned(spec: DiskSpec) -> bool:
    return spec.type == "ssd" and bool(spec.iops or _throughput(spec))


def _throughput(spec: DiskSpec) -> int | None:
    return spec.throughput if isinstance(spec, VolumeSpec) else None


def _disk(spec: DiskSpec, size: int, machine: MachineType, region: Region) -> Disk:
    cloud, throughput = region.cloud, _throughput(spec)
    native = native_type(spec, machine) or machine.ssd
    smallest, largest = _SIZES_GB.get(native, (1, size))
    if not smallest <= size <= largest:
        raise Refusal(f"{cloud} has no {spec.type} of {size}gb", f"Use {smallest}gb to {largest}gb.")
    if spec.type == "hdd" and (spec.iops or throughput):
        raise Refusal("an hdd has no provisioned iops or throughput", "Remove them, or use `type: ssd`.")
    if not offers_disk(region, native):
        raise Refusal(
            f"{region.name} has no {native}, the disk that takes iops and throughput",
            "Remove iops and throughput, or use another region.",
        )
    return Disk(size, native, *plan_performance(spec.iops, throughput, size, cloud))
