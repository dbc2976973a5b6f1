"""The network's resources that other files refer to."""

from triptych.graph import Key, Ref, azure, key
from triptych.plan.model import NetworkPlan, Subnet


def resource_group(network: NetworkPlan) -> Ref:
    return key(azure.resources.ResourceGroup, network.name).ref("name")


def network_key(network: NetworkPlan) -> Key:
    return key(azure.network.VirtualNetwork, network.name)


def subnet_key(network: NetworkPlan, subnet: Subnet) -> Key:
    return key(azure.network.Subnet, f"{network.name}-{subnet.name}")
