"""Routes through a machine's address. Tags say which machines take them."""

from collections.abc import Iterator
from typing import get_args

from triptych.clouds.gcp import gcp
from triptych.clouds.gcp.keys import access_tag, machine_key
from triptych.core.expressions import Fact
from triptych.core.graph import Node, Row, key
from triptych.plan.model import GroupPlan, NetworkPlan
from triptych.plan.network.routes import RouteDriver
from triptych.spec.models import Access

_DEFAULT_ROUTE_PRIORITY = 900  # This comes before the network's own route to the internet.


def route_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    for route in group.routes:
        name = f"{network.name}-{route.label}"
        # Kinds of subnet that the network lacks are tagged too, or adding one would replace the route.
        accesses = [access for access in get_args(Access) if route.applies_to(access, group.subnet.access)]
        yield Node(
            key(gcp.compute.Route, name),
            gcp.compute.RouteArgs(
                name=network.physical(name),
                network=network.id,
                dest_range=str(route.to),
                next_hop_ip=Fact("private_ip", route.via),
                priority=_DEFAULT_ROUTE_PRIORITY if route.is_default else None,
                tags=[access_tag(network, access) for access in accesses],
            ),
            after=[machine_key(route.via)],
            delete_first=True,
            row=Row.of_route(network.name, name),
        )


# The limit is a project's default quota.
ROUTES = RouteDriver(max_routes=250, nodes=route_nodes, check_edit=lambda *_: None)
