"""Decides a load balancer's listeners, health check and place."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from ipaddress import IPv4Network, collapse_addresses
from typing import Any

from triptych.core.errors import Refusal, suggest
from triptych.core.expressions import Late
from triptych.core.graph import Node
from triptych.plan.model import BalancerPlan, GroupPlan, Health, Listener, NetworkPlan, Subnet
from triptych.plan.native import plan_overrides
from triptych.plan.network.addresses import slice_number
from triptych.plan.network.firewall import ANYWHERE, check_balancer_limits, check_rules, make_rules
from triptych.plan.network.network import find_subnet
from triptych.plan.tags import plain_tags, plan_tags
from triptych.spec.models import BalancerSpec, Spec
from triptych.spec.report import Report
from triptych.spec.values import MAX_PORT, Ports, show

_MAX_LISTENERS = 50  # AWS's limit
_MAX_INTERNAL_GCP_LISTENERS = 10  # forwarding rules that share an address
_MAX_MACHINES = {"aws": 500, "gcp": 250, "azure": 1_000}
# From the network API's `LoadBalancingRule`, and
# learn.microsoft.com/azure/load-balancer/load-balancer-custom-probe-overview.
_LAST_AZURE_PORT = 65534
_AZURE_PORTS_WITHOUT_HTTP_PROBES = (19, 21, 25, 70, 110, 119, 143, 220, 993)
_PRIVATE_RANGES = list(map(IPv4Network, ("10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16")))
_HEALTH = re.compile(r"(?i:(tcp|https?)):([1-9][0-9]{0,4})(/[\w./~%=&?+-]*)?", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class BalancerDriver:
    """A cloud's limits on load balancers, and its resources for them."""

    nodes: Callable[[NetworkPlan, BalancerPlan, GroupPlan | None], Iterator[Node]]


def plan_balancer(
    name: str, balancer: BalancerSpec, spec: Spec, network: NetworkPlan, report: Report
) -> BalancerPlan:
    path = ("loadBalancers", name)
    check_rules(balancer.allow, spec, network, (*path, "allow"), report)
    for source in balancer.allow:
        with report.at(*path, "allow", source, given=[(*path, "public")]):
            _check_source(source, balancer, spec)

    listeners: tuple[Listener, ...] = ()
    with report.at(*path, "allow", given=[(*path, "allow")]):
        is_narrow = network.cloud == "gcp" and not balancer.public
        listeners = _listeners(
            (ports for listed in balancer.allow.values() for ports in listed),
            _MAX_INTERNAL_GCP_LISTENERS if is_narrow else _MAX_LISTENERS,
        )
        if network.cloud == "azure" and any(each.port > _LAST_AZURE_PORT for each in listeners):
            raise Refusal(f"on Azure a load balancer's ports end at {_LAST_AZURE_PORT}", "Use a lower port.")

    health = Health("tcp", 1)
    with report.at(*path, "health", given=[(*path, "allow"), (*path, "health")]):
        health = _health(balancer.health, listeners)
        is_barred = health.protocol == "http" and health.port in _AZURE_PORTS_WITHOUT_HTTP_PROBES
        if network.cloud == "azure" and is_barred:
            raise Refusal(
                f"Azure sends no HTTP probe to port {health.port}",
                f'Use `health: "tcp:{health.port}"`, or answer the probe on another port.',
            )

    subnet = None
    with report.at(*path, "subnet", given=[(*path, "public"), ("network", "cidr")]):
        subnet = _subnet(balancer, network)
    with report.at(*path, "privateIp", given=[(*path, "public")]):
        _check_address(balancer, subnet, network)

    tags = plan_tags(network.user_tags, balancer.tags, network.cloud, (*path, "tags"), report, on_logs=False)
    if network.cloud == "aws":
        tags = plain_tags(tags, balancer.tags, (*path, "tags"), "a load balancer", report)
    plan = BalancerPlan(
        name=name,
        group=balancer.to,
        public=balancer.public,
        subnet=subnet,
        private_ip=balancer.private_ip,
        rules=make_rules(balancer.allow.items(), balancer.to, spec, network),
        listeners=listeners,
        health=health,
        # An inherited Output is here too, with the check that a load balancer adds to it.
        own_tags={key: tag for key, tag in tags.items() if key in balancer.tags or isinstance(tag, Late)},
        overrides=plan_overrides("balancer", balancer.native, network.cloud, path, report),
    )
    check_balancer_limits(plan, spec, report)
    return plan


