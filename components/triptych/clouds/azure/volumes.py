"""A machine's volumes. They are resources of their own, and outlive it."""

from collections.abc import Iterator

from triptych.clouds.azure import azure
from triptych.clouds.azure.keys import disk_key, resource_group
from triptych.core.expressions import Fact
from triptych.core.graph import Node
from triptych.plan.groups.performance import volume_performance
from triptych.plan.model import GroupPlan, Machine, NetworkPlan, Volume


def volume_nodes(network: NetworkPlan, group: GroupPlan, machine: Machine, volume: Volume) -> Iterator[Node]:
    disk = disk_key(machine, volume)
    by_lun = "data/by-lun/" if machine.type.disk_controller == "NVMe" else "scsi1/lun"
    device = f"/dev/disk/azure/{by_lun}{volume.slot}"
    iops, throughput = volume_performance("azure", group, volume)
    yield Node(
        disk,
        azure.compute.DiskArgs(
            disk_name=network.physical(f"{disk.name}-disk"),
            resource_group_name=resource_group(network),
            location=network.region.name,
            zones=[machine.zone.name] if machine.zone else None,
            sku=azure.compute.DiskSkuArgs(name=volume.disk.type),
            creation_data=azure.compute.CreationDataArgs(create_option="Empty"),
            disk_size_gb=volume.disk.size_gb,
            disk_iops_read_write=iops,
            disk_m_bps_read_write=throughput,
            network_access_policy="DenyAll",  # no export by URL
            public_network_access="Disabled",
            tags=group.tags(),
        ),
        outputs={Fact("volume", disk.name): disk.ref(), Fact("device", disk.name): device},
        protect=group.protect_volumes,
        replace_on=["zones"],
    )
