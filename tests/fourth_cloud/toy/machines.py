"""A group's machines, each after its addresses and volumes."""

from toy import toy
from toy.addresses import address_nodes
from toy.volumes import volume_key, volume_nodes
from triptych.core.expressions import Fact
from triptych.core.graph import Node, key
from triptych.core.resource_types import resource_type
from triptych.plan.groups.machines import MachineDriver
from triptych.plan.native_ids import IdFormat

_IMAGE_ID = IdFormat("image on toy", r"[a-z]+/[a-z0-9-]+", "PUBLISHER/NAME")


def _nodes(network, group):
    for machine in group.machines:
        yield from address_nodes(network, group, machine)
        yield from volume_nodes(group, machine)
        yield _machine(network, group, machine)


def _machine(network, group, machine):
    own = key(toy.compute.Machine, machine.name)
    first_boot = resource_type(own.type).first_boot
    return Node(
        own,
        toy.compute.MachineArgs(
            zone=machine.certain_zone.name,
            type=group.type_name(machine),
            image=group.image.reference,
            disk_gb=machine.disk.size_gb,
            volumes=[volume_key(machine, volume).ref() for volume in machine.volumes] or None,
            private_ip=Fact("private_ip", machine.name),
            public_ip=Fact("public_ip", machine.name) if group.public else None,
            nat=group.subnet in network.nat_subnets,
            labels=[network.members_name(None), network.members_name(group.name)],
            login=group.ssh_user,
            ssh_keys=list(group.ssh_keys) or None,
            user_data=machine.boot.document if machine.boot else None,
            tags=group.machine_tags(machine),
        ),
        outputs={Fact("machine", machine.name): own.ref()},
        protect=group.protect_machines,
        # What counts only at the first boot is ignored. A new fingerprint in the tag replaces the machine instead.
        create_only=first_boot,
        delete_first=True,
    )


MACHINES = MachineDriver(
    image_id=_IMAGE_ID,
    output_image_id=_IMAGE_ID,
    check_image=lambda *_: None,
    has_storage_ssd=lambda machine_type: False,
    max_spread_per_zone=1,  # Only zones keep machines apart, so `spread` needs no resource.
    spreads_spot_machines=True,
    nodes=_nodes,
)
