"""A resource group, and in it a virtual network with regional subnets."""

from collections.abc import Iterator
from ipaddress import IPv4Network

from triptych.catalog.data import read_data
from triptych.clouds.azure import azure, ipv6
from triptych.clouds.azure.firewall import members_node
from triptych.clouds.azure.flow_logs import flow_log_nodes
from triptych.clouds.azure.keys import (
    id_format,
    nat_key,
    network_key,
    resource_group,
    subnet_id,
    subnet_key,
    table_key,
)
from triptych.core.expressions import Fact, Tags
from triptych.core.graph import Node, Row, key
from triptych.plan.model import NetworkPlan
from triptych.plan.network.network import NetworkDriver
from triptych.spec.report import Report

_NAT_ADDRESS = Fact("nat_address", "regional")


def network_nodes(network: NetworkPlan) -> Iterator[Node]:
    yield Node(
        resource_group(network).key,
        azure.resources.ResourceGroupArgs(
            resource_group_name=network.physical(network.name),
            location=network.region.name,
            tags=network.tags(),
        ),
    )
    if network.existing:
        yield members_node(network, None, network.tags())
        return
    assert network.cidr
    ranges = [network.cidr, ipv6.network_range(network.cidr)] if network.ipv6 else [network.cidr]
    yield Node(
        network_key(network),
        # With `subnets` or `virtual_network_peerings` here, even an empty list, an update would delete those that
        # are resources of their own. Without, azure-native reads them and sends them back.
        azure.network.VirtualNetworkInitArgs(
            virtual_network_name=network.physical(network.name),
            resource_group_name=resource_group(network),
            location=network.region.name,
            address_space=azure.network.AddressSpaceArgs(address_prefixes=list(map(str, ranges))),
            tags=network.tags(),
        ),
        outputs={Fact("network", network.name): network_key(network).ref()},
    )
    yield members_node(network, None, network.tags())
    if network.routes:
        yield from _route_tables(network)
    yield from _subnets(network)
    if network.nat_subnets:
        yield from _nat(network)
    if network.flow_logs:
        yield from flow_log_nodes(network)


def public_ip_args(
    network: NetworkPlan, name: str, sku: str, tags: Tags, *, zonal: bool, is_ipv6: bool = False
) -> object:
    zones = [zone.name for zone in network.region.zones]
    return azure.network.PublicIPAddressInitArgs(
        public_ip_address_name=network.physical(name),
        resource_group_name=resource_group(network),
        location=network.region.name,
        sku=azure.network.PublicIPAddressSkuArgs(name=sku),
        public_ip_allocation_method="Static",
        public_ip_address_version="IPv6" if is_ipv6 else None,
        zones=zones if zonal and zones else None,
        tags=tags,
    )


def _route_tables(network: NetworkPlan) -> Iterator[Node]:
    for table in sorted({table_key(network, subnet.access) for subnet in network.subnets.values()}):
        yield Node(
            table,
            # The routes are not inline: they name machines, which need the subnets, which name this table.
            azure.network.RouteTableInitArgs(
                route_table_name=network.physical(table.name),
                resource_group_name=resource_group(network),
                location=network.region.name,
                tags=network.tags(),
            ),
            row=Row.of_member("route-tables", network.name, table.name),
        )


def _subnets(network: NetworkPlan) -> Iterator[Node]:
    for subnet in sorted(network.subnets.values(), key=lambda subnet: subnet.access == "private"):
        if subnet.access == "private" and network.nat == "undecided":
            return  # A subnet names its own gateway, so these wait for the decision.
        nat = azure.network.SubResourceArgs(id=nat_key(network).ref())
        table = azure.network.RouteTableArgs(id=table_key(network, subnet.access).ref())
        assert subnet.cidr
        both = [str(subnet.cidr), str(ipv6.subnet_range(subnet.cidr))] if network.has_ipv6(subnet) else None
        yield Node(
            subnet_key(network, subnet),
            azure.network.SubnetInitArgs(
                subnet_name=subnet.name,
                resource_group_name=resource_group(network),
                virtual_network_name=network_key(network).ref("name"),
                address_prefix=None if both else str(subnet.cidr),
                address_prefixes=both,
                default_outbound_access=False,  # Left unset, it depends on the API version.
                nat_gateway=nat if subnet in network.nat_subnets else None,
                route_table=table if network.routes else None,
            ),
            lock=network_key(network),
            delete_last=True,
            row=Row("subnets", subnet.name, network.name),
        )


def service_subnet(network: NetworkPlan, name: str, cidr: IPv4Network) -> Node:
    """Makes the subnet that one of Azure's services finds by its name. A route table would break the service."""
    return Node(
        key(azure.network.Subnet, f"{network.name}-{name}"),
        azure.network.SubnetInitArgs(
            subnet_name=name,
            resource_group_name=resource_group(network),
            virtual_network_name=network_key(network).ref("name"),
            address_prefix=str(cidr),
        ),
        lock=network_key(network),
    )


def _nat(network: NetworkPlan) -> Iterator[Node]:
    """Makes one gateway, as a subnet takes no more. For `per-zone` it is a StandardV2, which spans the zones."""
    gateway, per_zone = nat_key(network), network.nat == "per-zone"
    sku = "StandardV2" if per_zone else "Standard"
    address = key(azure.network.PublicIPAddress, gateway.name)
    yield Node(
        address,
        public_ip_args(network, gateway.name, sku, network.tags(), zonal=per_zone),
        outputs={_NAT_ADDRESS: address.ref("ip_address")},
    )
    yield Node(
        gateway,
        azure.network.NatGatewayInitArgs(
            nat_gateway_name=network.physical(gateway.name),
            resource_group_name=resource_group(network),
            location=network.region.name,
            sku=azure.network.NatGatewaySkuArgs(name=sku),
            public_ip_addresses=[azure.network.SubResourceArgs(id=address.ref())],
            tags=network.tags(),
        ),
    )


def _check(network: NetworkPlan, report: Report) -> None:
    region = network.region
    needs_standard_v2 = network.nat == "per-zone" and network.nat_subnets and region.zones
    if needs_standard_v2 and region.name in read_data("azure", "nat")["without_standard_v2"].split():
        message = f"{region.name} has no NAT gateway that spans its zones"
        report.add(("network", "nat"), message, "Use `nat: single`, or another region.")


NETWORK = NetworkDriver(
    shortest_prefix=8,
    longest_prefix=29,
    # Every interface is in one application security group, which holds this many:
    # learn.microsoft.com/azure/azure-resource-manager/management/azure-subscription-service-limits.
    max_machines=4_000,
    subnets_are_zonal=False,
    subnets_refer_to_nat=True,
    avoided_words=("sg",),  # The word is legal here, but a stack has the same names as on AWS.
    network_id=id_format("network", "Microsoft.Network/virtualNetworks"),
    subnet_id=id_format("subnet", "Microsoft.Network/virtualNetworks", "subnets"),
    watcher_id=id_format("network watcher", "Microsoft.Network/networkWatchers"),
    check=_check,
    nodes=network_nodes,
    subnet_ids=lambda network, subnet: [subnet_id(network, subnet)],
    nat_addresses=lambda _: [_NAT_ADDRESS],
)
