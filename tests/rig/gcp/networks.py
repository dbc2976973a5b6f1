"""Addresses, routes and subnetworks."""

from ipaddress import ip_address, ip_network

from tests.rig.gcp.links import invalid, of_kind


def address(compute, address):
    subnetwork = address.get("subnetwork")
    address.setdefault("address", compute.free_address(subnetwork))
    if subnetwork:
        address.setdefault("purpose", "GCE_ENDPOINT")
        cidr = ip_network(compute.get(subnetwork)["ipCidrRange"])
        if not cidr[2] <= ip_address(address["address"]) <= cidr[-3]:
            raise invalid(f"{address['address']} is reserved, or outside {cidr}")
    for other in of_kind(compute.resources, "addresses"):
        same_place = other.get("subnetwork") == subnetwork and other["id"] != address["id"]
        if same_place and other["address"] == address["address"]:
            raise invalid(f"{address['address']} is already being used by '{other['name']}'")


def route(compute, route):
    subnets = [
        each for each in of_kind(compute.resources, "subnetworks") if each["network"] == route["network"]
    ]
    ranges = [ip_network(each["ipCidrRange"]) for each in subnets]
    if any(ip_network(route["destRange"]).subnet_of(each) for each in ranges):
        raise invalid(f"{route['destRange']} hides the address space of the network")
    if "nextHopIp" in route and not any(ip_address(route["nextHopIp"]) in each for each in ranges):
        raise invalid(f"{route['nextHopIp']} must lie within the address spaces of the network")


def subnetwork(compute, subnetwork):
    cidr = ip_network(subnetwork["ipCidrRange"])
    for other in of_kind(compute.resources, "subnetworks"):
        is_neighbour = other["network"] == subnetwork["network"] and other["id"] != subnetwork["id"]
        if is_neighbour and cidr.overlaps(ip_network(other["ipCidrRange"])):
            raise invalid(f"Invalid IPCidrRange: {cidr} conflicts with existing subnetwork '{other['name']}'")
