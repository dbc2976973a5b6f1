"""Virtual networks, subnets, routes, addresses, interfaces and security groups."""

import tomllib
from pathlib import Path

from triptych.clouds.azure.standin.ids import group_id, locate
from triptych.core.wire import dig
from triptych.sandbox.provider.request import Request, hex_digits, require
from triptych.sandbox.provider.standin import Function, TypeRules
from triptych.sandbox.provider.store import CloudError, Store, StoredResource
from triptych.sandbox.provider.values import Properties

PRIORITIES = range(100, 4097)
_MAX_MEMBERS = 4000  # This is the limit of an application security group.
AVAILABILITY = tomllib.loads(Path(__file__).with_name("availability.toml").read_text(encoding="utf-8"))


def connect(request: Request, name: str) -> None:
    """Gives its addresses to each IP configuration in the input `name`."""
    earlier = {each["id"]: each for each in request.before.computed.get(name, [])} if request.before else {}
    for given, computed in zip(request.inputs.get(name, []), request.computed.get(name, []), strict=False):
        if public := dig(given, "publicIPAddress", "id"):
            request.attach(public)
        if subnet_id := dig(given, "subnet", "id"):
            kept = earlier.get(computed["id"], {})
            wanted = kept.get("privateIPAddress") if dig(kept, "subnet", "id") == subnet_id else None
            if given.get("privateIPAllocationMethod") == "Static":
                wanted = given.get("privateIPAddress")
                require(wanted, "a static configuration needs its address")
            address = request.private_address(wanted, subnet_id, _prefix(request.refer(subnet_id), subnet_id))
            computed |= {"subnet": {"id": subnet_id}, "privateIPAddress": address}


def _prefix(holder: StoredResource, subnet_id: str) -> str | None:
    inline = (each for each in holder.inputs.get("subnets", []) if subnet_id.endswith(f"/{each['name']}"))
    return _range_of(next(inline, holder.inputs))


def _range_of(subnet: Properties) -> str | None:
    prefix: str | None = subnet.get("addressPrefix") or subnet.get("addressPrefixes", [None])[0]
    return prefix


def _interface(request: Request) -> None:
    connect(request, "ipConfigurations")
    for group in request.store.used_by(request.id, "network.ApplicationSecurityGroup"):
        _join_group(request, group)
    publicity = [
        any("publicIPAddress" in frontend for frontend in balancer.inputs.get("frontendIPConfigurations", []))
        for balancer in request.store.used_by(request.id, "network.LoadBalancer")
    ]
    require(
        len(publicity) == len(set(publicity)),
        "an interface can be behind at most one public load balancer and one internal one",
    )


def _join_group(request: Request, group: StoredResource) -> None:
    """Claims one of the group's numbered places, which spares reading all of its members."""
    start = int(request.seed[:8], 16)
    for step in range(_MAX_MEMBERS):
        if request.try_claim(f"place {(start + step) % _MAX_MEMBERS} in {group.id}"):
            return
    raise CloudError(f"{group.id} already holds {_MAX_MEMBERS} IP configurations, which is its limit")


def _public_address(request: Request) -> None:
    request.computed["ipAddress"] = request.public_address(request.previous("ipAddress"))
    if label := dig(request.inputs, "dnsSettings", "domainNameLabel"):
        location = request.computed["location"]
        request.computed["dnsSettings"] = {"fqdn": f"{label}.{location}.cloudapp.azure.com"}


def _nat_gateway(request: Request) -> None:
    location = request.computed["location"]
    if dig(request.inputs, "sku", "name") == "StandardV2":
        is_offered = location not in AVAILABILITY["without_standard_v2_nat"]
        require(is_offered, f"{location} has no StandardV2 NAT gateways")


def _watcher_claim(request: Request) -> str:
    return f"the network watcher of {request.context['subscription']} in {request.computed['location']}"


def _flow_log(request: Request) -> None:
    """A region has one watcher. Unless the sandbox made it, it is taken to be the one that is named."""
    if watcher := request.store.holder(_watcher_claim(request)):
        is_under_it = request.id.lower().startswith(f"{watcher.id.lower()}/")
        require(is_under_it, f"ResourceNotFound: the region's network watcher is {watcher.id}")


def _security_group(request: Request) -> None:
    rules = request.inputs.get("securityRules", [])
    ranks = [(rule["direction"], rule["priority"]) for rule in rules]
    require(all(priority in PRIORITIES for _, priority in ranks), "priorities run from 100 to 4096")
    require(len(ranks) == len(set(ranks)), "SecurityRuleConflict: two rules have the same priority")


def _subnet(request: Request) -> None:
    request.refuse_overlap(request.id.rsplit("/", 2)[0], _range_of)
    if request.changes("addressPrefix"):
        require(not request.store.users(request.id), f"{request.id} is in use, so its range cannot change")


def _route(request: Request) -> None:
    require(
        (request.inputs["nextHopType"] == "VirtualAppliance") == ("nextHopIpAddress" in request.inputs),
        "a route has a nextHopIpAddress if, and only if, it leads to a VirtualAppliance",
    )


def _get_public_address(store: Store, context: dict[str, str], args: Properties) -> Properties:
    group, name = group_id(context, args["resourceGroupName"]), args["publicIpAddressName"]
    found = locate(store, f"{group}/providers/Microsoft.Network/publicIPAddresses/{name}")
    address = found.computed.get("ipAddress") or f"192.0.2.{int(hex_digits(found.id)[:2], 16)}"
    return {"id": found.id, "name": name, "ipAddress": address}


RULES = {
    "network.FlowLog": TypeRules(apply=_flow_log),
    "network.NatGateway": TypeRules(apply=_nat_gateway, max_name_length=80, immutable=["sku", "zones"]),
    "network.NetworkInterface": TypeRules(apply=_interface, max_name_length=80),
    "network.NetworkSecurityGroup": TypeRules(apply=_security_group, max_name_length=80),
    "network.NetworkWatcher": TypeRules(apply=lambda request: request.claim(_watcher_claim(request))),
    "network.PublicIPAddress": TypeRules(
        apply=_public_address,
        max_name_length=80,
        replaced_by=["publicIPAddressVersion", "publicIPPrefix", "sku"],
        immutable=["zones"],
    ),
    "network.Route": TypeRules(
        apply=_route, max_name_length=80, unique=["resourceGroupName", "routeTableName", "addressPrefix"]
    ),
    "network.RouteTable": TypeRules(max_name_length=80, cascades_to=["network.Route"]),
    "network.Subnet": TypeRules(
        apply=_subnet, max_name_length=80, unique=["resourceGroupName", "virtualNetworkName", "addressPrefix"]
    ),
    "network.VirtualNetwork": TypeRules(max_name_length=64),
}
FUNCTIONS: dict[str, Function] = {"azure-native:network:getPublicIPAddress": _get_public_address}
