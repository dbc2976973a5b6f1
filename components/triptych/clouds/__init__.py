"""Spells a plan in one cloud's resources. The three folders have the same files, to be read side by side."""

from collections.abc import Iterator

from triptych.clouds import aws, azure, gcp
from triptych.graph import Graph, Node, StatePaths
from triptych.plan.model import GroupPlan, NetworkPlan, Plan

_CLOUDS = {"aws": aws, "gcp": gcp, "azure": azure}


def network_nodes(network: NetworkPlan) -> Iterator[Node]:
    yield from _CLOUDS[network.cloud].network_nodes(network)


def group_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    cloud = _CLOUDS[network.cloud]
    yield from cloud.firewall_nodes(network, group)
    yield from cloud.machine_nodes(network, group)


def state_paths(network: NetworkPlan) -> StatePaths:
    paths: StatePaths = _CLOUDS[network.cloud].STATE_PATHS
    return paths


def make_graph(plan: Plan) -> Graph:
    graph = Graph()
    graph.add(network_nodes(plan.network))
    for group in plan.groups:
        graph.add(group_nodes(plan.network, group))
    return graph
