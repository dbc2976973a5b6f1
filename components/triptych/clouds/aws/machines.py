"""Instances. Each one's interface, addresses and volumes are resources of their own, and outlive it."""

from collections.abc import Iterator

from triptych.catalog import Image, Zone
from triptych.clouds.aws.firewall import security_group_keys
from triptych.clouds.aws.keys import association_key, internet_gateway_key, route_key, slice_key
from triptych.expressions import Fact, Text
from triptych.graph import Key, Node, StatePaths, aws, key
from triptych.plan.model import BUILD_TAG, GroupPlan, Machine, NetworkPlan, Volume, zone_name

_FIRST_BOOT = ("ami", "user_data_base64")

STATE_PATHS = StatePaths(
    machine=aws.ec2.Instance,
    build=f"tags.{BUILD_TAG}",
    type="instance_type",
    boot_gb="root_block_device.volume_size",
    volume=aws.ebs.Volume,
    volume_gb="size",
)


def machine_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    ami = group.image.reference
    if isinstance(group.image, Image) and group.machines:
        lookup = _newest_image(network, group.image)
        ami = lookup.key.ref()
        yield lookup
    for machine in group.machines:
        assert machine.zone, "every AWS region has zones"
        yield from _addresses(network, group, machine, machine.zone)
        yield _instance(network, group, machine, machine.zone, ami)
        for volume in group.volumes:
            yield from _volume(network, group, machine, machine.zone, volume)


def _newest_image(network: NetworkPlan, image: Image) -> Node:
    return Node(
        key(aws.ec2.get_ami, f"{image.name}-{image.arch}".replace(".", "-")),
        aws.ec2.get_ami(
            region=network.region.name,
            most_recent=True,
            owners=[str(image.owner)],
            filters=[aws.ec2.GetAmiFilterArgs(name="name", values=[image.reference])],
        ),
        lookup=True,
    )


def _addresses(network: NetworkPlan, group: GroupPlan, machine: Machine, zone: Zone) -> Iterator[Node]:
    interface = key(aws.ec2.NetworkInterface, machine.name)
    tags = group.tags(Name=network.physical(machine.name))
    yield Node(
        interface,
        aws.ec2.NetworkInterfaceArgs(
            region=network.region.name,
            subnet_id=slice_key(network, group.subnet, zone).ref(),
            security_groups=[security_group.ref() for security_group in security_group_keys(network, group)],
            tags=tags,
        ),
        tells={Fact("private_ip", machine.name): interface.ref("private_ip")},
    )
    if group.public:
        address = key(aws.ec2.Eip, machine.name)
        yield Node(
            address,
            aws.ec2.EipArgs(
                region=network.region.name, domain="vpc", network_interface=interface.ref(), tags=tags
            ),
            after=[internet_gateway_key(network)],
            tells={Fact("public_ip", machine.name): address.ref("public_ip")},
        )


def _instance(network: NetworkPlan, group: GroupPlan, machine: Machine, zone: Zone, ami: Text) -> Node:
    instance = key(aws.ec2.Instance, machine.name)
    name = network.physical(machine.name)
    return Node(
        instance,
        aws.ec2.InstanceArgs(
            region=network.region.name,
            ami=ami,
            instance_type=group.type_name,
            ebs_optimized=True,
            user_data_base64=machine.boot.document if machine.boot else None,
            primary_network_interface=aws.ec2.InstancePrimaryNetworkInterfaceArgs(
                network_interface_id=key(aws.ec2.NetworkInterface, machine.name).ref()
            ),
            metadata_options=aws.ec2.InstanceMetadataOptionsArgs(
                http_endpoint="enabled", http_tokens="required"
            ),
            root_block_device=aws.ec2.InstanceRootBlockDeviceArgs(
                volume_size=group.disk.size_gb,
                volume_type=group.disk.type,
                iops=group.disk.iops,
                encrypted=True,
                delete_on_termination=True,
                tags=group.tags(Name=name),
            ),
            tags=group.machine_tags(Name=name),
        ),
        after=_way_out(network, group, machine, zone),
        tells={Fact("machine", machine.name): instance.ref()},
        protect=group.protect_machines,
        ignore=_FIRST_BOOT,
        ignore_whole=_FIRST_BOOT,
        build=group.name,
        build_tag=f'tags["{BUILD_TAG}"]',
        delete_first=True,
    )


def _way_out(network: NetworkPlan, group: GroupPlan, machine: Machine, zone: Zone) -> list[Key]:
    """User data runs once, so the internet must be in reach before the machine boots."""
    needed = [association_key(network, group.subnet, zone)]
    if group.public or group.subnet in network.nat_subnets:
        needed.append(route_key(network, group.subnet.access, zone))
    return [*needed, key(aws.ec2.Eip, machine.name)] if group.public else needed


def _volume(
    network: NetworkPlan, group: GroupPlan, machine: Machine, zone: Zone, volume: Volume
) -> Iterator[Node]:
    disk = key(aws.ebs.Volume, machine.volume_name(volume))
    yield Node(
        disk,
        aws.ebs.VolumeArgs(
            region=network.region.name,
            availability_zone=zone_name(zone),
            size=volume.disk.size_gb,
            type=volume.disk.type,
            iops=volume.disk.iops,
            throughput=volume.disk.throughput,
            encrypted=True,
            tags=group.tags(Name=network.physical(disk.name)),
        ),
        tells={Fact("volume", disk.name): disk.ref()},
        protect=group.protect_volumes,
    )
    yield Node(
        key(aws.ec2.VolumeAttachment, disk.name),
        aws.ec2.VolumeAttachmentArgs(
            region=network.region.name,
            instance_id=key(aws.ec2.Instance, machine.name).ref(),
            volume_id=disk.ref(),
            device_name=f"/dev/sd{chr(ord('f') + volume.slot)}",
            stop_instance_before_detaching=True,  # pulling a mounted disk would corrupt it
        ),
        delete_first=True,
    )
