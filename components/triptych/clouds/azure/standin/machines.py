"""Virtual machines, their disks, and the scale sets that keep them apart."""

from collections.abc import Iterator

from triptych.core.wire import dig
from triptych.sandbox.provider.cloud import Cloud, Record
from triptych.sandbox.provider.dialect import Kind
from triptych.sandbox.provider.disks import require_within, settle
from triptych.sandbox.provider.draft import Draft, require
from triptych.sandbox.provider.values import Properties, value_at

_V2 = "PremiumV2_LRS"
# The public regions that Microsoft's list for Premium SSD v2 leaves out, and those where it has only some zones.
_WITHOUT_V2 = """
australiacentral belgiumcentral chilecentral denmarkeast francesouth indiasouthcentral koreasouth qatarcentral
southafricawest uaecentral westindia
"""
_ZONES_WITH_V2 = {"japanwest": 2}
_FOUR_TIB = 4_096


def _launch(draft: Draft) -> None:
    if not dig(draft.inputs, "storageProfile", "osDisk", "managedDisk", "id"):
        draft.computed["storageProfile"] = draft.kept("storageProfile") or _create_os_disk(draft)
    os_disk_gb = "storageProfile.osDisk.diskSizeGB"
    draft.refuse_shrinking(os_disk_gb)
    require(
        not (draft.changes(os_disk_gb) and value_at(draft.inputs, os_disk_gb)),
        "OperationNotAllowed: an OS disk can be resized only while its machine is deallocated",
    )
    zones = draft.inputs.get("zones")
    for device_id, _ in _devices(draft.inputs, draft.computed):
        device = draft.attach(device_id)
        if device.kind == "compute.Disk":
            require(device.inputs.get("zones") == zones, f"{device.id} is not in the machine's zone")
    luns = [disk["lun"] for disk in dig(draft.inputs, "storageProfile", "dataDisks") or []]
    require(len(luns) == len(set(luns)), "two data disks have the same lun")
    for scale_set in draft.cloud.used_by(draft.id, "compute.VirtualMachineScaleSet"):
        theirs = scale_set.inputs.get("zones")
        require(not theirs or (zones and zones[0] in theirs), f"it is in none of the zones of {scale_set.id}")
    if draft.inputs.get("priority") == "Spot":
        size = dig(draft.inputs, "hardwareProfile", "vmSize") or ""
        require(not size.startswith("Standard_B"), f"{size} is not offered as a Spot machine")


def _create_os_disk(draft: Draft) -> Properties:
    name = dig(draft.inputs, "storageProfile", "osDisk", "name")
    name = name or f"{draft.computed['name']}_OsDisk_1_{draft.seed[:32]}"
    disk_id = f"{draft.id.rsplit('/', 2)[0]}/disks/{name}"
    require(not draft.cloud.get(disk_id), f"its OS disk would be {disk_id}, which already exists")
    draft.cloud.put(Record(disk_id, "azure-native:compute:Disk", {"zones": draft.inputs.get("zones")}, {}))
    return {"osDisk": {"name": name, "managedDisk": {"id": disk_id}}}


def _devices(inputs: Properties, computed: Properties) -> Iterator[tuple[str, Properties]]:
    """A machine's disks and interfaces: the id of each, and how it is attached."""
    os_disk = dig(inputs, "storageProfile", "osDisk") or {}
    if made := dig(computed, "storageProfile", "osDisk", "managedDisk", "id"):
        yield made, os_disk
    disks = [os_disk, *(dig(inputs, "storageProfile", "dataDisks") or [])]
    for device in [*disks, *(dig(inputs, "networkProfile", "networkInterfaces") or [])]:
        if device_id := dig(device, "id") or dig(device, "managedDisk", "id"):
            yield device_id, device


def _delete(cloud: Cloud, machine: Record) -> None:
    cloud.remove(machine.id)
    for device_id, device in _devices(machine.inputs, machine.computed):
        if device.get("deleteOption") == "Delete":
            cloud.remove(device_id)


def _disk(draft: Draft) -> None:
    draft.refuse_shrinking("diskSizeGB")
    sku, size = dig(draft.inputs, "sku", "name"), draft.inputs.get("diskSizeGB")
    if sku == _V2:
        _require_v2_on_offer(draft)
        iops, throughput = settle(draft, "diskIOPSReadWrite", 3_000), settle(draft, "diskMBpsReadWrite", 125)
        require_within("IOPS", iops, 3_000, min(80_000, max(3_000, 500 * size)) if size else 80_000)
        require_within("throughput", throughput, 125, iops // 4)
    elif sku != "UltraSSD_LRS" and size and draft.before:
        crosses = (draft.before.inputs.get("diskSizeGB") or size) < _FOUR_TIB <= size
        require(
            not (crosses and draft.cloud.users(draft.id, "compute.VirtualMachine")),
            f"an attached disk cannot grow to {_FOUR_TIB} GB or more from below that: detach it first",
        )


def _require_v2_on_offer(draft: Draft) -> None:
    if draft.before:
        return
    location = draft.computed.get("location")
    require(location not in _WITHOUT_V2.split(), f"{_V2} is not offered in {location}")
    if most := _ZONES_WITH_V2.get(location or ""):
        # Each subscription numbers the zones in its own way, so here they are the first ones to be used.
        zones = set(draft.inputs.get("zones", ()))
        for other in draft.cloud.all():
            if dig(other.inputs, "sku", "name") == _V2 and other.computed.get("location") == location:
                zones.update(other.inputs.get("zones", ()))
        require(len(zones) <= most, f"{_V2} is offered in only {most} zones of {location}")


def _disk_state(cloud: Cloud, disk: Record) -> Properties:
    machines = cloud.users(disk.id, "compute.VirtualMachine")
    return {"diskState": "Attached", "managedBy": machines[0].id} if machines else {"diskState": "Unattached"}


def _scale_set(draft: Draft) -> None:
    if draft.inputs.get("orchestrationMode") == "Flexible":
        domains = draft.inputs.get("platformFaultDomainCount")
        require(domains, "a Flexible scale set needs a platformFaultDomainCount")
        require(
            domains == 1 or not draft.inputs.get("zones"), "a Flexible scale set in zones has 1 fault domain"
        )


KINDS = {
    "compute.Disk": Kind(
        build=_disk,
        longest_name=80,
        fixed="creationData zones",
        observe=_disk_state,
    ),
    "compute.VirtualMachine": Kind(
        name_input="vmName",
        build=_launch,
        longest_name=64,
        fixed="evictionPolicy osProfile plan priority storageProfile.imageReference storageProfile.osDisk.name"
        " zones",
        delete=_delete,
    ),
    "compute.VirtualMachineScaleSet": Kind(
        name_input="vmScaleSetName",
        build=_scale_set,
        longest_name=64,
        fixed="orchestrationMode platformFaultDomainCount",
    ),
}
