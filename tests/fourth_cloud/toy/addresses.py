"""A machine's addresses. They are resources of their own, so that user data can name them."""

from toy import toy
from toy.network import subnet_id
from triptych.core.expressions import Fact
from triptych.core.graph import Node, key
from triptych.plan.native_ids import IP_PATTERN, IdFormat
from triptych.plan.network.addresses import AddressDriver


def address_nodes(network, group, machine):
    private = _private_key(machine.name)
    outputs = {Fact("private_ip", machine.name): private.ref("ip")}
    if machine.owned_ip:
        outputs[Fact("public_ip", machine.name)] = machine.owned_ip
    elif group.public:
        public = key(toy.compute.Address, f"{machine.name}-public")
        yield Node(
            public, toy.compute.AddressArgs(), outputs={Fact("public_ip", machine.name): public.ref("ip")}
        )
    yield Node(
        private,
        toy.compute.AddressArgs(
            subnet=subnet_id(network, group.subnet),
            ip=str(machine.private_ip) if machine.private_ip else None,
        ),
        after=[_private_key(holder.name) for holder in group.waits_for(machine)],
        outputs=outputs,
    )


def _private_key(machine_name):
    return key(toy.compute.Address, machine_name)


ADDRESSES = AddressDriver(
    public_ip_id=IdFormat("public address on toy", IP_PATTERN, "203.0.113.7"),
    reserved_in=lambda subnet: 4,
    claimed_before=lambda *_: (),
)
