"""Instances and their disks."""

from triptych.clouds.gcp.standin.ids import API, service_account_id
from triptych.clouds.gcp.standin.network import reservation, reserve, subnet_of
from triptych.core.wire import dig
from triptych.sandbox.provider.cloud import Cloud, Record
from triptych.sandbox.provider.dialect import Kind
from triptych.sandbox.provider.disks import require_within, settle
from triptych.sandbox.provider.draft import Draft, require
from triptych.sandbox.provider.values import Properties, value_at

_BOOT = "bootDisk.initializeParams."
# The zones of each place's region that lack a series, by Google's page "Regions and zones" (2026-10-28).
_LACKING = {
    "c4a": "asia-east2 asia-northeast2 asia-northeast3 australia-southeast1-a australia-southeast1-b"
    " europe-north2-c europe-west6-a europe-west6-c europe-west8 europe-west9 southamerica-east1-a"
    " southamerica-east1-b us-west1-b",
    "c4": "asia-northeast1-a asia-northeast2-b australia-southeast1-a europe-west6-a europe-west8-a",
    "n4": "asia-east2-b asia-northeast2-b",
    "n2": "europe-north2 northamerica-south1",
    "n2d": "europe-north2 northamerica-south1",
    "t2d": "asia-northeast3 europe-north2 northamerica-south1",
}


def _launch(draft: Draft) -> None:
    if not draft.before or draft.changes("machineType"):
        _require_offered(draft.inputs["machineType"].rpartition("/")[2], draft.place["zone"])
    if dig(draft.inputs, "bootDisk", "source") is None:
        boot_disk = draft.id.replace("/instances/", "/disks/")
        require(not draft.cloud.get(boot_disk), f"its boot disk would be {boot_disk}, which already exists")
    for name in ("machineType", "serviceAccount", "shieldedInstanceConfig"):
        require(
            draft.inputs.get("allowStoppingForUpdate") or not draft.changes(name),
            f"changing {name} stops the machine: set allowStoppingForUpdate",
        )
        # Compute Engine asks for `discardLocalSsd` to stop such a machine, and the provider does not send it.
        require(
            not (draft.inputs.get("scratchDisks") and draft.changes(name)),
            f"changing {name} stops the machine, which its local SSD forbids",
        )
    if email := dig(draft.inputs, "serviceAccount", "email"):
        require("@" in email or email == "default", f"{email} is not a service account's address")
        draft.refer(service_account_id(email))
    _schedule(draft.inputs)
    draft.refuse_shrinking(f"{_BOOT}size")
    _provision(draft, _BOOT)
    for disk in draft.cloud.used_by(draft.id, "compute.Disk"):
        require(disk.computed["zone"] == draft.place["zone"], f"{disk.id} is not in the machine's zone")
    earlier = draft.before.computed["networkInterfaces"] if draft.before else []
    draft.computed["networkInterfaces"] = [
        _connect(draft, interface, earlier[index] if index < len(earlier) else {})
        for index, interface in enumerate(draft.inputs["networkInterfaces"])
    ]


def _require_offered(machine_type: str, zone: str) -> None:
    lacking = _LACKING.get(machine_type.partition("-")[0], "").split()
    is_missing = zone in lacking or zone.rpartition("-")[0] in lacking
    require(not is_missing, f"Machine type with name '{machine_type}' does not exist in zone '{zone}'")


