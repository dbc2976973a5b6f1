"""Spells a plan in one cloud's resources.

The three folders have the same files, and the same names for the same things, to be read side by side.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from triptych.clouds import aws, azure, gcp
from triptych.core.graph import Graph, Node
from triptych.plan.model import BalancerPlan, GroupPlan, NetworkPlan, Overrides, Plan
from triptych.plan.organization.model import OrganizationPlan

_CLOUDS = {"aws": aws, "gcp": gcp, "azure": azure}


def network_nodes(network: NetworkPlan) -> Iterator[Node]:
    return _overridden(_CLOUDS[network.cloud].network_nodes(network), network.overrides)


def group_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    cloud = _CLOUDS[network.cloud]
    yield from cloud.firewall_nodes(network, group)
    yield from cloud.identity_nodes(network, group)
    yield from _overridden(cloud.machine_nodes(network, group), group.overrides)
    yield from cloud.route_nodes(network, group)


def balancer_nodes(network: NetworkPlan, balancer: BalancerPlan, group: GroupPlan | None) -> Iterator[Node]:
    """Without its group, only what stands on its own."""
    return _overridden(_CLOUDS[network.cloud].balancer_nodes(network, balancer, group), balancer.overrides)


def organization_nodes(tree: OrganizationPlan) -> Iterator[Node]:
    yield from _CLOUDS[tree.cloud].organization_nodes(tree)


def make_graph(plan: Plan) -> Graph:
    graph = Graph()
    if plan.network:
        graph.add(network_nodes(plan.network))
        for group in plan.groups:
            graph.add(group_nodes(plan.network, group))
            for balancer in group.balancers:
                graph.add(balancer_nodes(plan.network, balancer, group))
    if plan.organization:
        graph.add(organization_nodes(plan.organization))
    return graph


def _overridden(nodes: Iterable[Node], overrides: Overrides) -> Iterator[Node]:
    for node in nodes:
        yield replace(node, override=overrides[node.key.type]) if node.key.type in overrides else node
