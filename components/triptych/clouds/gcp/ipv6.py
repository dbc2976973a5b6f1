"""IPv6. GCP gives each public subnet a /64, and each machine in it a /96 whose first address is the machine's."""

from triptych.clouds.gcp import gcp
from triptych.clouds.gcp.keys import address_name, subnet_id
from triptych.core.expressions import Fact
from triptych.core.graph import Node, Row, key
from triptych.plan.model import GroupPlan, Machine, NetworkPlan
from triptych.plan.network.ipv6 import Ipv6Driver

DUAL_STACK = "IPV4_IPV6"
ICMPV6 = "58"
"""A firewall rule knows this protocol only by its number."""


def ipv6_address(network: NetworkPlan, group: GroupPlan, machine: Machine) -> Node:
    address = key(gcp.compute.Address, f"{address_name(machine.name, group.subnet.name)}--v6")
    return Node(
        address,
        gcp.compute.AddressArgs(
            name=network.physical(address.name),
            region=network.region.name,
            address_type="EXTERNAL",
            ip_version="IPV6",
            ipv6_endpoint_type="VM",
            subnetwork=subnet_id(network, group.subnet),
            labels=group.tags(),
        ),
        outputs={Fact("public_ipv6", machine.name): address.ref("address")},
        row=Row.of_machine(machine.name, address.name),
    )


def ipv6_access(machine: Machine) -> "gcp.compute.InstanceNetworkInterfaceIpv6AccessConfigArgs":
    return gcp.compute.InstanceNetworkInterfaceIpv6AccessConfigArgs(
        external_ipv6=Fact("public_ipv6", machine.name),
        external_ipv6_prefix_length="96",
        network_tier="PREMIUM",
    )


# A network has its route to ::/0 as soon as a subnet has external IPv6.
IPV6 = Ipv6Driver(check_rule=lambda rule: None, nodes=lambda network: iter(()))
