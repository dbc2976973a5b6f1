"""The boot step that formats a blank volume, mounts it, and grows its file system.

It is a script of Triptych's own, because cloud-init's `fs_setup` does not wait for a late disk, and some images have
no cloud-init. A service should require `triptych-boot.service`: with `RequiresMountsFor`, systemd would give up on a
late volume after a minute.
"""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from shlex import quote

from triptych.catalog import Image
from triptych.core.driver import Cloud, get_driver
from triptych.core.errors import Refusal
from triptych.core.expressions import Fact, Text, join
from triptych.core.graph import Node
from triptych.plan.boot.steps import BootStep, shared_shell
from triptych.plan.model import GroupPlan, Machine, Mount, NativeImage, NetworkPlan, Subnet, Volume
from triptych.plan.names import FormerNames, first_name
from triptych.spec.models import GroupSpec, VolumeSpec
from triptych.spec.report import KeyPath, Report

_LIKE = "Use a folder of its own, such as /srv/data or /var/lib/postgresql."
# Images keep files in these, which a mount would hide. A folder within one will do.
_SHARED_FOLDERS = "/ /home /mnt /opt /var /var/cache /var/lib /var/log /var/spool /var/tmp"
# These are the system's, with all that is in them.
_SYSTEM_TREES = (
    "/bin /boot /dev /efi /etc /lib /lib32 /lib64 /libx32 /lost+found /proc /root /run /sbin /snap /sys /tmp /usr "
    "/var/lock /var/run /var/log/audit /var/log/journal /var/lib/apt /var/lib/cloud /var/lib/dnf /var/lib/dpkg "
    "/var/lib/rpm /var/lib/selinux /var/lib/snapd /var/lib/systemd /var/lib/triptych"
)


def plan_mount(spec: VolumeSpec) -> Mount | None:
    return Mount(spec.mount, spec.filesystem or "ext4") if spec.mount else None


def check_mounts(
    group: GroupSpec,
    network: NetworkPlan,
    image: Image | NativeImage,
    subnet: Subnet,
    path: KeyPath,
    report: Report,
) -> None:
    """Reports each mount of the group at `path` that could not work, or that would hide something."""
    taken: dict[str, str] = {}
    for name, spec in group.volumes.items():
        where = (*path, "volumes", name)
        if spec and spec.filesystem and not spec.mount:
            message = "only a volume that is mounted is given a file system"
            remedy = "Add `mount: /srv/data`, or remove `filesystem`."
            report.add((*where, "filesystem"), message, remedy, given=[(*where, "mount")])
        if not (spec and spec.mount):
            continue
        with report.at(*where, "mount"):
            _check_folder(spec.mount, group.ssh_user, network.cloud)
            if (rival := taken.setdefault(spec.mount, name)) != name:
                raise Refusal(f"'{rival}' is mounted at {spec.mount} too", "Give each volume its own folder.")
        if spec.filesystem == "xfs" and _lacks_xfsprogs(image) and not network.has_egress(subnet):
            message = f"{group.image.id} lacks xfsprogs, and the subnet '{subnet.name}' has no way out to download it"
            remedy = "Use `filesystem: ext4`, another image, or a subnet with NAT."
            report.add((*where, "filesystem"), message, remedy, given=[(*path, "subnet")])


def _lacks_xfsprogs(image: Image | NativeImage) -> bool:
    return isinstance(image, Image) and image.name.startswith("debian-")


def _check_folder(folder: str, login: str, cloud: Cloud) -> None:
    path, driver = PurePosixPath(folder), get_driver(cloud)
    if folder in _SHARED_FOLDERS.split() or any(map(path.is_relative_to, _SYSTEM_TREES.split())):
        raise Refusal(f"{folder} belongs to the system", _LIKE)
    if folder == f"/home/{login}" or path.is_relative_to(f"/home/{login}/.ssh"):
        raise Refusal(f"{folder} holds the keys of the login '{login}'", _LIKE)
    if (temporary := driver.boot.temporary_disk_folder) and path.is_relative_to(temporary):
        message = (
            f"{driver.title} mounts a machine's temporary disk at {temporary}, which would hide {folder}"
        )
        raise Refusal(message, _LIKE)


def mount_step(volumes: Iterable[Volume], cloud: Cloud) -> BootStep | None:
    mounts = {volume.name: volume.mount for volume in volumes if volume.mount}
    return BootStep("mount", json.dumps(mounts, sort_keys=True), partial(_script, cloud)) if mounts else None


def with_first_volume_names(written: str, former: FormerNames) -> str:
    """Respells the step's part of the fingerprint, which must see a swap of volumes and not a rename."""
    mounts = json.loads(written).items()
    return json.dumps({first_name(former, name): mount for name, mount in mounts}, sort_keys=True)


def _script(cloud: Cloud, machine: Machine) -> Text:
    mounted = [(volume.mount, machine.volume_name(volume)) for volume in machine.volumes if volume.mount]
    lines = (
        # A device's path is made of an id or a name, in which no cloud allows a quote.
        join(
            f'"$1" {quote(mount.folder)} {mount.filesystem} ',
            Fact("blank", name),
            " '",
            Fact("device", name),
            "'\n",
        )
        for mount, name in sorted(mounted, key=lambda each: each[0].folder.split("/"))
    )
    rules = _udev_rules(cloud, machine)
    return join(shared_shell("mount.sh"), rules, "each_volume() {\n", *lines, '}\nmain "$@"')


def _udev_rules(cloud: Cloud, machine: Machine) -> str:
    rule_for = get_driver(cloud).boot.udev_rule
    rules = "\n".join(rule for each in machine.volumes if each.mount and (rule := rule_for(machine, each)))
    return f"udev_rules={quote(rules)}\n" if rules else ""


def with_blank_facts(nodes: Iterable[Node], group: GroupPlan, cloud: Cloud) -> Iterable[Node]:
    """Has each mounted volume's node say what it may read as, if it is to be formatted.

    That is a fact and not part of the script, because what is deployed may yet show that a volume has been used.
    """
    mounted = {m.volume_name(each): each for m in group.machines for each in m.volumes if each.mount}
    if not mounted:
        return nodes
    may_hold_noise = get_driver(cloud).boot.new_volumes_may_hold_noise

    def blank(volume: Volume) -> str:
        if volume.may_have_data:
            return "never"
        # On a disk that a user has had to themselves, noise may be encrypted data.
        return "noise" if may_hold_noise and not volume.was_bare else "zeros"

    def revised(node: Node) -> Node:
        names = [fact.subject for fact in node.outputs if fact.kind == "device" and fact.subject in mounted]
        facts = {Fact("blank", name): blank(mounted[name]) for name in names}
        return replace(node, outputs={**node.outputs, **facts}) if facts else node

    return map(revised, nodes)