def check_target(balancer: BalancerPlan, spec: Spec, report: Report) -> None:
    path = ("loadBalancers", balancer.name, "to")
    if balancer.group not in spec.instances:
        remedy = suggest(balancer.group, spec.instances)
        report.add(path, f"there is no group '{balancer.group}'", remedy, [("instances", balancer.group)])
    elif not spec.instances[balancer.group]:
        report.add(path, f"the group '{balancer.group}' is disabled", "Disable the load balancer too.")


def check_backend(group: GroupPlan, network: NetworkPlan, report: Report) -> None:
    first: dict[bool, BalancerPlan] = {}
    for balancer in group.balancers:
        causes = [("instances", group.name, field) for field in ("subnet", "zone")]
        with report.at("loadBalancers", balancer.name, "to", given=causes):
            rival = first.setdefault(balancer.public, balancer)
            if balancer.public and group.subnet.access == "isolated":
                message = f"'{group.name}' is isolated, so it cannot answer a public load balancer"
                raise Refusal(message, "Move the group to a private subnet, or make the balancer internal.")
            if network.cloud == "azure" and rival is not balancer:
                message = (
                    f"Azure allows a group one public and one internal balancer, and it has '{rival.name}'"
                )
                raise Refusal(message, f"Add these ports to '{rival.name}'.")
            if len(group.machines) > (most := _MAX_MACHINES[network.cloud]):
                raise Refusal(
                    f"on {network.cloud} a load balancer leads to at most {most} machines", "Split the group."
                )
            if network.cloud == "aws" and balancer.subnet:
                _check_zones(group, balancer.subnet, network)
            if network.cloud == "azure" and balancer.public:
                _check_way_back(balancer, group, network)


def _check_way_back(balancer: BalancerPlan, group: GroupPlan, network: NetworkPlan) -> None:
    """On Azure an answer follows the subnet's routes, and so misses the public balancer that its client called.

    See "Asymmetric routing" in learn.microsoft.com/azure/firewall/integrate-lb.
    """
    # The group is not isolated, so it does not matter where a route's machine is.
    routes = [route for route in network.routes if route.is_taken(group.subnet.access, "public")]
    routed = list(collapse_addresses(route.to for route in routes))
    for rule in balancer.rules if routes else ():
        # An Output may turn out to be any range, and a private range is no client of a public balancer.
        ranges = [IPv4Network(each if isinstance(each, str) else ANYWHERE) for each in rule.ranges]
        clients = [each for each in ranges if not any(map(each.subnet_of, _PRIVATE_RANGES))]
        if unanswered := [each for each in clients if any(map(each.subnet_of, routed))]:
            route = next(route for route in routes if route.to.overlaps(unanswered[0]))
            raise Refusal(
                f"on Azure '{group.name}' would answer '{rule.source}' through {route.via}, by the route"
                f" '{route.name}', and not through this public load balancer",
                "Remove that route (NAT can be the way out), or make the load balancer internal.",
            )


def _check_zones(group: GroupPlan, subnet: Subnet, network: NetworkPlan) -> None:
    served = {zone.number for zone in network.zones_of(subnet)}
    for machine in group.machines:
        if machine.zone and machine.zone.number not in served:
            message = (
                f"{machine.name} is in zone {machine.zone.number}, where the load balancer has no subnet"
            )
            raise Refusal(message, f"Add `zone{machine.zone.number}` to the subnet '{subnet.name}'.")


