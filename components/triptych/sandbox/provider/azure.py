"""Azure: an id is a path of names. The provider replaces little, and leaves the cloud to refuse the rest."""

import re
from collections.abc import Iterator
from typing import ClassVar

from triptych.sandbox.provider.cloud import Cloud, CloudError, Record
from triptych.sandbox.provider.dialect import Dialect, Draft, collection, kind_of, listed
from triptych.sandbox.provider.diff import differences
from triptych.sandbox.provider.schema import Schema
from triptych.sandbox.provider.values import MASK, UNKNOWN, Properties, PropertyPath, spell, texts
from triptych.wire import dig

SUBSCRIPTION = "00000000-0000-0000-0000-000000000001"

_NAME_INPUTS = {"compute.VirtualMachine": "vmName", "compute.VirtualMachineScaleSet": "vmScaleSetName"}
_NAMESPACES = {
    "managedidentity": "ManagedIdentity",
    "keyvault": "KeyVault",
    "containerservice": "ContainerService",
}
# Images are taken on trust, and the network watchers' group is Azure's own.
_REFERENCE = re.compile(
    r"(?i)/subscriptions/[^/]+/resourceGroups/(?!NetworkWatcherRG(/|$))[^/]+(?!.*/images/)(/providers/\S+)?"
)
_IMMUTABLE = {
    "compute.Disk": "creationData zones",
    "compute.VirtualMachine": "osProfile plan priority storageProfile.imageReference storageProfile.osDisk.name zones",
    "network.NatGateway": "sku zones",
    "network.PublicIPAddress": "zones",
}


class Azure(Dialect):
    REPLACED_BY: ClassVar = {"*": "location scope"}

    def name_input(self, token: str, schema: Schema) -> str | None:
        """`StorageAccount` is named by `accountName`: the longest input that ends as the type does."""
        kind = kind_of(token)
        fitting = (
            name
            for name in schema.fields
            if name[0].islower() and f"{kind}Name".lower().endswith(name.lower())
        )
        return _NAME_INPUTS.get(kind) or max(fitting, key=len, default=None)

    def replaces(self, token: str, schema: Schema, path: PropertyPath, old: object, new: object) -> bool:
        in_id = ["resourceGroupName", self.name_input(token, schema), *self._parents(token, schema)]
        return path[0] in in_id or super().replaces(token, schema, path, old, new)

    def foresee(self, token: str, schema: Schema, inputs: Properties, before: Record | None) -> Properties:
        # Of an update's outputs, the real provider vouches only for the name and the location.
        known: Properties = {key: before.computed.get(key) for key in ("name", "location")} if before else {}
        if isinstance(configurations := inputs.get("ipConfigurations"), list):
            known["ipConfigurations"] = [{"privateIPAddress": UNKNOWN} for _ in configurations]
        return known

    def identify(self, draft: Draft) -> str:
        name = draft.inputs.get(self.name_input(draft.type, draft.schema) or "", draft.seed[:12])
        if draft.kind == "resources.ResourceGroup":
            return self._group(name)
        module, _, kind = draft.kind.partition(".")
        parents = "".join(
            f"/{collection(parent.removesuffix('Name'))}/{draft.inputs[parent]}"
            for parent in self._parents(draft.type, draft.schema)
        )
        namespace = _NAMESPACES.get(module, module.capitalize())
        return f"{self._scope(draft)}/providers/Microsoft.{namespace}{parents}/{collection(kind)}/{name}"

    def build(self, draft: Draft) -> None:
        draft.computed = {"name": draft.id.rpartition("/")[2], "provisioningState": "Succeeded"}
        if draft.before:
            _refuse_immutable(draft, draft.before)
        self._enter_parents(draft)
        _name_inline_children(draft)
        for path, text in texts(draft.inputs):
            if _REFERENCE.fullmatch(text) and path[0] != "tags":
                draft.refer(text)
        match draft.kind:
            case "network.PublicIPAddress":
                draft.computed["ipAddress"] = draft.address(draft.kept("ipAddress"))
            case "network.NetworkInterface":
                _connect(draft)
            case "compute.Disk" if draft.before:
                draft.refuse_shrinking(draft.inputs.get("diskSizeGB"), draft.before.inputs.get("diskSizeGB"))
            case "compute.VirtualMachine":
                _launch(draft)
            case "storage.StorageAccount":
                draft.claim(f"the storage account name {draft.computed['name']}")

    def delete(self, cloud: Cloud, record: Record) -> None:
        cloud.remove(record.id)
        if kind_of(record.type) == "compute.VirtualMachine":
            for device_id, device in _devices(record.inputs, record.computed):
                if device.get("deleteOption") == "Delete":
                    cloud.remove(device_id)

    def invoke(self, cloud: Cloud, token: str, args: Properties) -> Properties | None:
        if token == "azure-native:authorization:getClientConfig":
            identity = dict.fromkeys(("clientId", "objectId", "tenantId"), SUBSCRIPTION)
            return identity | {"subscriptionId": self._subscription}
        return None

    @property
    def _subscription(self) -> str:
        return self.config.get("subscriptionId") or SUBSCRIPTION

    def _group(self, name: str) -> str:
        return f"/subscriptions/{self._subscription}/resourceGroups/{name}"

    def _scope(self, draft: Draft) -> str:
        group = draft.inputs.get("resourceGroupName")
        return self._group(group) if group else str(draft.inputs.get("scope", ""))

    def _parents(self, token: str, schema: Schema) -> list[str]:
        own = ("resourceGroupName", self.name_input(token, schema))
        return [
            name
            for name, field in schema.fields.items()
            if field.required and name.endswith("Name") and name not in own
        ]

    def _enter_parents(self, draft: Draft) -> None:
        location = self.config.get("location")
        if draft.kind != "resources.ResourceGroup" and _REFERENCE.fullmatch(scope := self._scope(draft)):
            group = draft.refer(scope)
            location = location or group.computed.get("location")
            # Other services do not always spell a parent as its input is named.
            if draft.kind.startswith("network.") and self._parents(draft.type, draft.schema):
                draft.refer(draft.id.rsplit("/", 2)[0])
        if "location" in draft.schema.fields:
            draft.computed["location"] = draft.inputs.get("location") or location


