"""Passthrough load balancers: forwarding rules, backend services, and the groups that hold the machines."""

from triptych.clouds.gcp.standin.ids import API, resolve
from triptych.clouds.gcp.standin.network import reservation, reserve, subnet_of
from triptych.sandbox.provider.request import Request, require
from triptych.sandbox.provider.standin import TypeRules
from triptych.sandbox.provider.store import Store, StoredResource
from triptych.sandbox.provider.values import Properties

_MAX_PORTS = 5
_PASSTHROUGH = ("INTERNAL", "EXTERNAL")
_GROUP = "compute.InstanceGroup"
_MEMBERSHIP = "compute.InstanceGroupMembership"
_SERVICE = "compute.RegionBackendService"


def _members(store: Store, group: StoredResource) -> list[StoredResource]:
    holders = [group, *store.users(group.id, _MEMBERSHIP)]
    return [machine for holder in holders for machine in store.used_by(holder.id, "compute.Instance")]


def _balanced_groups(store: Store, machine: StoredResource) -> list[StoredResource]:
    joined = (
        group for each in store.users(machine.id, _MEMBERSHIP) for group in store.used_by(each.id, _GROUP)
    )
    return [group for group in (*store.users(machine.id, _GROUP), *joined) if store.users(group.id, _SERVICE)]


def _require_one_balanced_group(store: Store, machines: list[StoredResource]) -> None:
    for machine in machines:
        groups = _balanced_groups(store, machine)
        require(len(groups) < 2, f"{machine.id} may belong to at most one load-balanced instance group")


def _membership_id(request: Request) -> str:
    group, machine = (resolve(request, name, request.inputs[name]) for name in ("instanceGroup", "instance"))
    return "{project}/{zone}/".format(**request.context) + f"{group.rpartition('/')[2]}/{machine}"


def _membership(request: Request) -> None:
    machines = request.store.used_by(request.id, "compute.Instance")
    for machine in machines:
        is_in_zone = machine.computed["zone"] == request.context["zone"]
        require(is_in_zone, f"{machine.id} is not in the group's zone")
    _require_one_balanced_group(request.store, machines)


def _backend_service(request: Request) -> None:
    backends, protocol = request.inputs.get("backends", []), request.inputs.get("protocol", "HTTP")
    if backends:
        require(request.inputs.get("healthChecks"), "a service with backends needs a health check")
    if request.inputs.get("loadBalancingScheme", "INTERNAL") in _PASSTHROUGH:
        require(protocol in ("TCP", "UDP", "UNSPECIFIED"), f"a passthrough service cannot use {protocol}")
        modes = {backend.get("balancingMode", "UTILIZATION") for backend in backends}
        require(modes <= {"CONNECTION"}, "the backends of a passthrough service balance by CONNECTION")
    for group in request.store.used_by(request.id, _GROUP):
        members = _members(request.store, group)
        require(members or group.inputs.get("network"), f"{group.id} is empty, and names no network")
        _require_one_balanced_group(request.store, members)


def _port_ranges(rule: Properties) -> list[range]:
    spans = rule.get("ports") or [rule.get("portRange") or "1-65535"]
    return [range(int(span.split("-")[0]), int(span.split("-")[-1]) + 1) for span in spans]


def _overlap(rule: Properties, other: Properties) -> bool:
    return rule.get("ipProtocol", "TCP") == other.get("ipProtocol", "TCP") and any(
        ours.start < theirs.stop and theirs.start < ours.stop
        for ours in _port_ranges(rule)
        for theirs in _port_ranges(other)
    )


def _forwarding_rule(request: Request) -> None:
    inputs = request.inputs
    scheme, protocol = inputs.get("loadBalancingScheme", "EXTERNAL"), inputs.get("ipProtocol", "TCP")
    require(len(inputs.get("ports", [])) <= _MAX_PORTS, f"a rule lists at most {_MAX_PORTS} ports")
    require(scheme != "INTERNAL" or not inputs.get("portRange"), "an internal rule takes no portRange")
    for service in request.store.used_by(request.id, _SERVICE):
        matches = service.inputs.get("loadBalancingScheme", "INTERNAL") == scheme
        require(matches, f"{service.id} has another loadBalancingScheme")
        require(
            service.inputs.get("protocol") in (protocol, "UNSPECIFIED"), f"{service.id} is not {protocol}"
        )
    subnet, wanted = subnet_of(request, inputs), inputs.get("ipAddress") or request.previous("ipAddress")
    reserved = request.store.find(wanted.removeprefix(API)) if wanted and "/" in wanted else None
    if reserved := reserved or reservation(request, wanted, subnet):
        _share_address(request, request.refer(reserved.id))
        request.computed["ipAddress"] = reserved.computed.get("address")
    else:
        request.computed["ipAddress"] = reserve(request, wanted, subnet)


def _share_address(request: Request, address: StoredResource) -> None:
    is_exclusive = address.inputs.get("addressType") == "INTERNAL" and (
        address.inputs.get("purpose") != "SHARED_LOADBALANCER_VIP"
    )
    for other in request.store.users(address.id):
        if other.id != request.id:
            clashes = is_exclusive or other.kind != request.kind or _overlap(request.inputs, other.inputs)
            require(not clashes, f"{address.id} is already taken by {other.id}")


RULES = {
    "compute.ForwardingRule": TypeRules(
        apply=_forwarding_rule,
        replaced_by=[
            "allPorts",
            "backendService",
            "description",
            "ipAddress",
            "ipProtocol",
            "loadBalancingScheme",
            "networkTier",
            "portRange",
            "ports",
            "subnetwork",
        ],
        optional_computed=["ipAddress"],
    ),
    _GROUP: TypeRules(
        replaced_by=["description"],
        live_outputs=lambda store, group: {"instances": [API + each.id for each in _members(store, group)]},
        cascades_to=[_MEMBERSHIP],
    ),
    _MEMBERSHIP: TypeRules(
        make_id=_membership_id, apply=_membership, replaced_by=["instance", "instanceGroup"]
    ),
    _SERVICE: TypeRules(apply=_backend_service, replaced_by=["loadBalancingScheme"], sets=["backends"]),
}
