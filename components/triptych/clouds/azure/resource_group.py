"""The resource group that holds everything of a network."""

from triptych.clouds.azure import azure
from triptych.clouds.azure.keys import resource_group
from triptych.core.graph import Node
from triptych.plan.model import NetworkPlan


def resource_group_node(network: NetworkPlan) -> Node:
    return Node(
        resource_group(network).key,
        azure.resources.ResourceGroupArgs(
            resource_group_name=network.physical(network.name),
            location=network.region.name,
            tags=network.tags(),
        ),
    )
