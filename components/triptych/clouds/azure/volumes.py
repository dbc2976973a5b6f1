"""A machine's volumes. They are resources of their own, and outlive it.

A Premium SSD v2 takes four changes of performance in 24 hours, of which its creation is one. A further one fails the
update.
"""

from collections.abc import Iterable, Iterator
from math import inf

from triptych.catalog import Region, Zone
from triptych.catalog.data import read_data
from triptych.clouds.azure import azure
from triptych.clouds.azure.devices import device_path
from triptych.clouds.azure.disk_sources import FIXED, SOURCES
from triptych.clouds.azure.keys import disk_key, resource_group
from triptych.core.errors import Refusal
from triptych.core.expressions import Fact
from triptych.core.graph import Node
from triptych.plan.groups.performance import TunableDisk
from triptych.plan.groups.volumes import VolumeDriver
from triptych.plan.model import Disk, GroupPlan, Machine, NetworkPlan, Volume
from triptych.spec.report import Report

PREMIUM_V2 = "PremiumV2_LRS"
_DISK_ARGUMENTS = ("disk_size_gb", "sku.name", "disk_iops_read_write", "disk_m_bps_read_write")


def volume_nodes(network: NetworkPlan, group: GroupPlan, machine: Machine, volume: Volume) -> Iterator[Node]:
    disk, name = disk_key(machine, volume), machine.volume_name(volume)
    native = group.overrides.get(disk.type)
    iops, throughput = TUNABLE.volume_performance(volume.disk, native, _DISK_ARGUMENTS)
    encryption = azure.compute.EncryptionArgs(
        disk_encryption_set_id=group.disk_key, type="EncryptionAtRestWithCustomerKey"
    )
    yield Node(
        disk,
        azure.compute.DiskArgs(
            disk_name=network.physical(f"{disk.name}-disk"),
            resource_group_name=resource_group(network),
            location=network.region.name,
            zones=[machine.zone.name] if machine.zone else None,
            sku=azure.compute.DiskSkuArgs(name=volume.disk.type),
            creation_data=azure.compute.CreationDataArgs(
                create_option="Copy" if volume.snapshot else "Empty", source_resource_id=volume.snapshot
            ),
            disk_size_gb=volume.disk.size_gb,
            disk_iops_read_write=iops,
            disk_m_bps_read_write=throughput,
            encryption=encryption if group.disk_key else None,
            network_access_policy="DenyAll",  # This forbids export by URL.
            public_network_access="Disabled",
            tags=group.tags(),
        ),
        outputs={Fact("volume", name): disk.ref(), Fact("device", name): device_path(machine, volume)},
        protect=group.protect_volumes,
        create_only=FIXED.of(volume),
        replace_on=["zones"],
    )


def _check_region(disk: Disk, region: Region) -> None:
    offer = read_data("azure", "disks").get(disk.type)
    if offer and region.name not in (*offer["some_zones"], *offer["throughout"].split()):
        message = f"{region.name} has no {disk.type}, the disk that takes iops and throughput"
        raise Refusal(message, "Remove iops and throughput, or use another region.")


def _check_zones(region: Region, groups: Iterable[GroupPlan], report: Report) -> None:
    """Refuses Premium SSD v2 in more zones than have it. Only the subscription knows which zones those are."""
    limit = read_data("azure", "disks")[PREMIUM_V2]["some_zones"].get(region.name)
    if not limit:
        return
    used: set[Zone | None] = set()
    for group in groups:
        names = [volume.name for volume in group.volumes if volume.disk.type == PREMIUM_V2]
        zones = used | {machine.zone for machine in group.machines}
        if names and len(zones) <= limit:
            used = zones
            continue
        for name in names:
            report.add(
                ("instances", group.name, "volumes", name),
                f"only {limit} zones of {region.name} have {PREMIUM_V2}, the disk that takes iops and throughput",
                "Keep all such machines in those zones, with `zone` here or under `replicas`."
                f" `az vm list-skus --location {region.name} --resource-type disks` names them.",
            )


TUNABLE = TunableDisk(
    type=PREMIUM_V2,
    free_mibps=125,
    max_mibps=1_200,
    max_iops=80_000,
    max_iops_per_mibps=inf,
    baseline_per_gb=(0, 0),
    tunes_small_disks=True,
)
VOLUMES = VolumeDriver(
    sizes_gb={},
    max_boot_gb=4_095,
    boots_from_hdd=True,
    boot_disk_takes_iops=False,
    tunable=TUNABLE,
    check_disk=_check_region,
    check_zones=_check_zones,
    sources=SOURCES,
)
