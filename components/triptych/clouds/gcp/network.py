"""A VPC network with regional subnets."""

from collections.abc import Iterator

from triptych.clouds.gcp import gcp
from triptych.clouds.gcp.flow_logs import flow_log_config
from triptych.clouds.gcp.keys import nat_key, network_key, subnet_key
from triptych.core.expressions import Fact
from triptych.core.graph import Node, key
from triptych.plan.model import NetworkPlan, Subnet
from triptych.plan.network.network import NetworkDriver


def network_nodes(network: NetworkPlan) -> Iterator[Node]:
    if network.existing:
        return
    vpc = network_key(network)
    yield Node(
        vpc,
        gcp.compute.NetworkArgs(name=network.physical(network.name), auto_create_subnetworks=False),
        outputs={Fact("network", network.name): vpc.ref()},
    )
    for subnet in network.subnets.values():
        yield _subnet(network, subnet)
    if network.nat_subnets:
        yield from _nat(network)


def _subnet(network: NetworkPlan, subnet: Subnet) -> Node:
    subnetwork = subnet_key(network, subnet)
    return Node(
        subnetwork,
        gcp.compute.SubnetworkArgs(
            name=network.physical(subnetwork.name),
            region=network.region.name,
            network=network_key(network).ref(),
            ip_cidr_range=str(subnet.cidr),
            # Google's APIs are a way out too.
            private_ip_google_access=subnet.access == "public"
            or (subnet.access == "private" and network.nat != "none"),
            log_config=flow_log_config() if network.flow_logs else None,
        ),
        delete_last=True,  # NAT lists it
    )


def _nat(network: NetworkPlan) -> Iterator[Node]:
    """Cloud NAT is regional and survives a zone, so it serves as both `single` and `per-zone`."""
    router = key(gcp.compute.Router, network.name)
    name = network.physical(network.name)
    yield Node(
        router,
        gcp.compute.RouterArgs(name=name, region=network.region.name, network=network_key(network).ref()),
    )
    yield Node(
        nat_key(network),
        gcp.compute.RouterNatArgs(
            name=name,
            region=network.region.name,
            router=router.ref("name"),
            nat_ip_allocate_option="AUTO_ONLY",
            # A fixed 64 ports a machine would drop connections that the other clouds carry.
            enable_dynamic_port_allocation=True,
            enable_endpoint_independent_mapping=False,
            source_subnetwork_ip_ranges_to_nat="LIST_OF_SUBNETWORKS",
            subnetworks=[
                gcp.compute.RouterNatSubnetworkArgs(
                    name=subnet_key(network, subnet).ref(), source_ip_ranges_to_nats=["ALL_IP_RANGES"]
                )
                for subnet in network.nat_subnets
            ],
        ),
    )


NETWORK = NetworkDriver(nodes=network_nodes)
