"""Decides the IOPS and throughput of gp3, Hyperdisk Balanced and Premium SSD v2.

Every provider keeps a disk's values when their arguments are absent, and GCP takes both or neither. So what the
description leaves out is stated too, as the cloud's baseline.
"""

from dataclasses import astuple, replace
from math import ceil
from typing import Any, NamedTuple

from triptych.core.driver import Cloud
from triptych.core.errors import Refusal
from triptych.core.graph import Args
from triptych.plan.model import Disk, GroupPlan, Machine, NativeImage, Volume
from triptych.plan.native import PARTS


class _Limits(NamedTuple):
    type: str
    free_mibps: int
    most_mibps: int
    most_iops: int


_LIMITS: dict[Cloud, _Limits] = {
    "aws": _Limits("gp3", 125, 2_000, 80_000),
    "gcp": _Limits("hyperdisk-balanced", 140, 2_400, 160_000),
    "azure": _Limits("PremiumV2_LRS", 125, 1_200, 80_000),
}
FREE_IOPS = 3_000
_IOPS_PER_GB = 500
_LEAST_ADJUSTABLE_GB = FREE_IOPS // _IOPS_PER_GB
_IOPS_PER_MIBPS = 4
_MOST_HYPERDISK_IOPS_PER_MIBPS = 256
# The arguments by which `native` can set a disk's size, type, IOPS and throughput.
_NATIVE_VOLUME: dict[Cloud, str] = {
    "aws": "size type iops throughput",
    "gcp": "size type provisioned_iops provisioned_throughput",
    "azure": "disk_size_gb sku.name disk_iops_read_write disk_m_bps_read_write",
}
_NATIVE_BOOT_DISK: dict[Cloud, tuple[str, str]] = {
    "aws": ("root_block_device", "volume_size volume_type iops throughput"),
    "gcp": ("boot_disk.initialize_params", _NATIVE_VOLUME["gcp"]),
}


def plan_performance(
    iops: int | None, throughput: int | None, size: int, cloud: Cloud
) -> tuple[int | None, int | None]:
    """At least what is asked: each is raised to the cloud's floor, and to what the other needs."""
    limits = _LIMITS[cloud]
    if cloud == "gcp" and (iops or throughput) and size < _LEAST_ADJUSTABLE_GB:
        raise Refusal(
            f"a Hyperdisk of {size}gb has fixed performance", f"Use at least {_LEAST_ADJUSTABLE_GB}gb."
        )
    most_iops = max(FREE_IOPS, min(limits.most_iops, size * _IOPS_PER_GB))
    _check_at_most("iops", iops, most_iops, size)
    _check_at_most("throughput", throughput, min(limits.most_mibps, most_iops // _IOPS_PER_MIBPS), size)
    if iops or (throughput or 0) * _IOPS_PER_MIBPS > FREE_IOPS:
        iops = max(iops or 0, FREE_IOPS, (throughput or 0) * _IOPS_PER_MIBPS)
    # A Hyperdisk's baseline follows its size, and can be more than these iops allow.
    if iops and not throughput and _baseline(cloud, size)[1] > iops // _IOPS_PER_MIBPS:
        throughput = iops // _IOPS_PER_MIBPS
    return iops, throughput and max(throughput, _least_mibps(cloud, iops))


def with_baseline(cloud: Cloud, disk: Disk) -> Disk:
    """The disk, with the baseline in place of what it leaves out. Other types of disk come back as they are."""
    if disk.type != _LIMITS[cloud].type:
        return disk
    usual_iops, usual_mibps = _baseline(cloud, disk.size_gb)
    if disk.size_gb < _LEAST_ADJUSTABLE_GB:  # Its IOPS are fixed, and on GCP its throughput too.
        return disk if cloud == "gcp" else replace(disk, throughput=disk.throughput or usual_mibps)
    iops = disk.iops or max(usual_iops, (disk.throughput or 0) * _IOPS_PER_MIBPS)
    usual_mibps = max(min(usual_mibps, iops // _IOPS_PER_MIBPS), _least_mibps(cloud, iops))
    return replace(disk, iops=iops, throughput=disk.throughput or usual_mibps)


def volume_performance(cloud: Cloud, group: GroupPlan, volume: Volume) -> tuple[int | None, int | None]:
    """The IOPS and throughput to send for a volume."""
    native = _native_arguments(cloud, group, "volume")
    overridden = _overridden(volume.disk, native, _NATIVE_VOLUME[cloud])
    disk = with_baseline(cloud, overridden) if overridden else volume.disk
    return disk.iops, disk.throughput


def boot_performance(cloud: Cloud, group: GroupPlan, machine: Machine) -> tuple[int | None, int | None]:
    """The IOPS and throughput to send for a boot disk on AWS or GCP."""
    block, arguments = _NATIVE_BOOT_DISK[cloud]
    native = _argument(_native_arguments(cloud, group, "instance"), block)
    disk = _overridden(machine.disk, native, arguments)
    if not disk:
        return machine.disk.iops, None
    # On GCP they count only at creation, so there is no value to take back. An AMI can set a baseline of its own.
    is_left_to_cloud = cloud == "gcp" or isinstance(group.image, NativeImage)
    if is_left_to_cloud and not (disk.iops or disk.throughput):
        return None, None
    disk = with_baseline(cloud, disk)
    return disk.iops, disk.throughput


def free_performance(cloud: Cloud, disk_type: str) -> str | None:
    """The fields that ask for this type of disk at no extra charge, if it is one that they choose."""
    limits = _LIMITS[cloud]
    return f"iops: {FREE_IOPS}, throughput: {limits.free_mibps}" if disk_type == limits.type else None


def _baseline(cloud: Cloud, size: int) -> tuple[int, int]:
    """What the cloud gives a new disk that asks for nothing.

    GCP's formulas are from "About Hyperdisk Balanced". It does not say how half a MiB/s is rounded, and rounding
    up can slow no deployed disk.
    """
    limits = _LIMITS[cloud]
    if cloud != "gcp" or size <= _LEAST_ADJUSTABLE_GB:
        return FREE_IOPS, limits.free_mibps
    iops, mibps = FREE_IOPS + 6 * size, limits.free_mibps + ceil(1.5 * size)
    return min(iops, limits.most_iops), min(mibps, limits.most_mibps)


def _least_mibps(cloud: Cloud, iops: int | None) -> int:
    for_iops = ceil(iops / _MOST_HYPERDISK_IOPS_PER_MIBPS) if cloud == "gcp" and iops else 0
    return max(_LIMITS[cloud].free_mibps, for_iops)


def _check_at_most(what: str, value: int | None, most: int, size: int) -> None:
    if value and value > most:
        remedy = f"Use at most {most}. Up to the cloud's limit, a larger disk takes more."
        raise Refusal(f"{what} of {value} cannot be provisioned on a disk of {size}gb", remedy)


def _native_arguments(cloud: Cloud, group: GroupPlan, part: str) -> Args | None:
    override = group.overrides.get(f"{cloud}.{PARTS['group'][cloud][part]}")
    return override.args if override else None


def _overridden(disk: Disk, native: object, arguments: str) -> Disk | None:
    """The disk as `native` leaves it, or None if that waits on an Output."""
    given = [_argument(native, path) for path in arguments.split()]
    if not all(isinstance(value, int | str | None) for value in given):
        return None
    return Disk(*(theirs or ours for theirs, ours in zip(given, astuple(disk), strict=True)))


def _argument(native: Any, path: str) -> Any:
    for name in path.split("."):
        if isinstance(native, Args):
            native = native.fields.get(name)
    return native
