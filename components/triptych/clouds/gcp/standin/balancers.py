"""Passthrough load balancers: forwarding rules, backend services, and the groups that hold the machines."""

from triptych.clouds.gcp.standin.ids import API, resolve
from triptych.clouds.gcp.standin.network import reservation, reserve, subnet_of
from triptych.sandbox.provider.cloud import Cloud, Record
from triptych.sandbox.provider.dialect import Kind
from triptych.sandbox.provider.draft import Draft, require
from triptych.sandbox.provider.values import Properties

_MOST_PORTS = 5
_PASSTHROUGH = ("INTERNAL", "EXTERNAL")
_GROUP, _MEMBERSHIP, _SERVICE = (
    "compute.InstanceGroup",
    "compute.InstanceGroupMembership",
    "compute.RegionBackendService",
)


def _members(cloud: Cloud, group: Record) -> list[Record]:
    holders = [group, *cloud.users(group.id, _MEMBERSHIP)]
    return [machine for holder in holders for machine in cloud.used_by(holder.id, "compute.Instance")]


def _balanced_groups(cloud: Cloud, machine: Record) -> list[Record]:
    joined = (
        group for each in cloud.users(machine.id, _MEMBERSHIP) for group in cloud.used_by(each.id, _GROUP)
    )
    return [group for group in (*cloud.users(machine.id, _GROUP), *joined) if cloud.users(group.id, _SERVICE)]


def _require_one_balanced_group(cloud: Cloud, machines: list[Record]) -> None:
    for machine in machines:
        groups = _balanced_groups(cloud, machine)
        require(len(groups) < 2, f"{machine.id} may belong to at most one load-balanced instance group")


def _membership_id(draft: Draft) -> str:
    group, machine = (resolve(draft, name, draft.inputs[name]) for name in ("instanceGroup", "instance"))
    return "{project}/{zone}/".format(**draft.place) + f"{group.rpartition('/')[2]}/{machine}"


def _membership(draft: Draft) -> None:
    machines = draft.cloud.used_by(draft.id, "compute.Instance")
    for machine in machines:
        require(machine.computed["zone"] == draft.place["zone"], f"{machine.id} is not in the group's zone")
    _require_one_balanced_group(draft.cloud, machines)


def _backend_service(draft: Draft) -> None:
    backends, protocol = draft.inputs.get("backends", []), draft.inputs.get("protocol", "HTTP")
    require(not backends or draft.inputs.get("healthChecks"), "a service with backends needs a health check")
    if draft.inputs.get("loadBalancingScheme", "INTERNAL") in _PASSTHROUGH:
        require(protocol in ("TCP", "UDP", "UNSPECIFIED"), f"a passthrough service cannot use {protocol}")
        modes = {backend.get("balancingMode", "UTILIZATION") for backend in backends}
        require(modes <= {"CONNECTION"}, "the backends of a passthrough service balance by CONNECTION")
    for group in draft.cloud.used_by(draft.id, _GROUP):
        members = _members(draft.cloud, group)
        require(members or group.inputs.get("network"), f"{group.id} is empty, and names no network")
        _require_one_balanced_group(draft.cloud, members)


def _port_ranges(rule: Properties) -> list[range]:
    spans = rule.get("ports") or [rule.get("portRange") or "1-65535"]
    return [range(int(span.split("-")[0]), int(span.split("-")[-1]) + 1) for span in spans]


def _overlap(rule: Properties, other: Properties) -> bool:
    return rule.get("ipProtocol", "TCP") == other.get("ipProtocol", "TCP") and any(
        ours.start < theirs.stop and theirs.start < ours.stop
        for ours in _port_ranges(rule)
        for theirs in _port_ranges(other)
    )


def _forwarding_rule(draft: Draft) -> None:
    inputs = draft.inputs
    scheme, protocol = inputs.get("loadBalancingScheme", "EXTERNAL"), inputs.get("ipProtocol", "TCP")
    require(len(inputs.get("ports", [])) <= _MOST_PORTS, f"a rule lists at most {_MOST_PORTS} ports")
    require(scheme != "INTERNAL" or not inputs.get("portRange"), "an internal rule takes no portRange")
    for service in draft.cloud.used_by(draft.id, _SERVICE):
        matches = service.inputs.get("loadBalancingScheme", "INTERNAL") == scheme
        require(matches, f"{service.id} has another loadBalancingScheme")
        require(
            service.inputs.get("protocol") in (protocol, "UNSPECIFIED"), f"{service.id} is not {protocol}"
        )
    subnet, wanted = subnet_of(draft, inputs), inputs.get("ipAddress") or draft.kept("ipAddress")
    reserved = draft.cloud.find(wanted.removeprefix(API)) if wanted and "/" in wanted else None
    if reserved := reserved or reservation(draft, wanted, subnet):
        _share(draft, draft.refer(reserved.id))
        draft.computed["ipAddress"] = reserved.computed.get("address")
    else:
        draft.computed["ipAddress"] = reserve(draft, wanted, subnet)


def _share(draft: Draft, address: Record) -> None:
    is_exclusive = address.inputs.get("addressType") == "INTERNAL" and (
        address.inputs.get("purpose") != "SHARED_LOADBALANCER_VIP"
    )
    for other in draft.cloud.users(address.id):
        if other.id != draft.id:
            clashes = is_exclusive or other.kind != draft.kind or _overlap(draft.inputs, other.inputs)
            require(not clashes, f"{address.id} is already taken by {other.id}")


KINDS = {
    "compute.ForwardingRule": Kind(
        build=_forwarding_rule,
        replaced_by="allPorts backendService description ipAddress ipProtocol loadBalancingScheme networkTier"
        " portRange ports subnetwork",
        chosen="ipAddress",
    ),
    _GROUP: Kind(
        replaced_by="description",
        observe=lambda cloud, group: {"instances": [API + each.id for each in _members(cloud, group)]},
        takes_along=_MEMBERSHIP,
    ),
    _MEMBERSHIP: Kind(identify=_membership_id, build=_membership, replaced_by="instance instanceGroup"),
    _SERVICE: Kind(build=_backend_service, replaced_by="loadBalancingScheme", sets="backends"),
}
