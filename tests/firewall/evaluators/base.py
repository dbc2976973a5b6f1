"""What an evaluator reads, and what the three clouds have in common."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from ipaddress import ip_address, ip_network
from typing import NamedTuple

from tests.firewall.traffic import LAST_PORT, OPEN_INTERNET, PROTOCOLS, Host

network = cache(ip_network)


@dataclass
class Resource:
    kind: str  # the last part of Pulumi's type token
    id: str
    inputs: dict  # by Pulumi's names


@dataclass
class Stack:
    cloud: str
    resources: list[Resource]
    machines: dict  # the output of that name. It only tells a machine's name and its assigned address.

    def of(self, *kinds):
        """{id: inputs}"""
        return {each.id: each.inputs for each in self.resources if each.kind in kinds}


class Rule(NamedTuple):
    allows: bool
    protocol: int | None = None
    first: int = 0
    last: int = LAST_PORT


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
    """Each cloud adds `filters`, `has_route_out`, `is_public` and `refusals`.

    `filters(machine, peer, inbound)` gives the lists of rules that a packet must pass, one after another.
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

    def passing(self, source, machine, packets):
        """Those of the packets that leave `source` and enter `machine`, at its private address."""
        if source.machine:
            packets = self._filtered(source.machine, self.hosts[machine], False, packets)
        return self._filtered(machine, source, True, packets)

    def leaving(self, machine, packets):
        """Those of the packets that `machine` can send to the internet."""
        return (
            self._filtered(machine, OPEN_INTERNET, False, packets) if self.has_route_out(machine) else set()
        )

    def _filtered(self, machine, peer, inbound, packets):
        for rules in self.filters(machine, peer, inbound):
            packets = first_match(rules, packets)
        return packets
