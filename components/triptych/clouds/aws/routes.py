"""Routes through a machine's interface, in the table of each subnet that takes them."""

from collections.abc import Callable, Iterator
from ipaddress import IPv4Network

from triptych.clouds.aws import aws
from triptych.clouds.aws.keys import address_key, machine_key, route_key, table_key
from triptych.core.graph import Key, Node, key
from triptych.plan.model import GroupPlan, NetworkPlan, WayOut, route_label
from triptych.plan.network.firewall import ANYWHERE
from triptych.plan.network.routes import RouteDriver


def route_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    for route in group.routes:
        accesses = network.accesses_taking(route, group.subnet)
        for table in sorted(
            {table_key(network, each, zone) for each in accesses for zone in network.region.zones}
        ):
            yield Node(
                _machine_route_key(table, route.to),
                aws.ec2.RouteArgs(
                    region=network.region.name,
                    route_table_id=table.ref(),
                    destination_cidr_block=str(route.to),
                    network_interface_id=address_key(route.via).ref(),
                ),
                # AWS takes a route through an interface that has no machine, and then drops its packets.
                after=[machine_key(route.via)],
            )


def deployed_way_out(network: NetworkPlan, is_deployed: Callable[[Key], bool]) -> WayOut | None:
    """What holds the default route of the private tables. None on the other clouds, which have no such routes."""
    for zone in network.region.zones:
        if is_deployed(route_key(network, "private", zone)):
            return "nat"
        if is_deployed(_machine_route_key(table_key(network, "private", zone), IPv4Network(ANYWHERE))):
            return "machine"
    return None


def _machine_route_key(table: Key, to: IPv4Network) -> Key:
    return key(aws.ec2.Route, f"{table.name}-{route_label(to)}")


ROUTES = RouteDriver(nodes=route_nodes)
