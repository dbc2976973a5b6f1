"""GCP: an id is a path that ends in the resource's name."""

import re
from ipaddress import IPv4Network
from typing import ClassVar

from triptych.sandbox.provider.cloud import Cloud, CloudError, Record
from triptych.sandbox.provider.dialect import Dialect, Draft, address_claim, collection, kind_of
from triptych.sandbox.provider.schema import Schema
from triptych.sandbox.provider.values import UNKNOWN, Properties, PropertyPath, pattern, texts
from triptych.wire import dig

_API = "https://www.googleapis.com/compute/v1/"
# Images, machine types and the like are Google's, and are taken on trust.
_REFERENCE = re.compile(
    r"projects/[^/]+/(global|regions/[^/]+|zones/[^/]+)/(?!images/|gateways/|\w+Types/|networks/default$)\w+/[^/]+"
)
_FREE_TEXT = {"labels", "metadata", "description"}
# Inputs that may be a bare name, and where that name is looked up.
_BY_NAME = {
    "attachedDisks.source": "zones/{zone}/disks",
    "bootDisk.source": "zones/{zone}/disks",
    "network": "global/networks",
    "networkInterfaces.network": "global/networks",
    "networkInterfaces.subnetwork": "regions/{region}/subnetworks",
    "router": "regions/{region}/routers",
    "subnetwork": "regions/{region}/subnetworks",
}


