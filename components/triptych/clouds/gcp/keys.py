"""Resources that other files refer to."""

from triptych.clouds.gcp import gcp
from triptych.core.expressions import Text
from triptych.core.graph import Key, Row, key
from triptych.plan.model import GroupPlan, Holder, Machine, NetworkPlan, Subnet, Volume
from triptych.spec.models import Access


def network_key(network: NetworkPlan) -> Key:
    return key(gcp.compute.Network, network.name)


def subnet_key(network: NetworkPlan, subnet: Subnet) -> Key:
    return key(gcp.compute.Subnetwork, f"{network.name}-{subnet.name}")


def subnet_id(network: NetworkPlan, subnet: Subnet) -> Text:
    return subnet.existing.get(None) or subnet_key(network, subnet).ref()


def access_tag(network: NetworkPlan, access: Access) -> Text:
    """Marks the machines in one kind of subnet, for routes."""
    return network.physical(f"{network.name}-{access}")


def nat_key(network: NetworkPlan) -> Key:
    return key(gcp.compute.RouterNat, network.name)


def members_tag(network: NetworkPlan, group: str | None) -> Text:
    """Marks the machines of a group, or every machine here."""
    return network.physical(network.members_name(group))


def address_name(machine: str, subnet: str) -> str:
    """Includes the subnet, so that a move reserves a new address rather than deleting one that is in use."""
    return f"{machine}-in-{subnet}"


def address_key(machine: str, subnet: Subnet) -> Key:
    return key(gcp.compute.Address, address_name(machine, subnet.name))


def holder_key(holder: Holder, subnet: Subnet) -> Key:
    return key(gcp.compute.Address, holder.name) if holder.is_balancer else address_key(holder.name, subnet)


def machine_key(machine: str) -> Key:
    return key(gcp.compute.Instance, machine)


def manager_key(group: str) -> Key:
    return key(gcp.compute.RegionInstanceGroupManager, group)


def disk_key(machine: Machine, volume: Volume) -> Key:
    return key(gcp.compute.Disk, machine.disk_name(volume))


def zone_row(group: GroupPlan, resource: Key) -> Row:
    """Places what a group has in each zone, whose name ends in the zone's number."""
    block, _, number = resource.name.rpartition("-")
    return Row(f"{group.name}-zones", number, block)
