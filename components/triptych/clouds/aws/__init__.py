from triptych.clouds.aws.firewall import firewall_nodes
from triptych.clouds.aws.machines import STATE_PATHS, machine_nodes
from triptych.clouds.aws.network import network_nodes

__all__ = ["STATE_PATHS", "firewall_nodes", "machine_nodes", "network_nodes"]
