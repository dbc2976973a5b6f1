"""Networks, subnets, routes, addresses and firewall rules."""

from ipaddress import IPv4Network

from triptych.clouds.gcp.standin.ids import resolve
from triptych.sandbox.provider.cloud import CloudError, Record, kind_of
from triptych.sandbox.provider.dialect import Kind
from triptych.sandbox.provider.draft import Draft, address_claim, require
from triptych.sandbox.provider.subnets import refuse_overlap
from triptych.sandbox.provider.values import UNKNOWN, Properties


def subnet_of(draft: Draft, holder: Properties) -> Record | None:
    name = holder.get("subnetwork")
    return draft.refer(resolve(draft, "subnetwork", name)) if name else None


def reserve(draft: Draft, wanted: str | None, subnet: Record | None) -> str:
    if subnet:
        return draft.private_address(wanted, subnet.id, subnet.inputs.get("ipCidrRange"))
    return draft.public_address(wanted)


def reservation(draft: Draft, address: str | None, subnet: Record | None) -> Record | None:
    """The Address that holds this address, if the sandbox has one."""
    if not address:
        return None
    claim = address_claim(address, subnet.id) if subnet else address_claim(address)
    if holder := draft.cloud.holder(claim):
        return holder if holder.kind == "compute.Address" else None
    released = draft.cloud.deleted_type(claim)
    if released and kind_of(released) == "compute.Address" and not subnet:
        raise CloudError(f"{address} does not exist any more")
    return None


def _address(draft: Draft) -> None:
    wanted = draft.inputs.get("address") or draft.kept("address")
    draft.computed["address"] = reserve(draft, wanted, subnet_of(draft, draft.inputs))


def _firewall(draft: Draft) -> None:
    inputs = draft.inputs
    require(not (inputs.get("allows") and inputs.get("denies")), "a rule either allows or denies")
    for rule in inputs.get("allows") or inputs.get("denies") or ():
        takes_ports = rule["protocol"] in ("tcp", "udp", "sctp", "6", "17", "132")
        require(takes_ports or not rule.get("ports"), f"{rule['protocol']} has no ports")
    sources = (inputs.get(name) for name in ("sourceRanges", "sourceTags", "sourceServiceAccounts"))
    require(inputs.get("direction") == "EGRESS" or any(sources), "an ingress rule must name a source")


def _route(draft: Draft) -> None:
    network = draft.refer(resolve(draft, "network", draft.inputs["network"]))
    ranges = [
        IPv4Network(subnet.inputs["ipCidrRange"])
        for subnet in draft.cloud.users(network.id, "compute.Subnetwork")
    ]
    destination, hop = draft.inputs["destRange"], draft.inputs.get("nextHopIp")
    require(not any(map(IPv4Network(destination).subnet_of, ranges)), f"{destination} is inside a subnet")
    if hop and not network.is_outside:
        require(any(map(IPv4Network(hop).subnet_of, ranges)), f"{hop} is in no subnet of the network")


def _subnet(draft: Draft) -> None:
    network = draft.refer(resolve(draft, "network", draft.inputs["network"]))
    refuse_overlap(draft, network.id, lambda inputs: inputs.get("ipCidrRange"))
    if cidr := draft.inputs.get("ipCidrRange"):
        draft.computed["gatewayAddress"] = str(IPv4Network(cidr)[1])


def _range_shrinks(old: Properties, new: Properties) -> str:
    before, after = old.get("ipCidrRange"), new.get("ipCidrRange")
    grows = before and after not in (None, UNKNOWN) and IPv4Network(before).subnet_of(IPv4Network(after))
    return "" if grows else "ipCidrRange"


def _nat_id(draft: Draft) -> str:
    return "{project}/{region}/".format(**draft.place) + f"{draft.inputs['router']}/{draft.inputs['name']}"


KINDS = {
    "compute.Address": Kind(
        build=_address,
        replaced_by="address addressType description networkTier purpose subnetwork",
        chosen="address",
    ),
    "compute.Firewall": Kind(build=_firewall, replaced_by="direction", sets="allows denies sourceRanges"),
    "compute.Network": Kind(replaced_by="autoCreateSubnetworks description"),
    "compute.Route": Kind(
        build=_route,
        replaced_by="description destRange nextHopGateway nextHopIlb nextHopInstance nextHopIp priority tags",
    ),
    "compute.RouterNat": Kind(identify=_nat_id, replaced_by="router"),
    "compute.Subnetwork": Kind(build=_subnet, replaced_by="description", replaced_if=_range_shrinks),
}
