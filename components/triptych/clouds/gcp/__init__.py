from triptych.clouds.gcp.firewall import firewall_nodes
from triptych.clouds.gcp.machines import machine_nodes
from triptych.clouds.gcp.network import network_nodes

__all__ = ["firewall_nodes", "machine_nodes", "network_nodes"]
