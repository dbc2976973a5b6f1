"""Where each field of a description is found in the clouds' resources, by the engine's names."""

from collections.abc import Iterable
from typing import NamedTuple

from triptych.core.driver import Cloud


class StatePaths(NamedTuple):
    """The types of a cloud's machines and volumes, and the dotted paths at which they tell what they are."""

    machine: str
    type: str
    boot_gb: str
    boot_settings: tuple[str, ...]
    interface: str
    """What holds the machine's private address, under the machine's name."""
    private_ip: str
    volume: str
    volume_gb: str
    volume_settings: tuple[str, ...]


STATE_PATHS: dict[Cloud, StatePaths] = {
    "aws": StatePaths(
        machine="aws:ec2/instance:Instance",
        type="instanceType",
        boot_gb="rootBlockDevice.volumeSize",
        boot_settings=("rootBlockDevice.volumeType", "rootBlockDevice.iops"),
        interface="aws:ec2/networkInterface:NetworkInterface",
        private_ip="privateIp",
        volume="aws:ebs/volume:Volume",
        volume_gb="size",
        volume_settings=("type", "iops", "throughput"),
    ),
    "gcp": StatePaths(
        machine="gcp:compute/instance:Instance",
        type="machineType",
        boot_gb="bootDisk.initializeParams.size",
        boot_settings=(),
        interface="gcp:compute/instance:Instance",
        private_ip="networkInterfaces.0.networkIp",
        volume="gcp:compute/disk:Disk",
        volume_gb="size",
        volume_settings=("provisionedIops", "provisionedThroughput"),
    ),
    "azure": StatePaths(
        machine="azure-native:compute:VirtualMachine",
        type="hardwareProfile.vmSize",
        boot_gb="storageProfile.osDisk.diskSizeGB",
        boot_settings=("storageProfile.osDisk.managedDisk.storageAccountType",),
        interface="azure-native:network:NetworkInterface",
        private_ip="ipConfigurations.0.privateIPAddress",
        volume="azure-native:compute:Disk",
        volume_gb="diskSizeGB",
        volume_settings=("sku.name", "diskIOPSReadWrite", "diskMBpsReadWrite"),
    ),
}
VOLUMES = {paths.volume: (paths.volume_gb, *paths.volume_settings) for paths in STATE_PATHS.values()}
MACHINES: dict[str, dict[str, tuple[str, ...]]] = {
    paths.machine: {"size": (paths.type,), "disk": (paths.boot_gb, *paths.boot_settings)}
    for paths in STATE_PATHS.values()
}
FIREWALLS: dict[str, tuple[str, ...]] = {
    "aws:ec2/securityGroup:SecurityGroup": ("ingress",),
    "aws:ec2/defaultSecurityGroup:DefaultSecurityGroup": ("ingress",),
    "gcp:compute/firewall:Firewall": ("allows", "denies", "sourceRanges", "sourceTags", "disabled"),
    "azure-native:network:NetworkSecurityGroup": ("securityRules",),
}
TAG_COPIES: dict[str, tuple[str, ...]] = {
    "aws": ("tagsAll",),
    "gcp": ("effectiveLabels", "pulumiLabels"),
    "azure": (),
}
"""The maps that each provider works out from the tags. It writes the cloud's tags from these."""
GIGABYTES = {
    path.rpartition(".")[2] for paths in STATE_PATHS.values() for path in (paths.boot_gb, paths.volume_gb)
}
"""The last step of each path that holds a disk's size."""


def paths_of(token: str) -> dict[str, tuple[str, ...]]:
    """The fields other than tags that a type of resource holds."""
    if token in VOLUMES:
        return {"volumes": VOLUMES[token]}
    return {"allow": FIREWALLS[token]} if token in FIREWALLS else MACHINES.get(token, {})


def tags_path(token: str) -> str:
    return "labels" if token.startswith("gcp:") else "tags"


def is_named(field: str, names: Iterable[str]) -> bool:
    """Whether `ignoreDrift` covers a field: `tags` covers `tags.owner`."""
    return any(field == name or (field.startswith(f"{name}.") and "." not in name) for name in names)
