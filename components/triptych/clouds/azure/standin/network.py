"""Virtual networks, subnets, routes, addresses, interfaces and security groups."""

from triptych.clouds.azure.standin.ids import group_id, locate
from triptych.core.wire import dig
from triptych.sandbox.provider.cloud import Cloud, CloudError, Record
from triptych.sandbox.provider.dialect import Function, Kind
from triptych.sandbox.provider.draft import Draft, hex_digits, require
from triptych.sandbox.provider.subnets import refuse_overlap
from triptych.sandbox.provider.values import Properties

PRIORITIES = range(100, 4097)
_MOST_MEMBERS = 4000  # of an application security group
_WITHOUT_STANDARD_V2 = (
    "canadaeast",
    "chilecentral",
    "indonesiacentral",
    "malaysiawest",
    "qatarcentral",
    "westindia",
)


def connect(draft: Draft, name: str) -> None:
    """Gives its addresses to each IP configuration in the input `name`."""
    earlier = {each["id"]: each for each in draft.before.computed.get(name, [])} if draft.before else {}
    for given, computed in zip(draft.inputs.get(name, []), draft.computed.get(name, []), strict=False):
        if public := dig(given, "publicIPAddress", "id"):
            draft.attach(public)
        if subnet_id := dig(given, "subnet", "id"):
            kept = earlier.get(computed["id"], {})
            wanted = kept.get("privateIPAddress") if dig(kept, "subnet", "id") == subnet_id else None
            if given.get("privateIPAllocationMethod") == "Static":
                require(wanted := given.get("privateIPAddress"), "a static configuration needs its address")
            address = draft.private_address(wanted, subnet_id, _prefix(draft.refer(subnet_id), subnet_id))
            computed |= {"subnet": {"id": subnet_id}, "privateIPAddress": address}


def _prefix(holder: Record, subnet_id: str) -> str | None:
    inline = (each for each in holder.inputs.get("subnets", []) if subnet_id.endswith(f"/{each['name']}"))
    return _range_of(next(inline, holder.inputs))


def _range_of(subnet: Properties) -> str | None:
    prefix: str | None = subnet.get("addressPrefix") or subnet.get("addressPrefixes", [None])[0]
    return prefix


def _interface(draft: Draft) -> None:
    connect(draft, "ipConfigurations")
    for group in draft.cloud.used_by(draft.id, "network.ApplicationSecurityGroup"):
        _take_place(draft, group)
    publicity = [
        any("publicIPAddress" in frontend for frontend in balancer.inputs.get("frontendIPConfigurations", []))
        for balancer in draft.cloud.used_by(draft.id, "network.LoadBalancer")
    ]
    require(
        len(publicity) == len(set(publicity)),
        "an interface can be behind at most one public load balancer and one internal one",
    )


def _take_place(draft: Draft, group: Record) -> None:
    """Claims one of the group's numbered places, which spares reading all of its members."""
    start = int(draft.seed[:8], 16)
    for step in range(_MOST_MEMBERS):
        if draft.cloud.claim(f"place {(start + step) % _MOST_MEMBERS} in {group.id}", draft.id) == draft.id:
            return
    raise CloudError(f"{group.id} already holds {_MOST_MEMBERS} IP configurations, which is its limit")


def _public_address(draft: Draft) -> None:
    draft.computed["ipAddress"] = draft.public_address(draft.kept("ipAddress"))
    if label := dig(draft.inputs, "dnsSettings", "domainNameLabel"):
        draft.computed["dnsSettings"] = {"fqdn": f"{label}.{draft.computed['location']}.cloudapp.azure.com"}


def _nat_gateway(draft: Draft) -> None:
    location = draft.computed["location"]
    if dig(draft.inputs, "sku", "name") == "StandardV2":
        require(location not in _WITHOUT_STANDARD_V2, f"{location} has no StandardV2 NAT gateways")


def _watcher_claim(draft: Draft) -> str:
    return f"the network watcher of {draft.place['subscription']} in {draft.computed['location']}"


def _flow_log(draft: Draft) -> None:
    """A region has one watcher. Unless the sandbox made it, it is taken to be the one that is named."""
    if watcher := draft.cloud.holder(_watcher_claim(draft)):
        is_under_it = draft.id.lower().startswith(f"{watcher.id.lower()}/")
        require(is_under_it, f"ResourceNotFound: the region's network watcher is {watcher.id}")


def _security_group(draft: Draft) -> None:
    rules = draft.inputs.get("securityRules", [])
    ranks = [(rule["direction"], rule["priority"]) for rule in rules]
    require(all(priority in PRIORITIES for _, priority in ranks), "priorities run from 100 to 4096")
    require(len(ranks) == len(set(ranks)), "SecurityRuleConflict: two rules have the same priority")


def _subnet(draft: Draft) -> None:
    refuse_overlap(draft, draft.id.rsplit("/", 2)[0], _range_of)
    if draft.changes("addressPrefix"):
        require(not draft.cloud.users(draft.id), f"{draft.id} is in use, so its range cannot change")


def _route(draft: Draft) -> None:
    require(
        (draft.inputs["nextHopType"] == "VirtualAppliance") == ("nextHopIpAddress" in draft.inputs),
        "a route has a nextHopIpAddress if, and only if, it leads to a VirtualAppliance",
    )


def _get_public_address(cloud: Cloud, place: dict[str, str], args: Properties) -> Properties:
    group, name = group_id(place, args["resourceGroupName"]), args["publicIpAddressName"]
    found = locate(cloud, f"{group}/providers/Microsoft.Network/publicIPAddresses/{name}")
    address = found.computed.get("ipAddress") or f"192.0.2.{int(hex_digits(found.id)[:2], 16)}"
    return {"id": found.id, "name": name, "ipAddress": address}


KINDS = {
    "network.FlowLog": Kind(build=_flow_log),
    "network.NatGateway": Kind(build=_nat_gateway, longest_name=80, fixed="sku zones"),
    "network.NetworkInterface": Kind(build=_interface, longest_name=80),
    "network.NetworkSecurityGroup": Kind(build=_security_group, longest_name=80),
    "network.NetworkWatcher": Kind(build=lambda draft: draft.claim(_watcher_claim(draft))),
    "network.PublicIPAddress": Kind(
        build=_public_address,
        longest_name=80,
        replaced_by="publicIPAddressVersion publicIPPrefix sku",
        fixed="zones",
    ),
    "network.Route": Kind(
        build=_route, longest_name=80, unique="resourceGroupName routeTableName addressPrefix"
    ),
    "network.RouteTable": Kind(longest_name=80, takes_along="network.Route"),
    "network.Subnet": Kind(
        build=_subnet, longest_name=80, unique="resourceGroupName virtualNetworkName addressPrefix"
    ),
    "network.VirtualNetwork": Kind(longest_name=64),
}
FUNCTIONS: dict[str, Function] = {"azure-native:network:getPublicIPAddress": _get_public_address}
