"""What cannot change about one deployed machine, its addresses and its volumes."""

from collections.abc import Iterator
from dataclasses import dataclass

from triptych.catalog import MachineType, find_type, resize_obstacle
from triptych.changes.records import (
    Found,
    FoundMachine,
    Record,
    identity_record,
    machine_records,
    zone_number,
)
from triptych.core.driver import Cloud
from triptych.plan.groups.machines import is_for_storage
from triptych.plan.groups.performance import FREE_IOPS, free_performance
from triptych.plan.model import GroupPlan, Machine, NativeImage, Volume

_REBUILD = "Or raise `rebuild` too, which replaces the machines and keeps their addresses and volumes."
_NEW_VOLUME = "To change it, add a volume with another name, copy the data, then remove this one."
# Microsoft's how-to rounds this to 4 TiB. Azure's error has it exactly, as has azurerm's no_downtime_resize.go.
_AZURE_ONLINE_GROWTH_GB = 4_095

Refusals = Iterator[tuple[str, str, str]]
"""A field, a message and a remedy."""


@dataclass(frozen=True, kw_only=True)
class EditDriver:
    """The edits of a live machine that a cloud or its provider cannot make."""


def rebuilt_machines(was: Record, found: Found, group: GroupPlan) -> set[str]:
    """The machines that this edit is known to replace."""
    old = machine_records(group.name, was)
    return {each.name for each in group.machines if _rebuilds(old.get(each.name, was), found, group, each)}


def _rebuilds(was: Record, found: Found, group: GroupPlan, machine: Machine) -> bool:
    if isinstance(machine.build, str):
        deployed = found.machines.get(machine.name) or FoundMachine()
        return bool((deployed.build or was["build"]) != machine.build)
    # The fingerprint waits on an Output.
    return bool(was["rebuild"] != group.rebuild + machine.rebuild)


