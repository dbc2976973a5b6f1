"""What an evaluator reads, and what the three clouds have in common."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Network, ip_address, ip_network
from typing import NamedTuple

from tests.clouds.firewall.traffic import LAST_PORT, OPEN_INTERNET, PROTOCOLS, Check, Delivery, Host

network = cache(ip_network)


@dataclass
class Resource:
    kind: str  # the last part of Pulumi's type token
    id: str
    inputs: dict  # by Pulumi's names
    assigned: str | None = None  # the address that Azure gave a balancer or a public address


@dataclass
class Stack:
    cloud: str
    resources: list[Resource]
    machines: dict  # the output of that name. It only tells a machine's name and its assigned address.
    balancers: dict  # the output `loadBalancers`, likewise

    def of(self, *kinds):
        """{id: inputs}"""
        return {each.id: each.inputs for each in self.resources if each.kind in kinds}

    def holder_of(self, address):
        (key,) = (each.id for each in self.resources if each.assigned == address)
        return key


class Rule(NamedTuple):
    allows: bool
    protocol: int | None = None
    first: int = 0
    last: int = LAST_PORT


class Route(NamedTuple):
    to: IPv4Network
    machine: str | None  # None for a gateway, or for nowhere


class Balancer(NamedTuple):
    is_public: bool
    fronts: list[Host]  # where clients send to
    deliveries: set[Delivery]
    checks: set[Check]
    probe_ranges: list[str]  # AWS has none: its probes come from the fronts


def protocol_number(spelling, any_protocol):
    spelling = spelling.lower()
    return None if spelling in any_protocol else PROTOCOLS.get(spelling) or int(spelling)


def port_range(text):
    first, _, last = text.partition("-")
    return int(first), int(last or first)


def within(host, cidrs):
    return any(host.address in network(cidr) for cidr in cidrs)


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def first_match(rules, packets):
    """The packets for which the first matching rule allows. With no match they are dropped."""
    undecided, passed = set(packets), set()
    for allows, protocol, first, last in rules:
        matched = {
            each for each in undecided if protocol in (None, each.protocol) and first <= each.port <= last
        }
        undecided -= matched
        if allows:
            passed |= matched
    return passed


class Evaluator:
    """Each cloud adds `balancers`, `refusals()`, and these about a machine:

    `filters(machine, source, destination, inbound)`: the lists of rules that a packet must pass, one after another.
    `routes`: those that it takes, the preferred first among equals. `forwards`, `is_public` and `has_route_out`.
    `balanced(source, name, machine, packets)`: those that no firewall stops on their way through a balancer.
    `service_exits(machine, packets)`: the cloud's own services that it reaches with no route to the internet.
    """

    MACHINE: str
    UNREAD: tuple[str, ...]  # parts of the names of kinds that steer traffic, but are not understood here

    def __init__(self, stack):
        self.stack = stack
        if unread := {
            each.kind for each in stack.resources if any(part in each.kind for part in self.UNREAD)
        }:
            raise NotImplementedError(f"teach the {stack.cloud} evaluator about {sorted(unread)}")
        names = {output["id"]: name for name, output in stack.machines.items()}
        self.machines = {names[key]: inputs for key, inputs in stack.of(self.MACHINE).items()}
        self.hosts = {
            name: Host(ip_address(stack.machines[name]["privateIp"]), name) for name in self.machines
        }

    def passing(self, source, machine, packets, destination=None):
        """Those of the packets that leave `source` and enter `machine`, by default at its private address."""
        destination = destination or self.hosts[machine]
        if source.machine:
            packets = self._filtered(source.machine, source, destination, False, packets)
        return self._filtered(machine, source, destination, True, packets)

    def leaving(self, machine, packets):
        """Those of the packets that `machine` can send to the internet."""
        if not self.has_route_out(machine):
            return set()
        return self._filtered(machine, self.hosts[machine], OPEN_INTERNET, False, packets)

    def next_hop(self, machine, destination):
        matching = [route for route in self.routes(machine) if destination.address in route.to]
        return max(matching, key=lambda route: route.to.prefixlen).machine if matching else None

    def routed(self, machine, source, destination, packets):
        """Those of the packets that `machine` sends, in the name of `source`, and that its next hop takes."""
        hop = self.next_hop(machine, destination)
        if not (hop and self.forwards(hop) and (source.machine == machine or self.forwards(machine))):
            return set()
        packets = self._filtered(machine, source, destination, False, packets)
        return self._filtered(hop, source, destination, True, packets)

    def exits(self, machine, packets):
        """Each way from `machine` out of the network, were every machine along its routes to help."""
        reached = [machine]
        for each in reached:
            reached += {route.machine for route in self.routes(each)} - {None, *reached}
            yield from self._own_exits(each)
            yield from self.service_exits(each, packets)

    def _own_exits(self, machine):
        if self.has_route_out(machine):
            yield f"the route out of {machine}"
        for name, balancer in self.balancers.items():
            if balancer.is_public and any(each.machine == machine for each in balancer.deliveries):
                yield f"the balancer {name}"

    def _machine_at(self, address):
        return next((name for name, host in self.hosts.items() if str(host.address) == address), None)

    def _filtered(self, machine, source, destination, inbound, packets):
        for rules in self.filters(machine, source, destination, inbound):
            packets = first_match(rules, packets)
        return packets
