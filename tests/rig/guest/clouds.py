"""Plays each cloud: turns the inputs of a machine's resources into what its guest finds at boot.

It reads only what the cloud is sent, and nothing of how Triptych made it.
"""

import json
from base64 import b64decode
from dataclasses import dataclass
from uuid import NAMESPACE_URL, uuid5

from tests.support import MACHINE


@dataclass(frozen=True)
class Volume:
    id: str
    size_gb: int
    device: dict
    """The arguments of QEMU's `device_add`."""


@dataclass(frozen=True)
class Machine:
    name: str
    facts: dict
    """Its entry in the stack's output `machines`."""
    uuid: str
    files: dict
    """What the guest is given, by path."""
    disk_rules: str
    """A shell command that prints the udev rules which name this cloud's disks."""
    has_cloud_init: bool
    volumes: list

    @classmethod
    def of(cls, name, resources, outputs):
        """Takes the resources and outputs of `triptych.testing.run`, or of a `Stack` that has no secrets."""
        cloud, facts = outputs["cloud"], outputs["machines"][name]
        [instance] = [each for each in resources if (each.type, each.name) == (MACHINE[cloud], name)]
        # On GCP and Azure a rebuilt machine has the old one's id, but not its inputs.
        uuid = str(uuid5(NAMESPACE_URL, json.dumps([instance.id, instance.inputs], sort_keys=True)))
        play = {"aws": _aws, "gcp": _gcp, "azure": _azure}[cloud]
        return cls(name, facts, uuid, **play(instance, resources, uuid))


def _aws(instance, resources, uuid):
    """EC2 serves the user data as it is, compressed or not, and an EBS volume's serial is its id."""
    assert "keyName" not in instance.inputs, (
        "The guest does not play a key pair, which opens the default user."
    )
    ids = [
        each.inputs["volumeId"]
        for each in resources
        if each.type == "aws:ec2/volumeAttachment:VolumeAttachment"
        and each.inputs["instanceId"] == instance.id
    ]
    return {
        "files": _no_cloud(uuid, instance.id, b64decode(instance.inputs.get("userDataBase64", ""))),
        # systemd's own rules. Only the model is the rig's, because QEMU cannot set it.
        "disk_rules": "sed 's/$attr{model}/Amazon Elastic Block Store/' /lib/udev/rules.d/60-persistent-storage.rules",
        "has_cloud_init": True,
        "volumes": [
            Volume(id, _inputs(resources, id)["size"], {"driver": "nvme", "serial": id.replace("-", "")})
            for id in ids
        ],
    }


def _gcp(instance, resources, uuid):
    """Follows cloud-init's DataSourceGCE. The metadata's files are for the image's `rig-gcp-*` services."""
    metadata = instance.inputs["metadata"]
    user_data = metadata.get("user-data", "").encode()
    if metadata.get("user-data-encoding") == "base64":
        user_data = b64decode(user_data)
    files = {f"/run/rig/gcp/instance/{key}": value for key, value in metadata.items()}
    return {
        "files": files | _no_cloud(uuid, instance.inputs["name"], user_data),
        # Debian 12 does not package Google's rules. Like them, this takes the serial that scsi_id reads.
        "disk_rules": """echo 'KERNEL=="sd*[a-z]", SYMLINK+="disk/by-id/google-$env{ID_SERIAL_SHORT}"'""",
        "has_cloud_init": "ubuntu" in instance.inputs["bootDisk"]["initializeParams"]["image"],
        "volumes": [
            Volume(
                disk["source"],
                _inputs(resources, disk["source"])["size"],
                _scsi("Google", "PersistentDisk", serial=disk["deviceName"]),
            )
            for disk in instance.inputs.get("attachedDisks", [])
        ],
    }


def _azure(instance, resources, uuid):
    """Follows `read_azure_ovf` in cloud-init's DataSourceAzure: the administrator is the default user.

    Volumes come by SCSI, so the types that attach them by NVMe are not played.
    """
    profile = instance.inputs["osProfile"]
    assert "adminPassword" not in profile, "The guest does not play an administrator's password."
    linux = profile["linuxConfiguration"]
    keys = [key["keyData"] for key in linux["ssh"]["publicKeys"]]
    config = {
        "system_info": {"default_user": {"name": profile["adminUsername"]}},
        "ssh_pwauth": not linux.get("disablePasswordAuthentication", False),
    }
    files = _no_cloud(uuid, profile["computerName"], b64decode(profile.get("customData", "")), keys)
    # waagent's own rules. QEMU has no VMBus, so its SCSI controller stands in for the one that has data disks.
    controller = 's/ATTRS{device_id}=="{f8b3781b-[^"]*"/DRIVERS=="virtio_scsi"/'
    return {
        "files": files | {"/etc/cloud/cloud.cfg.d/90-datasource.cfg": json.dumps(config)},
        "disk_rules": f"sed '{controller}' /usr/local/share/66-azure-storage.rules",
        "has_cloud_init": True,
        "volumes": [
            Volume(
                disk["managedDisk"]["id"],
                _inputs(resources, disk["managedDisk"]["id"])["diskSizeGB"],
                _scsi("Msft", "Virtual Disk", lun=int(disk["lun"])) | {"scsi-id": 0},
            )
            for disk in instance.inputs["storageProfile"]["dataDisks"]
        ],
    }


def _no_cloud(instance_id, hostname, user_data, keys=()):
    meta_data = {"instance-id": instance_id, "local-hostname": hostname, "public-keys": list(keys)}
    folder = "/var/lib/cloud/seed/nocloud"
    return {f"{folder}/meta-data": json.dumps(meta_data), f"{folder}/user-data": user_data}


def _scsi(vendor, product, **more):
    return {"driver": "scsi-hd", "vendor": vendor, "product": product, **more}


def _inputs(resources, id):
    [found] = [each for each in resources if each.id == id]
    return found.inputs