def _refuse_immutable(draft: Draft, before: Record) -> None:
    for change in differences(before.inputs, draft.inputs):
        if change.old != MASK and listed(change.path, _IMMUTABLE.get(draft.kind, "").split()):
            raise CloudError(f"PropertyChangeNotAllowed: changing {spell(change.path)} is not allowed")


def _name_inline_children(draft: Draft) -> None:
    """Inline subnets, rules and pools have ids of their own."""
    for key, children in draft.inputs.items():
        if isinstance(children, list) and children and all(dig(child, "name") for child in children):
            draft.computed[key] = [{"id": f"{draft.id}/{key}/{child['name']}"} for child in children]
            for child in draft.computed[key]:
                draft.claim(child["id"])


def _connect(draft: Draft) -> None:
    earlier = (
        {each["id"]: each for each in draft.before.computed.get("ipConfigurations", [])}
        if draft.before
        else {}
    )
    given = draft.inputs.get("ipConfigurations", [])
    for configuration, computed in zip(given, draft.computed.get("ipConfigurations", []), strict=False):
        if public := dig(configuration, "publicIPAddress", "id"):
            draft.attach(public)
        if subnet_id := dig(configuration, "subnet", "id"):
            kept = earlier.get(computed["id"], {})
            wanted = kept.get("privateIPAddress") if dig(kept, "subnet", "id") == subnet_id else None
            wanted = configuration.get("privateIPAddress") or wanted
            address = draft.address(wanted, _prefix(draft.refer(subnet_id), subnet_id), subnet_id)
            computed |= {"subnet": {"id": subnet_id}, "privateIPAddress": address}


def _prefix(holder: Record, subnet_id: str) -> str:
    inline = (each for each in holder.inputs.get("subnets", []) if subnet_id.endswith(f"/{each['name']}"))
    subnet = next(inline, holder.inputs)
    return str(subnet.get("addressPrefix") or subnet["addressPrefixes"][0])


def _launch(draft: Draft) -> None:
    os_disk = dig(draft.inputs, "storageProfile", "osDisk") or {}
    if not dig(os_disk, "managedDisk", "id"):
        name = os_disk.get("name") or f"{draft.computed['name']}_OsDisk_1_{draft.seed[:32]}"
        disk_id = f"{draft.id.rsplit('/', 2)[0]}/disks/{name}"
        if draft.before:
            earlier = draft.before.computed["storageProfile"]["osDisk"]
            name, disk_id = earlier["name"], earlier["managedDisk"]["id"]
            old_size = dig(draft.before.inputs, "storageProfile", "osDisk", "diskSizeGB")
            draft.refuse_shrinking(os_disk.get("diskSizeGB"), old_size)
        else:
            _create_os_disk(draft, disk_id)
        draft.computed["storageProfile"] = {"osDisk": {"name": name, "managedDisk": {"id": disk_id}}}
    for device_id, _ in _devices(draft.inputs, draft.computed):
        device = draft.attach(device_id)
        if kind_of(device.type) == "compute.Disk" and device.inputs.get("zones") != draft.inputs.get("zones"):
            raise CloudError(f"{device.id} is not in the machine's zone")


def _create_os_disk(draft: Draft, disk_id: str) -> None:
    if draft.cloud.get(disk_id):
        raise CloudError(f"its OS disk would be {disk_id}, which already exists")
    draft.cloud.put(Record(disk_id, "azure-native:compute:Disk", {"zones": draft.inputs.get("zones")}, {}))


def _devices(inputs: Properties, computed: Properties) -> Iterator[tuple[str, Properties]]:
    """A machine's disks and interfaces: the id of each, and how it is attached."""
    os_disk = dig(inputs, "storageProfile", "osDisk") or {}
    if made := dig(computed, "storageProfile", "osDisk", "managedDisk", "id"):
        yield made, os_disk
    disks = [os_disk, *(dig(inputs, "storageProfile", "dataDisks") or [])]
    for device in [*disks, *(dig(inputs, "networkProfile", "networkInterfaces") or [])]:
        if device_id := dig(device, "id") or dig(device, "managedDisk", "id"):
            yield device_id, device
