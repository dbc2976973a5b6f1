"""A network security group for each group's interfaces, and application security groups to say who is who.

Rules are inline: an edit is one atomic update however the priorities shift, and one added by hand shows as drift.
"""

from collections.abc import Iterator
from ipaddress import IPv4Network, collapse_addresses
from typing import NamedTuple

from triptych.clouds.azure import azure
from triptych.clouds.azure.keys import members_key, resource_group, rules_key
from triptych.core.expressions import Tags, Text
from triptych.core.graph import Node
from triptych.plan.model import GroupPlan, NetworkPlan, Rule
from triptych.plan.network.firewall import ANYWHERE, FirewallDriver
from triptych.spec.values import Ports

_FIRST_PRIORITY = 100
_LAST_PRIORITY = 4096


def network_firewall_nodes(network: NetworkPlan) -> Iterator[Node]:
    yield _members(network, None, network.tags())


def firewall_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    yield _members(network, group.name, group.tags())
    yield Node(
        rules_key(group),
        azure.network.NetworkSecurityGroupInitArgs(
            network_security_group_name=network.physical(rules_key(group).name),
            resource_group_name=resource_group(network),
            location=network.region.name,
            security_rules=list(_security_rules(network, group)),
            tags=group.tags(),
        ),
        open_argument="security_rules",
    )


def _members(network: NetworkPlan, group: str | None, tags: Tags) -> Node:
    members = members_key(network, group)
    return Node(
        members,
        azure.network.ApplicationSecurityGroupInitArgs(
            application_security_group_name=network.physical(members.name),
            resource_group_name=resource_group(network),
            location=network.region.name,
            tags=tags,
        ),
        delete_last=group is not None,
    )


class _Entry(NamedTuple):
    name: str
    rule: Rule
    tag: str | None = None
    """The service tag that stands for its source."""
    access: str = "Allow"
    is_balanced: bool = False


_EVERYTHING = Rule("", (Ports("all"),))


def _entries(group: GroupPlan) -> Iterator[_Entry]:
    """In order of priority."""
    # The `Internet` tag would leave out the network's own machines, which the other clouds admit.
    own = [_Entry(f"allow-{rule.source}", rule, "*" if _is_anywhere(rule) else None) for rule in group.rules]
    if not group.balancers:
        yield from own
        return
    for balancer in group.balancers:  # first, because the `Internet` tag holds their source too
        probes = Rule("", (Ports("tcp", balancer.health.port, balancer.health.port),))
        name = f"{'public' if balancer.public else 'internal'}-probes"
        yield _Entry(name, probes, "AzureLoadBalancer", is_balanced=True)
    # A packet has the machine's own address by now, whichever way it came. So the internet is shut out between
    # the rules that are meant for it and those that are not.
    yield from _balanced(group, public=True)
    yield from own if group.public else ()
    yield _Entry("deny-internet", _EVERYTHING, "Internet", "Deny")
    yield from () if group.public else own
    yield from _balanced(group, public=False)


def _balanced(group: GroupPlan, *, public: bool) -> Iterator[_Entry]:
    kind, everyone = ("public", "Internet") if public else ("internal", "*")
    for balancer in (each for each in group.balancers if each.public == public):
        for rule in balancer.rules:
            tag = everyone if _is_anywhere(rule) else None
            yield _Entry(f"{kind}-balancer-{rule.source}", rule, tag, is_balanced=True)


def _security_rules(network: NetworkPlan, group: GroupPlan) -> "Iterator[azure.network.SecurityRuleArgs]":
    def members(name: str | None) -> "list[azure.network.ApplicationSecurityGroupArgs]":
        return [azure.network.ApplicationSecurityGroupArgs(id=members_key(network, name).ref())]

    lines = [(entry, *traffic) for entry in _entries(group) for traffic in entry.rule.by_protocol().items()]
    for priority, (entry, protocol, ports) in enumerate(lines, _FIRST_PRIORITY):
        ranges = [] if entry.tag else _ranges(entry.rule)
        yield azure.network.SecurityRuleArgs(
            name=f"{entry.name}-{protocol}",
            priority=priority,
            direction="Inbound",
            access=entry.access,
            protocol="*" if protocol == "all" else protocol.capitalize(),
            source_address_prefix=entry.tag,
            source_address_prefixes=ranges or None,
            source_application_security_groups=None if entry.tag or ranges else members(entry.rule.group),
            source_port_range="*",
            # A balancer's clients reach the machines, and not the ranges that are routed through them.
            destination_address_prefix=None if entry.is_balanced else "*",
            destination_application_security_groups=members(group.name) if entry.is_balanced else None,
            destination_port_range=None if ports else "*",
            destination_port_ranges=[each.range for each in ports] or None,
        )
    # Azure's built-in rules let everything in a network reach everything else.
    yield _all_traffic("deny-the-rest", _LAST_PRIORITY, "Inbound", "Deny", "*", "*")
    if group.denies_outbound:
        # `VirtualNetwork` holds the routed ranges, which may be public ones. `Internet` holds Azure's own services.
        # Rules are stateful, so a public balancer's clients still get their answers.
        inside = "VirtualNetwork"
        yield _all_traffic("outbound-allow-network", _LAST_PRIORITY - 1, "Outbound", "Allow", inside, inside)
        yield _all_traffic("outbound-deny-internet", _LAST_PRIORITY, "Outbound", "Deny", "*", "Internet")


def _all_traffic(
    name: str, priority: int, direction: str, access: str, source: str, destination: str
) -> "azure.network.SecurityRuleArgs":
    return azure.network.SecurityRuleArgs(
        name=name,
        priority=priority,
        direction=direction,
        access=access,
        protocol="*",
        source_address_prefix=source,
        source_port_range="*",
        destination_address_prefix=destination,
        destination_port_range="*",
    )


def _is_anywhere(rule: Rule) -> bool:
    return _ranges(rule) == [ANYWHERE]


def _ranges(rule: Rule) -> list[Text]:
    """Azure refuses ranges that overlap within a rule."""
    plain = collapse_addresses(IPv4Network(cidr) for cidr in rule.ranges if isinstance(cidr, str))
    return [*map(str, plain), *(cidr for cidr in rule.ranges if not isinstance(cidr, str))]


FIREWALL = FirewallDriver(nodes=firewall_nodes)
