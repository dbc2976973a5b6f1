"""Instances. Each one's addresses and volumes are resources of their own, and outlive it."""

from collections.abc import Iterator

from triptych.catalog import Image
from triptych.clouds.gcp.firewall import network_tag
from triptych.clouds.gcp.network import nat_key, subnet_key
from triptych.expressions import Fact, Text, join
from triptych.graph import Key, Node, StatePaths, gcp, key
from triptych.plan.model import BUILD_TAG, GroupPlan, Machine, NetworkPlan, Volume

_FIRST_BOOT_METADATA = ("ssh-keys", "startup-script", "user-data", "user-data-encoding")

STATE_PATHS = StatePaths(
    machine=gcp.compute.Instance,
    build=f"labels.{BUILD_TAG}",
    type="machine_type",
    boot_gb="boot_disk.initialize_params.size",
    volume=gcp.compute.Disk,
    volume_gb="size",
)


def machine_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    for machine in group.machines:
        assert machine.zone, "every GCP region has zones"
        yield from _addresses(network, group, machine)
        for volume in group.volumes:
            yield _volume(network, group, machine, machine.zone.name, volume)
        yield _instance(network, group, machine, machine.zone.name)


def _addresses(network: NetworkPlan, group: GroupPlan, machine: Machine) -> Iterator[Node]:
    # Named after its subnet, so that a move reserves a new address rather than deleting one that is in use.
    private = key(gcp.compute.Address, f"{machine.name}-in-{group.subnet.name}")
    yield Node(
        private,
        gcp.compute.AddressArgs(
            name=network.physical(private.name),
            region=network.region.name,
            address_type="INTERNAL",
            subnetwork=subnet_key(network, group.subnet).ref(),
            labels=group.tags(),
        ),
        tells={Fact("private_ip", machine.name): private.ref("address")},
    )
    if group.public:
        public = key(gcp.compute.Address, machine.name)
        yield Node(
            public,
            gcp.compute.AddressArgs(
                name=network.physical(public.name),
                region=network.region.name,
                address_type="EXTERNAL",
                labels=group.tags(),
            ),
            tells={Fact("public_ip", machine.name): public.ref("address")},
        )


def _disk_key(machine: Machine, volume: Volume) -> Key:
    return key(gcp.compute.Disk, machine.volume_name(volume))


def _volume(network: NetworkPlan, group: GroupPlan, machine: Machine, zone: str, volume: Volume) -> Node:
    disk = _disk_key(machine, volume)
    return Node(
        disk,
        gcp.compute.DiskArgs(
            # Boot disks take their machine's name, which ends in a number: the suffix keeps the two apart.
            name=network.physical(f"{disk.name}-disk"),
            zone=zone,
            size=volume.disk.size_gb,
            type=volume.disk.type,
            provisioned_iops=volume.disk.iops,
            provisioned_throughput=volume.disk.throughput,
            labels=group.tags(),
        ),
        tells={Fact("volume", disk.name): disk.ref()},
        protect=group.protect_volumes,
    )


def _instance(network: NetworkPlan, group: GroupPlan, machine: Machine, zone: str) -> Node:
    instance = key(gcp.compute.Instance, machine.name)
    shielded = gcp.compute.InstanceShieldedInstanceConfigArgs(
        enable_secure_boot=True, enable_vtpm=True, enable_integrity_monitoring=True
    )
    public = gcp.compute.InstanceNetworkInterfaceAccessConfigArgs(nat_ip=Fact("public_ip", machine.name))
    return Node(
        instance,
        # With no service account here the machine has none, rather than the project's default one.
        gcp.compute.InstanceArgs(
            name=network.physical(machine.name),
            zone=zone,
            machine_type=group.type_name,
            allow_stopping_for_update=True,
            tags=[network_tag(network, None), network_tag(network, group.name)],
            boot_disk=gcp.compute.InstanceBootDiskArgs(
                auto_delete=True,
                # No labels: the provider would replace the machine to change them.
                initialize_params=gcp.compute.InstanceBootDiskInitializeParamsArgs(
                    image=group.image.reference,
                    size=group.disk.size_gb,
                    type=group.disk.type,
                    provisioned_iops=group.disk.iops,
                ),
            ),
            attached_disks=[
                gcp.compute.InstanceAttachedDiskArgs(
                    source=_disk_key(machine, volume).ref(), device_name=volume.name
                )
                for volume in group.volumes
            ]
            or None,
            network_interfaces=[
                gcp.compute.InstanceNetworkInterfaceArgs(
                    subnetwork=subnet_key(network, group.subnet).ref(),
                    network_ip=Fact("private_ip", machine.name),
                    nic_type=group.type.nic,
                    access_configs=[public] if group.public else None,
                )
            ],
            shielded_instance_config=shielded if group.secure_boot else None,
            metadata=_metadata(group, machine),
            labels=group.machine_tags(),
        ),
        after=[nat_key(network)] if group.subnet in network.nat_subnets else [],
        tells={Fact("machine", machine.name): instance.ref()},
        protect=group.protect_machines,
        ignore=[
            "boot_disk.initialize_params.image",
            *(f'metadata["{name}"]' for name in _FIRST_BOOT_METADATA),
        ],
        # The provider itself knows a listed family's images by their names, but cannot know a native one's.
        ignore_whole=["metadata"] if isinstance(group.image, Image) else ["metadata", "boot_disk"],
        build=group.name,
        build_tag=f'labels["{BUILD_TAG}"]',
        delete_first=True,
    )


def _metadata(group: GroupPlan, machine: Machine) -> dict[str, Text]:
    # Only the group's own keys open it: not the project's, and not OS Login, which would turn them off.
    metadata: dict[str, Text] = {"block-project-ssh-keys": "true", "enable-oslogin": "false"}
    if group.ssh_keys:
        metadata["ssh-keys"] = join(
            *(join(group.ssh_user, ":", key) for key in group.ssh_keys), separator="\n"
        )
    if machine.boot and machine.boot.for_cloud_init:
        metadata |= {"user-data": machine.boot.document, "user-data-encoding": "base64"}
    elif machine.boot:
        metadata["startup-script"] = machine.boot.document
    return metadata
