"""Refuses the edits to a live deployment that would lose data, or that a cloud would reject half way."""

from collections.abc import Iterator
from operator import ne

from triptych.catalog import find_type, resize_obstacle
from triptych.plan.model import GroupPlan, NativeImage, NetworkPlan, Volume
from triptych.plan.records import Found, FoundMachine, Record, network_record
from triptych.spec.report import Report

_REBUILD = "Or raise `rebuild` too, which replaces the machines and keeps their addresses and volumes."
_NEW_VOLUME = "To change it, add a volume with another name, copy the data, then remove this one."
_AZURE_ONLINE_GROWTH_GB = 4_096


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


def check_protected_volumes(was: Record, name: str, group: GroupPlan | None, report: Report) -> None:
    """The engine refuses these too, but only once it has deleted the machine."""
    kept = {volume.name for volume in group.volumes} if group else set()
    remedy = "First deploy `protect: false` with nothing else changed; then remove it."
    for volume in was["volumes"] if was["protectVolumes"] and was["zones"] else ():
        message = f"this would delete the data in the protected volume '{volume}' of '{name}'"
        if volume not in kept:
            report.add(("instances", name, "volumes", volume), message, remedy)
        elif group and len(group.machines) < len(was["zones"]):
            report.add(("instances", name, "count"), message, remedy)


class GroupEdit:
    """A group as it is planned, against what it was."""

    def __init__(self, was: Record, found: Found, network: NetworkPlan, group: GroupPlan) -> None:
        self._was = was
        self._found = found
        self._cloud = network.cloud
        self._group = group

    def check(self, report: Report, *, under_pulumi: bool) -> None:
        if self._was["zones"] and self._group.machines:
            for field, message, remedy in (*self._volume_refusals(), *self._machine_refusals(under_pulumi)):
                report.add(("instances", self._group.name, *field.split(".")), message, remedy)

    @property
    def up_to_date(self) -> set[str]:
        """The machines that are known to be built from what the description says now."""
        is_known = isinstance(self._group.build, str)
        return {
            name for name, machine in self._found.machines.items() if is_known and not self._rebuilds(machine)
        }

    def _rebuilds(self, machine: FoundMachine) -> bool:
        if isinstance(self._group.build, str):
            return bool((machine.build or self._was["build"]) != self._group.build)
        return bool(self._was["rebuild"] != self._group.rebuild)  # the fingerprint waits on an Output

    def _machine_refusals(self, under_pulumi: bool) -> Iterator[tuple[str, str, str]]:
        was, new_type = self._was, self._group.type
        for machine in set(self._found.machines.values()) or [FoundMachine(None, None, None)]:
            if self._rebuilds(machine) or self._volumes_cannot_follow:
                continue
            old_type = find_type(self._cloud, machine.type or was["type"])
            if old_type and (obstacle := resize_obstacle(self._cloud, old_type, new_type)):
                message = f"{old_type.name} cannot become {new_type.name} in place: {obstacle}"
                yield "size", message, f"Choose another size. {_REBUILD}"
            elif obstacle := self._boot_disk_obstacle(machine.boot_gb or was["disk"]["sizeGb"], under_pulumi):
                yield "disk", obstacle, f"Put it back. {_REBUILD}"

    def _boot_disk_obstacle(self, old_gb: float, under_pulumi: bool) -> str | None:
        old, new = self._was["disk"], self._group.disk
        if old["type"] != new.type:
            return f"a boot disk cannot change from {old['type']} to {new.type} in place"
        if new.size_gb < old_gb:
            return f"a boot disk cannot shrink from {old_gb:.0f}gb to {new.size_gb}gb"
        if self._cloud == "gcp" and old.get("iops") != new.iops:
            return "on GCP, changing a boot disk's iops would replace the machine"
        if new.size_gb > old_gb and under_pulumi and self._cloud == "azure":
            return "Azure cannot grow the boot disk of a running machine"
        if (
            new.size_gb > old_gb
            and under_pulumi
            and self._cloud == "gcp"
            and isinstance(self._group.image, NativeImage)
        ):
            return "on GCP, a boot disk made from a native image is left as it was created"
        return None

    @property
    def _volumes_cannot_follow(self) -> bool:
        """Whether the new machine type takes other disks than the volumes that it would inherit."""
        accepted = (self._group.type.ssd, self._group.type.hdd, self._group.type.tunable_ssd)
        inherited = (self._was["volumes"].get(volume.name) for volume in self._group.volumes)
        return any(old and old["type"] not in accepted for old in inherited)

    def _volume_refusals(self) -> Iterator[tuple[str, str, str]]:
        group, old_volumes = self._group, self._was["volumes"]
        zones = (machine.zone.number if machine.zone else 0 for machine in group.machines)
        if any(volume.name in old_volumes for volume in group.volumes) and any(
            map(ne, self._was["zones"], zones)
        ):
            yield "zone", "volumes cannot move to another zone", "Put it back, or add a new group."
        if self._volumes_cannot_follow:
            message = f"{group.type.name} cannot attach the volumes that are deployed"
            yield "size", message, "Choose another size, or add a new group and copy the data."
            return
        leaving = {
            old["slot"]: name
            for name, old in old_volumes.items()
            if name not in {v.name for v in group.volumes}
        }
        for volume in group.volumes:
            if old := old_volumes.get(volume.name):
                yield from ((f"volumes.{volume.name}", *refusal) for refusal in self._changes(old, volume))
            elif volume.slot in leaving:
                message = f"its slot is still taken by '{leaving[volume.slot]}'"
                yield f"volumes.{volume.name}", message, "Remove that volume first, or choose another `slot`."

    def _changes(self, old: Record, volume: Volume) -> Iterator[tuple[str, str]]:
        sizes = (self._found.volume_gb.get(machine.volume_name(volume)) for machine in self._group.machines)
        old_gb, disk = max(filter(None, sizes), default=old["sizeGb"]), volume.disk
        if disk.size_gb < old_gb:
            yield (
                f"a volume cannot shrink from {old_gb:.0f}gb to {disk.size_gb}gb",
                f"Keep it at {old_gb:.0f}gb. {_NEW_VOLUME}",
            )
        if (
            self._cloud == "azure"
            and disk.type != "PremiumV2_LRS"
            and old_gb <= _AZURE_ONLINE_GROWTH_GB < disk.size_gb
        ):
            yield "Azure cannot grow an attached volume past 4tb", f"Use at most 4tb. {_NEW_VOLUME}"
        if disk.type != old["type"]:
            yield f"a volume cannot change from {old['type']} to {disk.type}", f"Put it back. {_NEW_VOLUME}"
        if volume.slot != old["slot"]:
            yield "an attached volume cannot move to another slot", f"Keep it at `slot: {old['slot']:.0f}`."
