from triptych.clouds.azure.firewall import firewall_nodes
from triptych.clouds.azure.machines import STATE_PATHS, machine_nodes
from triptych.clouds.azure.network import network_nodes

__all__ = ["STATE_PATHS", "firewall_nodes", "machine_nodes", "network_nodes"]
