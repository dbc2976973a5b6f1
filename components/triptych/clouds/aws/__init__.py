from triptych.clouds.aws.firewall import firewall_nodes
from triptych.clouds.aws.machines import machine_nodes
from triptych.clouds.aws.network import network_nodes

__all__ = ["firewall_nodes", "machine_nodes", "network_nodes"]
