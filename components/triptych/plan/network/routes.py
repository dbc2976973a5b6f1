"""Routes that lead through a machine."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from triptych.core.errors import Refusal, suggest
from triptych.core.graph import Node
from triptych.plan.model import GroupPlan, NetworkPlan, Route
from triptych.plan.names import group_of, machine_name
from triptych.spec.models import Spec
from triptych.spec.report import Report
from triptych.spec.values import show

_PATH = ("network", "routes")
# AWS's and Azure's are for one table, GCP's is a project's default quota.
_MAX_ROUTES = {"aws": 500, "gcp": 250, "azure": 400}


@dataclass(frozen=True, kw_only=True)
class RouteDriver:
    """A cloud's limits on routes, and its resources for them."""

    nodes: Callable[[NetworkPlan, GroupPlan], Iterator[Node]]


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
            if route.is_way_out and spec.network.nat != "none":
                raise Refusal("this route would take the place of NAT", "Give the network `nat: none`.")
            if (first := routes.setdefault(route.label, route)) is not route:
                raise Refusal(f"the route '{first.name}' also leads to {route.to}", "Keep one of the two.")
    if len(routes) > (most := _MAX_ROUTES[spec.cloud]):
        report.add(_PATH, f"{len(routes)} routes are too many on {spec.cloud}", f"Use at most {most}.")
    return tuple(routes.values())


def routes_through(group: GroupPlan, network: NetworkPlan, report: Report) -> tuple[Route, ...]:
    names = {machine.name for machine in group.machines} if network.routes else ()
    routes = tuple(route for route in network.routes if route.via in names)
    for route in () if group.forwarding else routes:
        report.add(
            (*_PATH, route.name, "via"),
            f"{route.via} would drop the packets of the route '{route.name}'",
            f"Give the group '{group.name}' `forwarding: true`.",
            given=[("instances", group.name, "forwarding")],
        )
    for route in routes:
        if route.is_way_out and not group.public:
            message = f"{route.via} has no way out of its own"
            remedy = f"Give the group '{group.name}' `public: true`."
            report.add(
                (*_PATH, route.name, "via"), message, remedy, given=[("instances", group.name, "public")]
            )
    return routes


def check_via(network: NetworkPlan, groups: Mapping[str, GroupPlan], spec: Spec, report: Report) -> None:
    machines = dict.fromkeys(machine.name for group in groups.values() for machine in group.machines)
    for route in network.routes:
        if route.via not in machines:
            remedy = suggest(route.via, machines)
            if route.via in spec.instances:
                remedy = f"Name one of the group's machines, such as {machine_name(route.via, 0)}."
            given = [("instances", group_of(route.via), "count")]
            report.add((*_PATH, route.name, "via"), f"there is no machine {show(route.via)}", remedy, given)
