"""Refuses the edits to a live deployment that would lose data, or that a cloud would reject half way."""

from collections.abc import Callable, Iterator, Mapping
from ipaddress import IPv4Network
from itertools import pairwise

from triptych.changes.machines import MachineEdit
from triptych.changes.records import (
    Found,
    Record,
    balancer_record,
    machine_records,
    network_record,
    zone_number,
)
from triptych.core.driver import Cloud
from triptych.plan.model import BalancerPlan, GroupPlan, NetworkPlan
from triptych.plan.names import balancer_holder
from triptych.spec.report import KeyPath, Report

Holders = Callable[[], Mapping[str, str]]
"""Finds who has each deployed address. It is lazy, because most descriptions fix none."""


def check_network_edit(was: Record, network: NetworkPlan, report: Report) -> None:
    now = network_record(network)
    for name in ("cloud", "region", "cidr", "existing"):
        if was.get(name) and now[name] and was[name] != now[name]:
            what = "network" if name == "existing" or network.existing or was.get("existing") else name
            message = (
                f"the deployed {what} is {was[name]}; changing it to {now[name]} would delete everything"
            )
            path = (name,) if name in ("cloud", "region") else ("network", name)
            report.add(path, message, "Put it back and use a new stack, or destroy this one first.")
            return
    if was["namePrefix"] != now["namePrefix"]:
        message = f"every name would start with {now['namePrefix']}, which would replace everything"
        report.add(
            ("namePrefix",), message, f"Keep the deployed names with `namePrefix: {was['namePrefix']}`."
        )
    for name, subnet in now["subnets"].items():
        old = was["subnets"].get(name, subnet)
        # An existing zonal subnet is recorded as an id for each zone, and may gain or lose zones.
        pairs = [(old, subnet)] if isinstance(old, str) else [(old[z], subnet.get(z, old[z])) for z in old]
        for before, after in pairs:
            if before != after:
                report.add(
                    ("network", "subnets", name, "existing" if network.existing else "cidr"),
                    f"the subnet '{name}' is deployed as {before} and cannot become {after}",
                    "Add a new subnet, and move the groups to it.",
                )
    if not network.existing:
        _check_reused_ranges(was["subnets"], now["subnets"], report)


def _check_reused_ranges(was: Mapping[str, str], now: Mapping[str, str], report: Report) -> None:
    """Refuses a new subnet that overlaps a removed one, because it is created before that one is deleted."""
    ranges = {
        name: IPv4Network(cidr) for name, cidr in {**now, **was}.items() if (name in was) != (name in now)
    }
    for pair in pairwise(sorted(ranges, key=ranges.__getitem__)):
        old, new = sorted(pair, key=now.__contains__)
        if old in was and new in now and ranges[old].overlaps(ranges[new]):
            report.add(
                ("network", "subnets", new, "cidr"),
                f"the new subnet '{new}' ({ranges[new]}) overlaps '{old}' ({ranges[old]}), which is still deployed",
                f"Keep the name '{old}', or choose a free range, or remove '{old}' in one update and add"
                f" '{new}' in the next.",
            )


def check_balancer_edit(was: Record, network: NetworkPlan, balancer: BalancerPlan, report: Report) -> None:
    now = balancer_record(network, balancer)
    changed = next((name for name in ("public", "privateIp", "subnet") if was.get(name) != now[name]), None)
    if changed:
        report.add(
            ("loadBalancers", balancer.name, changed),
            f"a new `{changed}` would replace the load balancer '{balancer.name}' and its address",
            "Put it back. Add a load balancer with another name, move its clients, then remove this one.",
        )


def check_address_moves(holders: Holders, member: GroupPlan | BalancerPlan, report: Report) -> None:
    """Refuses to pass an address to another holder in one update, because the engine creates before it deletes."""
    for path, address, holder in _claims(member):
        old = holders().get(address.lower(), holder)
        if old != holder:
            remedy = "Free it in one update, and use it in the next."
            report.add(path, f"{address} still belongs to {old}", remedy)


def _claims(member: GroupPlan | BalancerPlan) -> Iterator[tuple[KeyPath, str, str]]:
    if isinstance(member, BalancerPlan):
        if member.private_ip:
            path = ("loadBalancers", member.name, "privateIp")
            yield path, str(member.private_ip), balancer_holder(member.name)
        return
    for machine in member.machines:
        if machine.private_ip:
            yield ("instances", member.name, "privateIp"), str(machine.private_ip), machine.name
        if isinstance(machine.owned_ip, str):
            yield ("instances", member.name, "publicIp"), machine.owned_ip, machine.name


def check_protected_volumes(was: Record, name: str, group: GroupPlan | None, report: Report) -> None:
    """Refuses to delete a protected volume. The engine would too, but only once it has deleted the machine."""
    if not (was["protectVolumes"] and was["volumes"]):
        return
    old = machine_records(name, was).keys()
    remedy = "First deploy `protect: false` with nothing else changed; then remove it."
    kept = {volume.name for volume in group.volumes} if group else set()
    leaving = sorted(old - {machine.name for machine in group.machines}) if group else []
    for volume in was["volumes"]:
        message = f"this would delete the data in the protected volume '{volume}' of '{name}'"
        if old and volume not in kept:
            report.add(("instances", name, "volumes", volume), message, remedy)
        elif group and leaving:
            field = ("replicas", leaving[0]) if leaving[0] in group.disabled else ("count",)
            report.add(("instances", name, *field), message, remedy)


def check_lost_volumes(was: Record, found: Found, group: GroupPlan, report: Report) -> None:
    """Refuses to go on if a refresh found a protected volume gone, because it would come back empty."""
    if not (was["protectVolumes"] and group.protect_volumes and group.volumes):
        return
    old = machine_records(group.name, was)
    for machine in group.machines:
        if machine.name not in old:
            continue
        for volume in machine.volumes:
            if volume.name in was["volumes"] and machine.volume_name(volume) not in found.volume_gb:
                report.add(
                    ("instances", group.name, "volumes", volume.name),
                    f"the volume '{volume.name}' of {machine.name} is gone, and would come back empty",
                    "Restore it and `pulumi import` it. To take an empty one, deploy once with `protect: false`.",
                )


def check_group_edit(
    was: Record, found: Found, cloud: Cloud, group: GroupPlan, report: Report, *, under_pulumi: bool
) -> None:
    """Checks each deployed machine's edit."""
    old = machine_records(group.name, was)
    for machine in group.machines:
        if machine.name not in old and machine.name not in found.machines:
            continue
        # A machine that a failed update made has no record of its own.
        record = old.get(machine.name) or {
            **was,
            "zone": zone_number(machine),
            "privateIp": None,
            "public": False,
        }
        edit = MachineEdit(record, found, cloud, group, machine, under_pulumi)
        for field, message, remedy in edit.refusals():
            own = ("replicas", machine.name) if field == "size" and machine.has_own_size else ()
            report.add(("instances", group.name, *own, *field.split(".")), message, remedy)
