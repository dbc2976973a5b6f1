"""Routes through a machine's address, in the table of each subnet that takes them."""

from collections.abc import Iterator

from triptych.clouds.azure import azure
from triptych.clouds.azure.keys import resource_group, table_key
from triptych.core.expressions import Fact
from triptych.core.graph import Node, Row, key
from triptych.plan.model import GroupPlan, NetworkPlan
from triptych.plan.network.routes import RouteDriver


def route_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    for route in group.routes:
        for access in network.accesses_taking(route, group.subnet):
            table = table_key(network, access)
            name = f"{table.name}-{route.label}"
            yield Node(
                key(azure.network.Route, name),
                azure.network.RouteInitArgs(
                    route_name=route.label,
                    resource_group_name=resource_group(network),
                    route_table_name=table.ref("name"),
                    address_prefix=str(route.to),
                    next_hop_type="VirtualAppliance",
                    next_hop_ip_address=Fact("private_ip", route.via),
                ),
                lock=table,
                row=Row.of_route(network.name, name),
            )


# The limit is for one table.
ROUTES = RouteDriver(max_routes=400, nodes=route_nodes, check_edit=lambda *_: None)
