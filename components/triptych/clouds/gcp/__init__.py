from triptych.clouds.gcp.firewall import firewall_nodes
from triptych.clouds.gcp.machines import STATE_PATHS, machine_nodes
from triptych.clouds.gcp.network import network_nodes

__all__ = ["STATE_PATHS", "firewall_nodes", "machine_nodes", "network_nodes"]