def _check_source(source: str, balancer: BalancerSpec, spec: Spec) -> None:
    if source == "internet" and not balancer.public:
        raise Refusal("the internet cannot reach an internal load balancer", "Add `public: true`.")
    if source == "self" and balancer.to not in spec.instances:
        raise Refusal(f"'self' is the group '{balancer.to}', which does not exist", "Make the group first.")
    if balancer.public and (source in ("network", "instances", "self") or source in spec.instances):
        raise Refusal(
            f"a public load balancer sees only public addresses, so it cannot recognise '{source}'",
            "Name them under `addresses`, or add an internal load balancer.",
        )


def _listeners(allowed: Iterable[Ports], most: int) -> tuple[Listener, ...]:
    listeners: set[Listener] = set()
    for ports in allowed:
        if not (ports.first and ports.last):
            raise Refusal(f"a load balancer cannot carry '{ports}'", "List TCP and UDP ports.")
        listeners.update(Listener(ports.protocol, port) for port in range(ports.first, ports.last + 1))
        if len(listeners) > most:
            raise Refusal(f"this load balancer takes at most {most} ports", "Use fewer, or a second one.")
    if not listeners:
        raise Refusal("a load balancer needs a port to listen on", "Write `allow: {SOURCE: PORTS}`.")
    return tuple(sorted(listeners))


def _health(typed: str | None, listeners: tuple[Listener, ...]) -> Health:
    if typed is None:
        ports = [listener.port for listener in listeners if listener.protocol == "tcp"]
        if len(ports) != 1:
            reason = "there are several TCP ports" if ports else "UDP cannot be checked"
            example = (
                f'`health: "tcp:{ports[0]}"`' if ports else "`health`, with a TCP port of the same service"
            )
            raise Refusal(f"no health check is chosen, and {reason}", f"Add {example}.")
        return Health("tcp", ports[0])
    match = _HEALTH.fullmatch(typed.strip())
    protocol: Any = match and match[1].lower()
    if not match or int(match[2]) > MAX_PORT or (protocol == "tcp" and match[3]):
        raise Refusal(
            f"{show(typed)} is not a health check", "Write tcp:80, http:80/path or https:8200/health."
        )
    return Health(protocol, int(match[2]), None if protocol == "tcp" else match[3] or "/")


def _subnet(balancer: BalancerSpec, network: NetworkPlan) -> Subnet | None:
    if balancer.public and network.cloud != "aws" and not balancer.subnet:
        return None
    address = None if balancer.public else balancer.private_ip
    holding = (s.name for s in network.subnets.values() if address and s.cidr and address in s.cidr)
    subnet = find_subnet(
        balancer.subnet or next(holding, "public" if balancer.public else "private"), network
    )
    if balancer.public and subnet.access != "public":
        message = f"a public load balancer cannot stand in the {subnet.access} subnet '{subnet.name}'"
        raise Refusal(message, "Name a public subnet.")
    if network.cloud != "aws":
        return None if balancer.public else subnet
    if subnet.cidr and not subnet.existing and subnet.cidr.prefixlen > 25:
        raise Refusal(f"'{subnet.name}' is too small for a load balancer on AWS", "Use a /25 or larger.")
    return subnet


def _check_address(balancer: BalancerSpec, subnet: Subnet | None, network: NetworkPlan) -> None:
    address = balancer.private_ip
    if address and balancer.public:
        raise Refusal("a public load balancer has no private address", "Remove one of the two.")
    if not (address and subnet and network.cloud == "aws"):
        return
    if subnet.existing and len(subnet.existing) > 1:
        message = f"Triptych cannot tell which of the subnets of '{subnet.name}' holds {address}"
        raise Refusal(message, "Remove `privateIp`, and use the balancer's host name.")
    is_cut = subnet.cidr and not subnet.existing and address in subnet.cidr
    if is_cut and (number := slice_number(subnet, address)) > len(network.region.zones):
        message = (
            f"{address} is in zone {number}'s part of the subnet, and {network.region.name} has no such zone"
        )
        raise Refusal(message, f"Use an address in {subnet.slice(network.region.zones[0])}.")
