"""A machine's volumes. They are resources of their own, and outlive it."""

from collections.abc import Iterator

from triptych.clouds.aws import aws
from triptych.clouds.aws.keys import disk_key, machine_key
from triptych.core.expressions import Fact, Without, join
from triptych.core.graph import Node, key
from triptych.plan.groups.performance import volume_performance
from triptych.plan.model import GroupPlan, Machine, NetworkPlan, Volume, zone_name

_DEVICES = "/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_"


def volume_nodes(network: NetworkPlan, group: GroupPlan, machine: Machine, volume: Volume) -> Iterator[Node]:
    disk = disk_key(machine, volume)
    iops, throughput = volume_performance("aws", group, volume)
    yield Node(
        disk,
        aws.ebs.VolumeArgs(
            region=network.region.name,
            availability_zone=zone_name(machine.certain_zone),
            size=volume.disk.size_gb,
            type=volume.disk.type,
            iops=iops,
            throughput=throughput,
            encrypted=True,
            tags=group.tags(Name=network.physical(disk.name)),
        ),
        outputs={
            Fact("volume", disk.name): disk.ref(),
            Fact("device", disk.name): join(_DEVICES, Without(disk.ref(), "-")),
        },
        protect=group.protect_volumes,
    )
    yield Node(
        key(aws.ec2.VolumeAttachment, disk.name),
        aws.ec2.VolumeAttachmentArgs(
            region=network.region.name,
            instance_id=machine_key(machine.name).ref(),
            volume_id=disk.ref(),
            device_name=f"/dev/sd{chr(ord('f') + volume.slot)}",
            stop_instance_before_detaching=True,  # pulling a mounted disk would corrupt it
        ),
        delete_first=True,
    )
