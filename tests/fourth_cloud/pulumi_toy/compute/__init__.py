from pulumi_toy.compute._inputs import FirewallRuleArgs
from pulumi_toy.compute.address import Address, AddressArgs
from pulumi_toy.compute.firewall import Firewall, FirewallArgs
from pulumi_toy.compute.machine import Machine, MachineArgs
from pulumi_toy.compute.network import Network, NetworkArgs
from pulumi_toy.compute.subnet import Subnet, SubnetArgs
from pulumi_toy.compute.volume import Volume, VolumeArgs

__all__ = [
    "Address",
    "AddressArgs",
    "Firewall",
    "FirewallArgs",
    "FirewallRuleArgs",
    "Machine",
    "MachineArgs",
    "Network",
    "NetworkArgs",
    "Subnet",
    "SubnetArgs",
    "Volume",
    "VolumeArgs",
]