@dataclass(frozen=True)
class MachineEdit:
    """A machine as it is planned, against what it was."""

    was: Record
    found: Found
    cloud: Cloud
    group: GroupPlan
    machine: Machine
    under_pulumi: bool

    @property
    def deployed(self) -> FoundMachine:
        return self.found.machines.get(self.machine.name) or FoundMachine()

    @property
    def rebuilds(self) -> bool:
        return _rebuilds(self.was, self.found, self.group, self.machine)

    @property
    def _changes_subnet(self) -> bool:
        return bool(self.was.get("subnet", self.group.subnet.name) != self.group.subnet.name)

    def refusals(self) -> Refusals:
        yield from self._private_address_refusals()
        yield from self._public_address_refusals()
        inherited = {
            v: self.was["volumes"][v.name] for v in self.machine.volumes if v.name in self.was["volumes"]
        }
        if inherited and self.was["zone"] != zone_number(self.machine):
            yield "zone", "volumes cannot move to another zone", "Put it back, or add a new group."
        new = self.machine.type
        if alien := {old["type"] for old in inherited.values()} - {new.ssd, new.hdd, new.tunable_ssd}:
            message = f"{new.name} cannot attach the volumes that are deployed"
            remedy = "Choose another size, or add a new group and copy the data."
            yield "size", message, remedy + self._way_to_keep(min(alien))
            return
        for volume, old in inherited.items():
            yield from ((f"volumes.{volume.name}", *refusal) for refusal in self._volume_changes(old, volume))
        yield from self._slot_refusals()
        if not self.rebuilds:
            yield from self._in_place_refusals()

    def _private_address_refusals(self) -> Refusals:
        was, name = self.was, self.machine.name
        if self._changes_subnet:
            return
        old, new = self.found.private_ips.get(name) or was["privateIp"], self.machine.private_ip
        if new and old != str(new):
            message = f"{name} keeps {old or 'the address that it was assigned'} for as long as it exists"
            yield "privateIp", message, "Put it back. To move it, disable it under `replicas` for one update."
        if was["privateIp"] and not new and self.cloud == "azure":
            message = f"Azure could give {name} another address once it is not fixed"
            yield "privateIp", message, "Put it back."

    def _public_address_refusals(self) -> Refusals:
        was, name = self.was, self.machine.name
        if not (self.group.public and was.get("public", True)) or name in was.get("ownedIps", ()):
            return
        remedy = "Put it back. To give the address up, disable the machine under `replicas` for one update."
        if self.machine.owned_ip:
            yield "publicIp", f"this would release the public address that {name} has now", remedy
        elif self.cloud == "aws" and (self._changes_subnet or was["zone"] != zone_number(self.machine)):
            # terraform-provider-aws 30028
            message = f"AWS's provider would leave the public address of {name} with the old machine"
            yield "subnet" if self._changes_subnet else "zone", message, remedy

    def _in_place_refusals(self) -> Refusals:
        old, new = find_type(self.cloud, self.deployed.type or self.was["type"]), self.machine.type
        old_gb = self.deployed.boot_gb or self.was["disk"]["sizeGb"]
        if old and old.name != new.name and (obstacle := self._resize_obstacle(old)):
            yield (
                "size",
                f"{old.name} cannot become {new.name} in place: {obstacle}",
                f"Choose another size. {_REBUILD}",
            )
        elif obstacle := self._boot_disk_obstacle(old_gb):
            yield "disk", obstacle, f"Keep it as it is deployed, at {old_gb:.0f}gb. {_REBUILD}"
        elif self._leaves_boot_iops_behind():
            yield (
                "disk",
                "AWS would keep the boot disk's iops, and the baseline of a native image is not known",
                f"Write `iops: {FREE_IOPS}`, which costs nothing extra. {_REBUILD}",
            )
        had, has = self.was.get("identity"), identity_record(self.group)
        if self.cloud == "gcp" and had != has and new.scratch_disks:
            yield (
                "roles",
                "GCP stops a machine to change its identity, which local SSD forbids",
                f"Put it back. {_REBUILD}",
            )
        kept = {volume.name for volume in self.machine.volumes}
        if self.cloud == "aws" and new.local_ssd_gb and self.was["volumes"].keys() - kept:
            message = "on AWS, detaching a volume stops the machine, which would wipe its local SSD"
            yield "volumes", message, f"Put it back. {_REBUILD}"
        if had and not has and self.cloud != "gcp":
            message = f"on {self.cloud} the provider would leave the old identity on a running machine"
            yield "roles", message, f"Put it back. {_REBUILD}"

    def _keeps_local_data(self, machine: MachineType) -> bool:
        return self.group.local_ssd or is_for_storage(self.cloud, machine)

    def _resize_obstacle(self, old: MachineType) -> str | None:
        if self._keeps_local_data(old):
            return "stopping it would wipe its local SSD"
        if self.group.spot and self.cloud == "aws":
            return "AWS cannot resize a spot machine"
        return resize_obstacle(self.cloud, old, self.machine.type)

    def _boot_disk_obstacle(self, old_gb: float) -> str | None:
        old, new = self.was["disk"], self.machine.disk
        if old["type"] != new.type:
            return f"a boot disk cannot change from {old['type']} to {new.type} in place"
        if new.size_gb < old_gb:
            return f"a boot disk cannot shrink from {old_gb:.0f}gb to {new.size_gb}gb"
        if self.cloud == "gcp" and old.get("iops") != new.iops:
            return "on GCP, changing a boot disk's iops would replace the machine"
        return self._boot_growth_obstacle() if new.size_gb > old_gb else None

    def _boot_growth_obstacle(self) -> str | None:
        if self.cloud == "azure" and self.under_pulumi:
            return "Azure cannot grow the boot disk of a running machine"
        # For any change of `os_disk`, azurerm deallocates the machine (linux_virtual_machine_resource.go).
        if self.cloud == "azure" and self._keeps_local_data(self.machine.type):
            return "on Azure, growing a boot disk stops the machine, which would wipe its local SSD"
        if self.cloud == "gcp" and self.under_pulumi and isinstance(self.group.image, NativeImage):
            return "on GCP, a boot disk made from a native image is left as it was created"
        return None

    def _leaves_boot_iops_behind(self) -> bool:
        is_dropped = (self.was["disk"].get("iops") or 0) > FREE_IOPS and not self.machine.disk.iops
        return is_dropped and self.cloud == "aws" and isinstance(self.group.image, NativeImage)

    def _way_to_keep(self, disk_type: str) -> str:
        """The end of a remedy, for a type of volume that `iops` or `throughput` may have chosen."""
        if self.cloud == "aws" or not (fields := free_performance(self.cloud, disk_type)):
            return ""
        return f" If you removed `iops` or `throughput`, write `{fields}` instead, which cost nothing extra."

    def _slot_refusals(self) -> Refusals:
        names = {volume.name for volume in self.machine.volumes}
        leaving = {old["slot"]: name for name, old in self.was["volumes"].items() if name not in names}
        for volume in self.machine.volumes:
            if volume.name not in self.was["volumes"] and volume.slot in leaving:
                message = f"its slot is still taken by '{leaving[volume.slot]}'"
                yield f"volumes.{volume.name}", message, "Remove that volume first, or choose another `slot`."

    def _volume_changes(self, old: Record, volume: Volume) -> Iterator[tuple[str, str]]:
        old_gb = self.found.volume_gb.get(self.machine.volume_name(volume)) or old["sizeGb"]
        disk = volume.disk
        if disk.size_gb < old_gb:
            yield (
                f"a volume cannot shrink from {old_gb:.0f}gb to {disk.size_gb}gb",
                f"Keep it at {old_gb:.0f}gb. {_NEW_VOLUME}",
            )
        if (
            self.cloud == "azure"
            and disk.type != "PremiumV2_LRS"
            and old_gb <= _AZURE_ONLINE_GROWTH_GB < disk.size_gb
        ):
            yield (
                f"Azure cannot grow an attached volume past {_AZURE_ONLINE_GROWTH_GB}gb",
                f"Use at most {_AZURE_ONLINE_GROWTH_GB}gb. {_NEW_VOLUME}",
            )
        if disk.type != old["type"]:
            yield (
                f"a volume cannot change from {old['type']} to {disk.type}",
                f"Put it back. {_NEW_VOLUME}{self._way_to_keep(old['type'])}",
            )
        if volume.slot != old["slot"]:
            yield "an attached volume cannot move to another slot", f"Keep it at `slot: {old['slot']:.0f}`."
