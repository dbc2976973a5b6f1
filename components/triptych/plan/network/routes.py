"""Routes that lead through a machine.

A route's range may hold the network, whose own addresses stay local. With `nat: none`, 0.0.0.0/0 through a public
machine is the way out for private subnets alone. Their machines do not wait for that one to boot.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from triptych.core.driver import get_driver
from triptych.core.errors import Refusal, suggest
from triptych.core.graph import Key, Node
from triptych.plan.model import GroupPlan, NetworkPlan, Route
from triptych.plan.names import group_of, machine_name
from triptych.spec.models import Spec
from triptych.spec.report import Report
from triptych.spec.values import show

_PATH = ("network", "routes")


class RouteDriver(NamedTuple):
    """A cloud's limits on routes, and its resources for them."""

    max_routes: int
    nodes: Callable[[NetworkPlan, GroupPlan], Iterator[Node]]
    check_edit: Callable[[NetworkPlan, Callable[[Key], bool], Report], None]
    """Refuses the changes of routes that one update cannot make, given a test of whether a resource is deployed."""


def plan_routes(spec: Spec, report: Report) -> tuple[Route, ...]:
    routes: dict[str, Route] = {}
    for name, written in sorted(spec.network.routes.items()):
        with report.at(*_PATH, name, "to", given=[("network", "cidr")]):
            if not written:
                continue
            route = Route(name, written.to, written.via)
            if route.to.subnet_of(spec.network.cidr):
                message = f"{route.to} is inside the network, {spec.network.cidr}"
                raise Refusal(message, "Route a range outside it, or one that holds it.")
            if route.is_default and spec.network.nat != "none":
                raise Refusal("this route would take the place of NAT", "Give the network `nat: none`.")
            first = routes.setdefault(route.label, route)
            if first is not route:
                raise Refusal(f"the route '{first.name}' also leads to {route.to}", "Keep one of the two.")
    limit = get_driver(spec.cloud).routes.max_routes
    if len(routes) > limit:
        report.add(_PATH, f"{len(routes)} routes are too many on {spec.cloud}", f"Use at most {limit}.")
    return tuple(routes.values())


def routes_through(group: GroupPlan, network: NetworkPlan, report: Report) -> tuple[Route, ...]:
    """Returns the routes whose next hop is a machine of the group, and checks that it can carry them."""
    names = {machine.name for machine in group.machines}
    routes = tuple(route for route in network.routes if route.via in names)
    for route in routes:
        path = (*_PATH, route.name, "via")
        if not group.forwarding:
            message = f"{route.via} would drop the packets of the route '{route.name}'"
            remedy = f"Give the group '{group.name}' `forwarding: true`."
            report.add(path, message, remedy, given=[("instances", group.name, "forwarding")])
        if route.is_default and not group.public:
            message = f"{route.via} has no way out of its own"
            remedy = f"Give the group '{group.name}' `public: true`."
            report.add(path, message, remedy, given=[("instances", group.name, "public")])
    return routes


def check_next_hops(
    network: NetworkPlan, groups: Mapping[str, GroupPlan], spec: Spec, report: Report
) -> None:
    machines = dict.fromkeys(machine.name for group in groups.values() for machine in group.machines)
    for route in network.routes:
        if route.via not in machines:
            remedy = suggest(route.via, machines)
            if route.via in spec.instances:
                remedy = f"Name one of the group's machines, such as {machine_name(route.via, 0)}."
            given = [("instances", group_of(route.via), "count")]
            report.add((*_PATH, route.name, "via"), f"there is no machine {show(route.via)}", remedy, given)
