"""Instances, and what keeps them on separate hardware."""

from collections.abc import Iterator

from triptych.catalog import Image
from triptych.clouds.aws import aws
from triptych.clouds.aws.addresses import address_nodes
from triptych.clouds.aws.identity import grant_keys, identity_of
from triptych.clouds.aws.keys import (
    address_key,
    association_key,
    machine_key,
    route_key,
)
from triptych.clouds.aws.volumes import volume_nodes
from triptych.core.expressions import Fact, Text
from triptych.core.graph import Key, Node, key
from triptych.plan.groups.machines import MachineDriver
from triptych.plan.groups.performance import boot_performance
from triptych.plan.model import BUILD_TAG, GroupPlan, Machine, NetworkPlan

_FIRST_BOOT = ("ami", "user_data_base64")


def machine_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    ami = group.image.reference
    if isinstance(group.image, Image) and group.machines:
        lookup = _newest_image(network, group.image)
        ami = lookup.key.ref()
        yield lookup
    if group.spread:
        yield _placement(network, group)
    for machine in group.machines:
        yield from address_nodes(network, group, machine)
        yield _instance(network, group, machine, ami)
        for volume in machine.volumes:
            yield from volume_nodes(network, group, machine, volume)


def _placement_key(group: GroupPlan) -> Key:
    return key(aws.ec2.PlacementGroup, f"{group.name}-spread")


def _placement(network: NetworkPlan, group: GroupPlan) -> Node:
    placement = _placement_key(group)
    return Node(
        placement,
        aws.ec2.PlacementGroupArgs(
            region=network.region.name,
            name=network.physical(placement.name),
            strategy="spread",
            tags=group.tags(),
        ),
    )


def _instance(network: NetworkPlan, group: GroupPlan, machine: Machine, ami: Text) -> Node:
    instance = machine_key(machine.name)
    name = network.physical(machine.name)
    iops, _ = boot_performance("aws", group, machine)
    spot = aws.ec2.InstanceInstanceMarketOptionsArgs(
        market_type="spot",
        spot_options=aws.ec2.InstanceInstanceMarketOptionsSpotOptionsArgs(
            spot_instance_type="persistent", instance_interruption_behavior="stop"
        ),
    )
    # The provider reads this from the interface, and would switch it back on.
    ignored = (*_FIRST_BOOT, "source_dest_check") if group.forwarding else _FIRST_BOOT
    return Node(
        instance,
        aws.ec2.InstanceArgs(
            region=network.region.name,
            ami=ami,
            instance_type=group.type_name(machine),
            iam_instance_profile=identity_of(group),
            placement_group=_placement_key(group).ref("name") if group.spread else None,
            instance_market_options=spot if group.spot else None,
            ebs_optimized=True,
            user_data_base64=machine.boot.document if machine.boot else None,
            primary_network_interface=aws.ec2.InstancePrimaryNetworkInterfaceArgs(
                network_interface_id=address_key(machine.name).ref()
            ),
            metadata_options=aws.ec2.InstanceMetadataOptionsArgs(
                http_endpoint="enabled", http_tokens="required"
            ),
            root_block_device=aws.ec2.InstanceRootBlockDeviceArgs(
                volume_size=machine.disk.size_gb,
                volume_type=machine.disk.type,
                iops=iops,
                encrypted=True,
                delete_on_termination=True,
                tags=group.tags(Name=name),
            ),
            tags=group.machine_tags(machine, Name=name),
        ),
        after=[*_way_out(network, group, machine), *grant_keys(group)],
        outputs={Fact("machine", machine.name): instance.ref()},
        protect=group.protect_machines,
        ignore=ignored,
        ignore_whole=ignored,
        build=group.name,
        build_tag=f'tags["{BUILD_TAG}"]',
        delete_first=True,
    )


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


def _way_out(network: NetworkPlan, group: GroupPlan, machine: Machine) -> list[Key]:
    """User data runs once, so the internet must be in reach before the machine boots."""
    zone = machine.certain_zone
    needed = [] if network.existing else [association_key(network, group.subnet, zone)]
    if needed and (group.public or group.subnet in network.nat_subnets):
        needed.append(route_key(network, group.subnet.access, zone))
    if group.public:
        needed.append(key(aws.ec2.EipAssociation if machine.owned_ip else aws.ec2.Eip, machine.name))
    return needed


MACHINES = MachineDriver(nodes=machine_nodes)
