"""The edits of a deployed virtual machine that Azure or its providers cannot make."""

from collections.abc import Iterator

from triptych.changes.machines import USE_A_NEW_VOLUME, EditDriver, EditRefusal, MachineEdit
from triptych.clouds.azure.volumes import PREMIUM_V2
from triptych.plan.model import Volume

# Microsoft's how-to rounds this to 4 TiB. Azure's error has it exactly, as has azurerm's no_downtime_resize.go.
_MAX_GROWTH_GB = 4_095


def _address_refusals(edit: MachineEdit) -> Iterator[EditRefusal]:
    if edit.was["privateIp"] and not edit.machine.private_ip and not edit.changes_subnet:
        message = f"Azure could give {edit.machine.name} another address once it is not fixed"
        yield "privateIp", message, "Put it back."


def _volume_refusals(edit: MachineEdit, volume: Volume) -> Iterator[EditRefusal]:
    if volume.disk.type != PREMIUM_V2 and edit.old_volume_gb(volume) <= _MAX_GROWTH_GB < volume.disk.size_gb:
        message = f"Azure cannot grow an attached volume past {_MAX_GROWTH_GB}gb"
        yield f"volumes.{volume.name}", message, f"Use at most {_MAX_GROWTH_GB}gb. {USE_A_NEW_VOLUME}"


def _in_place_refusals(edit: MachineEdit) -> Iterator[EditRefusal]:
    grows = edit.machine.disk.size_gb > edit.old_boot_gb
    if grows and edit.under_pulumi:
        yield edit.boot_disk_refusal("Azure cannot grow the boot disk of a running machine")
    elif grows and edit.has_local_data(edit.machine.type):
        # For any change of `os_disk`, azurerm deallocates the machine (linux_virtual_machine_resource.go).
        message = "on Azure, growing a boot disk stops the machine, which would wipe its local SSD"
        yield edit.boot_disk_refusal(message)


EDITS = EditDriver(
    resizes_spot_machines=True,
    removes_identity=False,
    address_refusals=_address_refusals,
    volume_refusals=_volume_refusals,
    in_place_refusals=_in_place_refusals,
)