class Gcp(Dialect):
    REPLACED_BY: ClassVar = {
        "*": "name project region zone location network accountId",
        "compute.Address": "address addressType description networkTier purpose subnetwork",
        "compute.Disk": "description image snapshot type",
        "compute.Firewall": "direction",
        "compute.Instance": "bootDisk.initializeParams.image bootDisk.initializeParams.labels"
        " bootDisk.initializeParams.provisionedIops bootDisk.initializeParams.type bootDisk.source"
        " guestAccelerators hostname metadataStartupScript networkInterfaces.nicType scheduling.preemptible"
        " scheduling.provisioningModel scratchDisks",
        "compute.Network": "autoCreateSubnetworks description",
        "compute.RouterNat": "router",
        "compute.Subnetwork": "description",
    }

    def replaces(self, token: str, schema: Schema, path: PropertyPath, old: object, new: object) -> bool:
        match kind_of(token), pattern(path), old, new:
            case "compute.Disk", "size", int(old), int(new):
                return new < old
            case "compute.Subnetwork", "ipCidrRange", str(old), str(new):
                return not _grows(old, new)
        return super().replaces(token, schema, path, old, new)

    def foresee(self, token: str, schema: Schema, inputs: Properties, before: Record | None) -> Properties:
        if before is None and isinstance(interfaces := inputs.get("networkInterfaces"), list):
            return {"networkInterfaces": [{"networkIp": UNKNOWN} for _ in interfaces]}
        return super().foresee(token, schema, inputs, before)

    def identify(self, draft: Draft) -> str:
        place, name = self._place(draft), draft.inputs.get("name") or draft.inputs.get("accountId")
        if draft.kind == "compute.RouterNat":
            return f"{place['project']}/{place['region']}/{draft.inputs['router']}/{name}"
        scope = next(
            (f"{key}s/{place[key]}/" for key in ("zone", "region") if key in draft.schema.fields), None
        )
        module, _, kind = draft.kind.partition(".")
        if module == "compute":
            scope, kind = scope or "global/", re.sub("^(Region|Global)", "", kind)
        return f"projects/{place['project']}/{scope or ''}{collection(kind)}/{name or draft.seed[:12]}"

    def build(self, draft: Draft) -> None:
        place = self._place(draft)
        draft.computed = {key: value for key, value in place.items() if key in draft.schema.fields}
        if not draft.kind.startswith("compute."):
            return
        draft.computed["selfLink"] = _API + draft.id
        for path, text in texts(draft.inputs):
            target = self._resolve(draft, pattern(path), text)
            if _REFERENCE.fullmatch(target) and _FREE_TEXT.isdisjoint(path):
                (draft.attach if pattern(path) == "attachedDisks.source" else draft.refer)(target)
        if draft.kind == "compute.Address":
            wanted = draft.inputs.get("address") or draft.kept("address")
            subnet = self._subnet(draft, draft.inputs)
            draft.computed["address"] = _reserve(draft, wanted, subnet)
        elif draft.kind == "compute.Instance":
            self._launch(draft)

    def invoke(self, cloud: Cloud, token: str, args: Properties) -> Properties | None:
        if token == "gcp:organizations/getClientConfig:getClientConfig":
            return {
                "project": self._project,
                "region": self.config.get("region"),
                "zone": self.config.get("zone"),
            }
        return None

    @property
    def _project(self) -> str:
        return self.config.get("project") or "sandbox"

    def _place(self, draft: Draft) -> dict[str, str]:
        zone = draft.inputs.get("zone") or self.config.get("zone") or ""
        region = draft.inputs.get("region") or zone.rpartition("-")[0] or self.config.get("region") or ""
        place = {"project": draft.inputs.get("project") or self._project, "region": region, "zone": zone}
        for key in ("zone", "region"):
            if draft.kind.startswith("compute.") and key in draft.schema.fields and not place[key]:
                raise CloudError(f"it needs a {key}: set its `{key}`, or gcp:{key} in the stack's config")
        return place

    def _resolve(self, draft: Draft, where: str, text: str) -> str:
        if where in _BY_NAME and "/" not in text and text != "default":
            return f"projects/{{project}}/{_BY_NAME[where]}/".format(**self._place(draft)) + text
        return text.removeprefix(_API)

    def _subnet(self, draft: Draft, holder: Properties) -> Record | None:
        return draft.cloud.get(self._resolve(draft, "subnetwork", holder.get("subnetwork", "")))

    def _launch(self, draft: Draft) -> None:
        if dig(draft.inputs, "bootDisk", "source") is None:
            boot_disk = draft.id.replace("/instances/", "/disks/")
            if draft.cloud.get(boot_disk):
                raise CloudError(f"its boot disk would be {boot_disk}, which already exists")
        if draft.before and draft.before.inputs["machineType"] != draft.inputs["machineType"]:
            _require_stopping(draft)
        earlier = draft.before.computed["networkInterfaces"] if draft.before else []
        draft.computed["networkInterfaces"] = [
            self._connect(draft, interface, earlier[index] if index < len(earlier) else {})
            for index, interface in enumerate(draft.inputs["networkInterfaces"])
        ]

    def _connect(self, draft: Draft, interface: Properties, earlier: Properties) -> Properties:
        computed: Properties = {}
        if subnet := self._subnet(draft, interface):
            kept = earlier.get("networkIp") if earlier.get("subnetwork") == subnet.id else None
            computed = {
                "subnetwork": subnet.id,
                "networkIp": _use(draft, interface.get("networkIp") or kept, subnet),
            }
        if accesses := interface.get("accessConfigs"):
            kept = earlier.get("accessConfigs", [{}])[0].get("natIp")
            computed["accessConfigs"] = [{"natIp": _use(draft, accesses[0].get("natIp") or kept, None)}]
        return computed


def _require_stopping(draft: Draft) -> None:
    if not draft.inputs.get("allowStoppingForUpdate"):
        raise CloudError("changing the machine type stops the machine: set allowStoppingForUpdate")


def _grows(old: str, new: str) -> bool:
    return new != UNKNOWN and IPv4Network(old).subnet_of(IPv4Network(new))


def _reserve(draft: Draft, wanted: str | None, subnet: Record | None) -> str:
    return draft.address(wanted, subnet.inputs["ipCidrRange"], subnet.id) if subnet else draft.address(wanted)


def _use(draft: Draft, wanted: str | None, subnet: Record | None) -> str:
    """An address for an instance, which may be one that an Address has reserved."""
    if wanted:
        holder = draft.cloud.holder(address_claim(wanted, subnet.id) if subnet else address_claim(wanted))
        if holder and kind_of(holder.type) == "compute.Address":
            draft.attach(holder.id)
            return wanted
    return _reserve(draft, wanted, subnet)
