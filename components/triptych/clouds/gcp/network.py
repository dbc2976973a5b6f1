"""A VPC network with regional subnets."""

from collections.abc import Iterator

from triptych.clouds.gcp import gcp
from triptych.clouds.gcp.ipv6 import DUAL_STACK
from triptych.clouds.gcp.isolation import isolation_nodes
from triptych.clouds.gcp.keys import nat_key, network_key, subnet_id, subnet_key
from triptych.core.expressions import Fact
from triptych.core.graph import Node, Row, key
from triptych.plan.model import NetworkPlan, Subnet
from triptych.plan.native_ids import IdFormat
from triptych.plan.network.network import NetworkDriver

_PROJECT = r"(https://\S+/)?projects/[a-z0-9.:-]+"
_NAME = r"[a-z][a-z0-9-]*"
_NAT_ADDRESS = Fact("nat_address", "regional")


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
    yield from isolation_nodes(network)


def _subnet(network: NetworkPlan, subnet: Subnet) -> Node:
    subnetwork = subnet_key(network, subnet)
    has_egress = subnet.access == "public" or (subnet.access == "private" and network.nat != "none")
    flow_logs = gcp.compute.SubnetworkLogConfigArgs(  # They go to Cloud Logging.
        aggregation_interval="INTERVAL_10_MIN", flow_sampling=1.0, metadata="INCLUDE_ALL_METADATA"
    )
    return Node(
        subnetwork,
        gcp.compute.SubnetworkArgs(
            name=network.physical(subnetwork.name),
            region=network.region.name,
            network=network_key(network).ref(),
            ip_cidr_range=str(subnet.cidr),
            private_ip_google_access=has_egress,  # Google's APIs count as egress too.
            stack_type=DUAL_STACK if network.has_ipv6(subnet) else None,
            ipv6_access_type="EXTERNAL" if network.has_ipv6(subnet) else None,
            log_config=flow_logs if network.flow_logs else None,
        ),
        delete_last=True,  # The NAT lists it.
        row=Row("subnets", subnet.name, network.name),
    )


def _nat(network: NetworkPlan) -> Iterator[Node]:
    """Makes a Cloud NAT. It is regional and survives a zone, so it serves as both `single` and `per-zone`."""
    router = key(gcp.compute.Router, network.name)
    name = network.physical(network.name)
    yield Node(
        router,
        gcp.compute.RouterArgs(name=name, region=network.region.name, network=network_key(network).ref()),
    )
    # One fixed address has the ports for about 2,000 machines.
    addresses = [_nat_address(network)] if network.fixed_nat_address else []
    yield from addresses
    yield Node(
        nat_key(network),
        gcp.compute.RouterNatArgs(
            name=name,
            region=network.region.name,
            router=router.ref("name"),
            nat_ip_allocate_option="MANUAL_ONLY" if addresses else "AUTO_ONLY",
            # Left unset, the provider would send the earlier address again.
            nat_ips=[address.key.ref("self_link") for address in addresses],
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


def _nat_address(network: NetworkPlan) -> Node:
    address = key(gcp.compute.Address, f"{network.name}-nat")
    return Node(
        address,
        gcp.compute.AddressArgs(
            name=network.physical(address.name),
            region=network.region.name,
            address_type="EXTERNAL",
            labels=network.tags(),
        ),
        outputs={_NAT_ADDRESS: address.ref("address")},
        delete_last=True,  # The NAT lists it.
    )


NETWORK = NetworkDriver(
    shortest_prefix=8,
    longest_prefix=29,
    max_machines=None,
    subnets_are_zonal=False,
    subnets_refer_to_nat=False,
    avoided_words=("sg",),  # The word is legal here, but a stack has the same names as on AWS.
    network_id=IdFormat(
        "network on gcp", rf"({_PROJECT}/global/networks/)?{_NAME}", "projects/PROJECT/global/networks/NAME"
    ),
    subnet_id=IdFormat(
        "subnet on gcp",
        rf"({_PROJECT}/regions/{_NAME}/subnetworks/)?{_NAME}",
        "projects/PROJECT/regions/REGION/subnetworks/NAME",
    ),
    watcher_id=None,
    check=lambda *_: None,
    nodes=network_nodes,
    subnet_ids=lambda network, subnet: [subnet_id(network, subnet)],
    nat_addresses=lambda network: [_NAT_ADDRESS] if network.fixed_nat_address else None,
)
