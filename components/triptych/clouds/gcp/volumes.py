"""A machine's volumes. They are resources of their own, and outlive it.

A Hyperdisk takes one change of performance and two of size in four hours, and a further one fails the update. Growing
it raises its baseline, which counts as a change of performance unless both `iops` and `throughput` are set.
"""

from collections.abc import Iterator

from triptych.catalog import Region
from triptych.clouds.gcp import gcp
from triptych.clouds.gcp.disk_sources import FIXED, SOURCES
from triptych.clouds.gcp.keys import disk_key
from triptych.core.errors import Refusal
from triptych.core.expressions import Fact
from triptych.core.graph import Node
from triptych.plan.groups.performance import MIN_TUNABLE_GB, TunableDisk
from triptych.plan.groups.volumes import VolumeDriver
from triptych.plan.model import Disk, GroupPlan, Machine, NetworkPlan, Volume

DISK_ARGUMENTS = ("size", "type", "provisioned_iops", "provisioned_throughput")


def volume_nodes(network: NetworkPlan, group: GroupPlan, machine: Machine, volume: Volume) -> Iterator[Node]:
    disk, name = disk_key(machine, volume), machine.volume_name(volume)
    native = group.overrides.get(disk.type)
    iops, throughput = TUNABLE.volume_performance(volume.disk, native, DISK_ARGUMENTS)
    encryption = gcp.compute.DiskDiskEncryptionKeyArgs(kms_key_self_link=group.disk_key)
    yield Node(
        disk,
        gcp.compute.DiskArgs(
            # Boot disks take their machine's name, which ends in a number: the suffix keeps the two apart.
            name=network.physical(f"{disk.name}-disk"),
            zone=machine.certain_zone.name,
            snapshot=volume.snapshot,
            size=volume.disk.size_gb,
            type=volume.disk.type,
            provisioned_iops=iops,
            provisioned_throughput=throughput,
            disk_encryption_key=encryption if group.disk_key else None,
            labels=group.tags(),
        ),
        outputs={
            Fact("volume", name): disk.ref(),
            Fact("device", name): f"/dev/disk/by-id/google-{volume.name}",
        },
        protect=group.protect_volumes,
        create_only=FIXED.of(volume),
    )


def _check_disk(disk: Disk, region: Region) -> None:
    if (disk.iops or disk.throughput) and disk.size_gb < MIN_TUNABLE_GB:
        message = f"a Hyperdisk of {disk.size_gb}gb has fixed performance"
        raise Refusal(message, f"Use at least {MIN_TUNABLE_GB}gb.")


TUNABLE = TunableDisk(
    type="hyperdisk-balanced",
    free_mibps=140,
    max_mibps=2_400,
    max_iops=160_000,
    max_iops_per_mibps=256,
    baseline_per_gb=(6, 1.5),  # "About Hyperdisk Balanced" gives these, but not how they are rounded.
    tunes_small_disks=False,
)
VOLUMES = VolumeDriver(
    sizes_gb={"hyperdisk-balanced": (4, 65_536), "pd-balanced": (10, 65_536), "pd-standard": (10, 65_536)},
    max_boot_gb=65_536,
    boots_from_hdd=True,
    boot_disk_takes_iops=True,
    tunable=TUNABLE,
    check_disk=_check_disk,
    check_zones=lambda region, groups, report: None,
    sources=SOURCES,
)
