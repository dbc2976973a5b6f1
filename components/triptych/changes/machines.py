"""What cannot change about one deployed machine, its addresses and its volumes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from triptych.catalog import MachineType, find_type, resize_obstacle
from triptych.changes.records import (
    Found,
    FoundMachine,
    Record,
    identity_record,
    machine_records,
    zone_number,
)
from triptych.core.driver import Cloud, get_driver
from triptych.plan.groups.performance import FREE_IOPS
from triptych.plan.model import GroupPlan, Machine, Volume

OR_REBUILD = "Or raise `rebuild` too, which replaces the machines and keeps their addresses and volumes."
USE_A_NEW_VOLUME = "To change it, add a volume with another name, copy the data, then remove this one."
KEEP_THE_ADDRESS = "Put it back. To give the address up, disable the machine under `replicas` for one update."

EditRefusal = tuple[str, str, str]
"""A field, a message and a remedy."""


class EditDriver(NamedTuple):
    """The edits of a deployed machine that a cloud or its provider cannot make, beyond those that none can."""

    resizes_spot_machines: bool
    removes_identity: bool
    """Whether the provider can take the identity off a running machine."""
    address_refusals: Callable[["MachineEdit"], Iterable[EditRefusal]]
    volume_refusals: Callable[["MachineEdit", Volume], Iterable[EditRefusal]]
    in_place_refusals: Callable[["MachineEdit"], Iterable[EditRefusal]]
    """These apply only if the edit does not replace the machine."""


def rebuilt_machines(was: Record, found: Found, group: GroupPlan) -> set[str]:
    """Names the machines that this edit is known to replace."""
    old = machine_records(group.name, was)
    return {each.name for each in group.machines if _rebuilds(old.get(each.name, was), found, group, each)}


def _rebuilds(was: Record, found: Found, group: GroupPlan, machine: Machine) -> bool:
    if isinstance(machine.build, str):
        deployed = found.machines.get(machine.name) or FoundMachine()
        return bool((deployed.build or was["build"]) != machine.build)
    # The fingerprint waits on an Output, so only `rebuild` can tell.
    return bool(was["rebuild"] != group.rebuild + machine.rebuild)


@dataclass(frozen=True)
class MachineEdit:
    """Compares a planned machine with its record, `was`, and with what its resources say, `found`."""

    was: Record
    found: Found
    cloud: Cloud
    group: GroupPlan
    machine: Machine
    under_pulumi: bool

    @property
    def rebuilds(self) -> bool:
        return _rebuilds(self.was, self.found, self.group, self.machine)

    @property
    def changes_subnet(self) -> bool:
        return bool(self.was.get("subnet", self.group.subnet.name) != self.group.subnet.name)

    @property
    def changes_zone(self) -> bool:
        return bool(self.was["zone"] != zone_number(self.machine))

    @property
    def has_allocated_address(self) -> bool:
        """Whether the machine stays public, and its deployed address is the stack's and not the user's own."""
        stays_public = self.group.public and self.was.get("public", True)
        return stays_public and self.machine.name not in self.was.get("ownedIps", ())

    @property
    def removed_volumes(self) -> set[str]:
        return set(self.was["volumes"]) - {volume.name for volume in self.machine.volumes}

    @property
    def old_boot_gb(self) -> float:
        return self._deployed.boot_gb or float(self.was["disk"]["sizeGb"])

    def old_volume_gb(self, volume: Volume) -> float:
        found_gb = self.found.volume_gb.get(self.machine.volume_name(volume))
        return found_gb or float(self.was["volumes"][volume.name]["sizeGb"])

    def has_local_data(self, machine_type: MachineType) -> bool:
        return self.group.local_ssd or get_driver(self.cloud).machines.has_storage_ssd(machine_type)

    def boot_disk_refusal(self, message: str) -> EditRefusal:
        return "disk", message, f"Keep it as it is deployed, at {self.old_boot_gb:.0f}gb. {OR_REBUILD}"

    def refusals(self) -> Iterator[EditRefusal]:
        yield from self._address_refusals()
        old, new = self.was["volumes"], self.machine.type
        kept = [volume for volume in self.machine.volumes if volume.name in old]
        if kept and self.changes_zone:
            yield "zone", "volumes cannot move to another zone", "Put it back, or add a new group."
        unsupported = {old[volume.name]["type"] for volume in kept} - {new.ssd, new.hdd, new.tunable_ssd}
        if unsupported:
            message = f"{new.name} cannot attach the volumes that are deployed"
            remedy = "Choose another size, or add a new group and copy the data."
            yield "size", message, remedy + self._how_to_keep(min(unsupported))
            return
        for volume in kept:
            yield from self._volume_refusals(volume)
        leaving = {old[name]["slot"]: name for name in self.removed_volumes}
        for volume in self.machine.volumes:
            if volume.name not in old and volume.slot in leaving:
                message = f"its slot is still taken by '{leaving[volume.slot]}'"
                yield f"volumes.{volume.name}", message, "Remove that volume first, or choose another `slot`."
        if not self.rebuilds:
            yield from self._in_place_refusals()

    @property
    def _deployed(self) -> FoundMachine:
        return self.found.machines.get(self.machine.name) or FoundMachine()

    def _address_refusals(self) -> Iterator[EditRefusal]:
        name = self.machine.name
        old, new = self.found.private_ips.get(name) or self.was["privateIp"], self.machine.private_ip
        if new and old != str(new) and not self.changes_subnet:
            message = f"{name} keeps {old or 'the address that it was assigned'} for as long as it exists"
            yield "privateIp", message, "Put it back. To move it, disable it under `replicas` for one update."
        yield from get_driver(self.cloud).edits.address_refusals(self)
        if self.has_allocated_address and self.machine.owned_ip:
            yield "publicIp", f"this would release the public address that {name} has now", KEEP_THE_ADDRESS

    def _volume_refusals(self, volume: Volume) -> Iterator[EditRefusal]:
        field, old, disk = f"volumes.{volume.name}", self.was["volumes"][volume.name], volume.disk
        old_gb = self.old_volume_gb(volume)
        if disk.size_gb < old_gb:
            message = f"a volume cannot shrink from {old_gb:.0f}gb to {disk.size_gb}gb"
            yield field, message, f"Keep it at {old_gb:.0f}gb. {USE_A_NEW_VOLUME}"
        yield from get_driver(self.cloud).edits.volume_refusals(self, volume)
        if disk.type != old["type"]:
            message = f"a volume cannot change from {old['type']} to {disk.type}"
            yield field, message, f"Put it back. {USE_A_NEW_VOLUME}{self._how_to_keep(old['type'])}"
        if volume.slot != old["slot"]:
            message = "an attached volume cannot move to another slot"
            yield field, message, f"Keep it at `slot: {old['slot']:.0f}`."

    def _how_to_keep(self, disk_type: str) -> str:
        """Ends a remedy with how to keep a type of volume that only `iops` or `throughput` would choose."""
        tunable = get_driver(self.cloud).volumes.tunable
        if not tunable or disk_type != tunable.type or disk_type == self.machine.type.ssd:
            return ""
        fields = f"iops: {FREE_IOPS}, throughput: {tunable.free_mibps}"
        return f" If you removed `iops` or `throughput`, write `{fields}` instead, which cost nothing extra."

    def _in_place_refusals(self) -> Iterator[EditRefusal]:
        edits = get_driver(self.cloud).edits
        hardware = self._size_refusal() or self._disk_refusal()
        if hardware:
            yield hardware
        for field, message, remedy in edits.in_place_refusals(self):
            if not (hardware and field == "disk"):  # One refusal covers both the size and the boot disk.
                yield field, message, remedy
        if self.was.get("identity") and not identity_record(self.group) and not edits.removes_identity:
            message = f"on {self.cloud} the provider would leave the old identity on a running machine"
            yield "roles", message, f"Put it back. {OR_REBUILD}"

    def _size_refusal(self) -> EditRefusal | None:
        old, new = find_type(self.cloud, self._deployed.type or self.was["type"]), self.machine.type
        if not old or old.name == new.name:
            return None
        driver, obstacle = get_driver(self.cloud), resize_obstacle(self.cloud, old, new)
        if self.has_local_data(old):
            obstacle = "stopping it would wipe its local SSD"
        elif self.group.spot and not driver.edits.resizes_spot_machines:
            obstacle = f"{driver.title} cannot resize a spot machine"
        message = f"{old.name} cannot become {new.name} in place: {obstacle}"
        return ("size", message, f"Choose another size. {OR_REBUILD}") if obstacle else None

    def _disk_refusal(self) -> EditRefusal | None:
        old_type, old_gb, new = self.was["disk"]["type"], self.old_boot_gb, self.machine.disk
        if old_type != new.type:
            return self.boot_disk_refusal(f"a boot disk cannot change from {old_type} to {new.type} in place")
        if new.size_gb < old_gb:
            return self.boot_disk_refusal(f"a boot disk cannot shrink from {old_gb:.0f}gb to {new.size_gb}gb")
        return None
