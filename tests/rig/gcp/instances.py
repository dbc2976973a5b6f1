"""What Compute Engine fills in on an instance, and the verbs that change one."""

from tests.rig.gcp.links import link_to, path_of
from tests.rig.loopback import ApiError

_NEED_A_STOP = {"setMachineType", "updateShieldedInstanceConfig"}


def launch(compute, instance):
    for number, interface in enumerate(instance["networkInterfaces"]):
        interface["name"] = f"nic{number}"
        _connect(compute, interface)
    disks, instance["disks"] = instance["disks"], []
    for disk in disks:
        if parameters := disk.pop("initializeParams", None):
            disk["source"] = _create_boot_disk(compute, instance, parameters)
        _attach(compute, instance, disk)


def act(compute, instance, verb, body, query):
    if verb in _NEED_A_STOP and instance["status"] == "RUNNING":
        raise ApiError(400, "resourceNotReady", f"{verb} needs a stopped instance")
    interface = instance["networkInterfaces"][0]
    match verb:
        case "stop":
            instance["status"] = "TERMINATED"
        case "start":
            instance["status"] = "RUNNING"
        case "setMachineType":
            instance["machineType"] = body["machineType"]
        case "setTags":
            instance["tags"] = body
        case "setMetadata":
            instance["metadata"] = body
        case "setDeletionProtection":
            instance["deletionProtection"] = query["deletionProtection"] == "true"
        case "updateShieldedInstanceConfig":
            instance["shieldedInstanceConfig"] = body
        case "attachDisk":
            _attach(compute, instance, body)
        case "detachDisk":
            instance["disks"] = [d for d in instance["disks"] if d["deviceName"] != query["deviceName"]]
        case "addAccessConfig":
            _connect(compute, interface, accessConfigs=[body])
        case "deleteAccessConfig":
            del interface["accessConfigs"]
        case "updateNetworkInterface":
            _connect(compute, interface, **body)
        case _:
            raise ApiError(400, "notImplemented", f"The rig lacks {verb}")


def _connect(compute, interface, **changes):
    interface.update(changes)
    interface["network"] = compute.get(interface["subnetwork"])["network"]
    interface.setdefault("stackType", "IPV4_ONLY")
    interface.setdefault("networkIP", compute.free_address(interface["subnetwork"]))
    for access in interface.get("accessConfigs", []):
        defaults = {"name": "external-nat", "networkTier": "PREMIUM", "natIP": compute.free_address()}
        access.update(defaults | access)


def _create_boot_disk(compute, instance, parameters):
    zone = path_of(instance["zone"])
    disk = {
        "name": instance["name"],
        "sizeGb": parameters.pop("diskSizeGb", None),
        "type": parameters.pop("diskType", link_to(f"{zone}/diskTypes/pd-standard")),
        "sourceImage": compute.images.get(path_of(parameters.pop("sourceImage")))["selfLink"],
    }
    return link_to(compute.insert(f"{zone}/disks", parameters | disk))


def _attach(compute, instance, attachment):
    disk = compute.get(attachment["source"])
    if disk["zone"] != instance["zone"] or compute.users(disk):
        raise ApiError(400, "invalid", f"The disk '{disk['name']}' is in use or in another zone")
    defaults = {"deviceName": f"persistent-disk-{len(instance['disks'])}", "mode": "READ_WRITE"}
    instance["disks"].append(defaults | attachment | {"type": "PERSISTENT", "diskSizeGb": disk["sizeGb"]})
