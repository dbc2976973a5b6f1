"""Firewall rules, one for each group and source. Each has a target: without one it would cover every machine."""

from collections.abc import Iterator

from triptych.clouds.gcp.network import network_key
from triptych.expressions import Text
from triptych.graph import Node, gcp, key
from triptych.plan.model import GroupPlan, NetworkPlan, Rule


def network_tag(network: NetworkPlan, group: str | None) -> Text:
    """Marks the machines of a group, or every machine here."""
    return network.physical(f"{group}-members" if group else f"{network.name}-all")


def firewall_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    for rule in group.rules:
        firewall = key(gcp.compute.Firewall, f"{group.name}-from-{rule.source}")
        yield Node(
            firewall,
            gcp.compute.FirewallArgs(
                name=network.physical(firewall.name),
                network=network_key(network).ref(),
                direction="INGRESS",
                source_ranges=list(rule.ranges) or None,
                source_tags=None if rule.ranges else [network_tag(network, rule.group)],
                target_tags=[network_tag(network, group.name)],
                allows=_allows(rule),
            ),
        )


def _allows(rule: Rule) -> "list[gcp.compute.FirewallAllowArgs]":
    return [
        gcp.compute.FirewallAllowArgs(protocol=protocol, ports=[ports.range for ports in ranges] or None)
        for protocol, ranges in rule.by_protocol().items()
    ]
