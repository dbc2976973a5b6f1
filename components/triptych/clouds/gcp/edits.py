"""The edits of a deployed instance that GCP or its provider cannot make."""

from collections.abc import Iterator

from triptych.changes.machines import OR_REBUILD, EditDriver, EditRefusal, MachineEdit
from triptych.changes.records import identity_record
from triptych.plan.model import NativeImage


def _in_place_refusals(edit: MachineEdit) -> Iterator[EditRefusal]:
    disk = edit.machine.disk
    if edit.was["disk"].get("iops") != disk.iops:
        yield edit.boot_disk_refusal("on GCP, changing a boot disk's iops would replace the machine")
    elif disk.size_gb > edit.old_boot_gb and edit.under_pulumi and isinstance(edit.group.image, NativeImage):
        yield edit.boot_disk_refusal("on GCP, a boot disk made from a native image is left as it was created")
    if edit.was.get("identity") != identity_record(edit.group) and edit.machine.type.scratch_disks:
        message = "GCP stops a machine to change its identity, which local SSD forbids"
        yield "roles", message, f"Put it back. {OR_REBUILD}"


EDITS = EditDriver(
    resizes_spot_machines=True,
    removes_identity=True,
    address_refusals=lambda edit: (),
    volume_refusals=lambda edit, volume: (),
    in_place_refusals=_in_place_refusals,
)
