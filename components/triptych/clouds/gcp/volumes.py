"""A machine's volumes. They are resources of their own, and outlive it."""

from collections.abc import Iterator

from triptych.clouds.gcp import gcp
from triptych.clouds.gcp.keys import disk_key
from triptych.core.expressions import Fact
from triptych.core.graph import Node
from triptych.plan.groups.performance import volume_performance
from triptych.plan.model import GroupPlan, Machine, NetworkPlan, Volume


def volume_nodes(network: NetworkPlan, group: GroupPlan, machine: Machine, volume: Volume) -> Iterator[Node]:
    disk = disk_key(machine, volume)
    iops, throughput = volume_performance("gcp", group, volume)
    yield Node(
        disk,
        gcp.compute.DiskArgs(
            # Boot disks take their machine's name, which ends in a number: the suffix keeps the two apart.
            name=network.physical(f"{disk.name}-disk"),
            zone=machine.certain_zone.name,
            size=volume.disk.size_gb,
            type=volume.disk.type,
            provisioned_iops=iops,
            provisioned_throughput=throughput,
            labels=group.tags(),
        ),
        outputs={
            Fact("volume", disk.name): disk.ref(),
            Fact("device", disk.name): f"/dev/disk/by-id/google-{volume.name}",
        },
        protect=group.protect_volumes,
    )
