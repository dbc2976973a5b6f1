"""Turns a plan into the resources of its cloud."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from triptych.core.driver import get_driver
from triptych.core.graph import Graph, Node
from triptych.plan.model import BalancerPlan, GroupPlan, NetworkPlan, Overrides, Plan
from triptych.plan.organization.model import OrganizationPlan


def network_nodes(network: NetworkPlan) -> Iterator[Node]:
    return _overridden(get_driver(network.cloud).network.nodes(network), network.overrides)


def group_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    driver = get_driver(network.cloud)
    yield from driver.firewall.nodes(network, group)
    yield from driver.identity.nodes(network, group)
    yield from _overridden(driver.machines.nodes(network, group), group.overrides)
    yield from driver.routes.nodes(network, group)


def balancer_nodes(network: NetworkPlan, balancer: BalancerPlan, group: GroupPlan | None) -> Iterator[Node]:
    """Without its group, only what stands on its own."""
    return _overridden(
        get_driver(network.cloud).balancers.nodes(network, balancer, group), balancer.overrides
    )


def organization_nodes(tree: OrganizationPlan) -> Iterator[Node]:
    yield from get_driver(tree.cloud).organization.nodes(tree)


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