def _provision(draft: Draft, prefix: str = "") -> None:
    """Holds a disk, or the one whose inputs start with `prefix`, to Google's "About Hyperdisk Balanced"."""
    paths = [prefix + name for name in ("type", "size", "provisionedIops", "provisionedThroughput")]
    kind, size, iops, throughput = (value_at(draft.inputs, path) for path in paths)
    if kind in ("pd-standard", "pd-balanced", "pd-ssd"):
        require(not (iops or throughput), f"IOPS and throughput cannot be specified with disk type {kind}")
    if kind != "hyperdisk-balanced":
        return
    if not draft.before:
        require(bool(iops) == bool(throughput), "a new Hyperdisk takes both IOPS and throughput, or neither")
    size = size or 100
    iops = settle(draft, paths[2], 500 * size if size <= 6 else min(160_000, 3_000 + 6 * size))
    throughput = settle(draft, paths[3], 140 if size <= 6 else min(2_400, 140 + size * 3 // 2))
    if not draft.before or draft.changes(paths[2]) or draft.changes(paths[3]):
        require_within("IOPS", iops, min(3_000, 500 * size), min(160_000, 500 * size))
        require_within("throughput", throughput, max(140, iops // 256), min(2_400, iops // 4))


def _schedule(inputs: Properties) -> None:
    scheduling = inputs.get("scheduling", {})
    if scheduling.get("provisioningModel") == "SPOT":
        require(
            scheduling.get("preemptible") and scheduling.get("automaticRestart") is False,
            "a Spot VM must be preemptible, with automaticRestart off",
        )
    elif inputs.get("guestAccelerators") or inputs["machineType"].startswith(("a2-", "a3-", "g2-", "g4-")):
        terminates = scheduling.get("onHostMaintenance") == "TERMINATE"
        require(terminates, "a machine with a GPU cannot migrate: set onHostMaintenance to TERMINATE")


def _connect(draft: Draft, interface: Properties, earlier: Properties) -> Properties:
    computed: Properties = {}
    if subnet := subnet_of(draft, interface):
        kept = earlier.get("networkIp") if earlier.get("subnetwork") == subnet.id else None
        computed = {
            "subnetwork": subnet.id,
            "networkIp": _use(draft, interface.get("networkIp") or kept, subnet),
        }
    if accesses := interface.get("accessConfigs"):
        kept = earlier.get("accessConfigs", [{}])[0].get("natIp")
        computed["accessConfigs"] = [{"natIp": _use(draft, accesses[0].get("natIp") or kept, None)}]
    return computed


def _use(draft: Draft, wanted: str | None, subnet: Record | None) -> str:
    if reserved := reservation(draft, wanted, subnet):
        return str(draft.attach(reserved.id).computed["address"])
    return reserve(draft, wanted, subnet)


def _replaced(old: Properties, new: Properties) -> str:
    """A boot disk keeps its performance if that is left out, and takes no other in place."""
    performance = (f"{_BOOT}provisionedIops", f"{_BOOT}provisionedThroughput")
    changed = [path for path in performance if value_at(new, path) not in (None, value_at(old, path))]
    return " ".join([*changed, _readdressed(old, new)])


def _readdressed(old: Properties, new: Properties) -> str:
    """An interface takes a new address in place only when it moves to another subnet."""
    for before, after in zip(old["networkInterfaces"], new["networkInterfaces"], strict=False):
        stays = dig(before, "subnetwork") == dig(after, "subnetwork")
        if stays and dig(after, "networkIp") not in (None, dig(before, "networkIp")):
            return "networkInterfaces.networkIp"
    return ""


def _shrinks(old: Properties, new: Properties) -> str:
    before, after = old.get("size"), new.get("size")
    return "size" if isinstance(before, int) and isinstance(after, int) and after < before else ""


def _disk_users(cloud: Cloud, disk: Record) -> Properties:
    return {"users": [API + machine.id for machine in cloud.users(disk.id, "compute.Instance")]}


KINDS = {
    "compute.Disk": Kind(
        build=_provision,
        replaced_by="description image snapshot type",
        replaced_if=_shrinks,
        chosen="provisionedIops provisionedThroughput",
        observe=_disk_users,
    ),
    "compute.Instance": Kind(
        build=_launch,
        replaced_by="bootDisk.initializeParams.image bootDisk.initializeParams.type bootDisk.source"
        " guestAccelerators hostname metadataStartupScript networkInterfaces.nicType scheduling.preemptible"
        " scheduling.provisioningModel scratchDisks",
        replaced_if=_replaced,
        takes_along="compute.InstanceGroupMembership",
    ),
    "compute.ResourcePolicy": Kind(replaced_by="groupPlacementPolicy"),
}
