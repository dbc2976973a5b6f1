"""Refuses the edits to a live stack that would lose data, or that a cloud would reject half way.

Each component stores a record of what it deployed among its outputs. Later releases must read these records.
"""

from collections.abc import Mapping
from typing import Any

from triptych.catalog import find_type, resize_obstacle
from triptych.plan.model import GroupPlan, NativeImage, NetworkPlan
from triptych.spec.report import KeyPath, Report

Record = Mapping[str, Any]
_REBUILD = "Or raise `rebuild` too, which replaces the machines and keeps their addresses and volumes."
_NEW_VOLUME = (
    "Put it back. To change it, add a volume with another name, copy the data, then remove this one."
)


def network_record(network: NetworkPlan) -> Record:
    return {
        "cloud": network.cloud,
        "region": network.region.name,
        "namePrefix": network.name_prefix,
        "cidr": str(network.cidr),
        "subnets": {name: str(subnet.cidr) for name, subnet in network.subnets.items()},
    }


def group_record(group: GroupPlan) -> Record:
    return {
        "build": group.build,
        "rebuild": group.rebuild,
        "type": group.type.name,
        "zones": [machine.zone.number if machine.zone else 0 for machine in group.machines],
        "disk": {"sizeGb": group.disk.size_gb, "type": group.disk.type, "iops": group.disk.iops},
        "protectVolumes": group.protect_volumes,
        "volumes": {
            v.name: {"sizeGb": v.disk.size_gb, "type": v.disk.type, "slot": v.slot} for v in group.volumes
        },
    }


def check_network_edit(was: Record, network: NetworkPlan, report: Report) -> None:
    now = network_record(network)
    for name, path in (("cloud", ("cloud",)), ("region", ("region",)), ("cidr", ("network", "cidr"))):
        if was[name] != now[name]:
            message = (
                f"the deployed {name} is {was[name]}; changing it to {now[name]} would delete everything"
            )
            report.add(path, message, "Put it back and use a new stack, or destroy this one first.")
            return
    if was["namePrefix"] != now["namePrefix"]:
        message = f"every name would start with {now['namePrefix']}, which would replace everything"
        report.add(
            ("namePrefix",), message, f"Keep the deployed names with `namePrefix: {was['namePrefix']}`."
        )
    for name, cidr in now["subnets"].items():
        if was["subnets"].get(name, cidr) != cidr:
            message = f"the subnet '{name}' is deployed as {was['subnets'][name]} and cannot become {cidr}"
            report.add(
                ("network", "subnets", name, "cidr"), message, "Add a new subnet, and move the groups to it."
            )


def check_group_edit(was: Record, network: NetworkPlan, group: GroupPlan, report: Report) -> None:
    if not was["zones"]:
        return
    path = ("instances", group.name)
    now = group_record(group)
    _check_volumes(was, now, path, report)
    # A fingerprint that waits on an Output is not known yet, but `rebuild` is.
    changed = "build" if isinstance(group.build, str) else "rebuild"
    if was[changed] != now[changed] or not group.machines:
        return
    old_type = find_type(network.cloud, was["type"])
    if old_type and (obstacle := resize_obstacle(network.cloud, old_type, group.type)):
        message = f"{old_type.name} cannot become {group.type.name} in place: {obstacle}"
        report.add((*path, "size"), message, f"Choose another size. {_REBUILD}")
    elif obstacle := _boot_disk_obstacle(was["disk"], now["disk"], network, group):
        report.add((*path, "disk"), obstacle, f"Put it back. {_REBUILD}")


def _boot_disk_obstacle(was: Record, now: Record, network: NetworkPlan, group: GroupPlan) -> str | None:
    is_native = isinstance(group.image, NativeImage)
    if was["type"] != now["type"]:
        return f"a boot disk cannot change from {was['type']} to {now['type']} in place"
    if now["sizeGb"] < was["sizeGb"]:
        return f"a boot disk cannot shrink from {was['sizeGb']:.0f}gb to {now['sizeGb']}gb"
    if now["sizeGb"] > was["sizeGb"] and network.cloud == "azure":
        return "Azure cannot grow the boot disk of a running machine"
    if (
        (was["sizeGb"], was.get("iops")) != (now["sizeGb"], now["iops"])
        and is_native
        and network.cloud == "gcp"
    ):
        return "on GCP, a boot disk made from a native image is left as it was created"
    return None


def _check_volumes(was: Record, now: Record, path: KeyPath, report: Report) -> None:
    unprotect = "First deploy `protect: false` with nothing else changed; then remove it."
    for name, old in was["volumes"].items():
        where, new = (*path, "volumes", name), now["volumes"].get(name)
        if was["protectVolumes"] and not new:
            report.add(where, f"removing the protected volume '{name}' would delete its data", unprotect)
        elif was["protectVolumes"] and len(now["zones"]) < len(was["zones"]):
            report.add((*path, "count"), f"a lower count would delete a protected volume '{name}'", unprotect)
        if not (new and now["zones"]):
            continue
        if any(before != after for before, after in zip(was["zones"], now["zones"], strict=False)):
            report.add(
                (*path, "zone"),
                f"the volume '{name}' cannot move to another zone",
                "Put it back, or add a new group.",
            )
        if new["sizeGb"] < old["sizeGb"]:
            report.add(
                where, f"a volume cannot shrink from {old['sizeGb']:.0f}gb to {new['sizeGb']}gb", _NEW_VOLUME
            )
        if new["type"] != old["type"]:
            report.add(where, f"a volume cannot change from {old['type']} to {new['type']}", _NEW_VOLUME)
        if new["slot"] != old["slot"]:
            report.add(
                where,
                "an attached volume cannot move to another slot",
                f"Keep it at `slot: {old['slot']:.0f}`.",
            )
