"""Checks that a login and its keys work on the chosen cloud."""

from triptych.core.driver import Cloud
from triptych.core.errors import Refusal
from triptych.core.expressions import Text
from triptych.spec.models import GroupSpec
from triptych.spec.report import KeyPath, Report
from triptych.spec.values import payload

# The users and groups of the listed images. `useradd` fails where a group has the name already.
_SYSTEM_NAMES = frozenset(
    " ".join(
        [
            # Debian's base-passwd.
            "adm audio backup bin cdrom daemon dialout dip disk fax floppy games gnats irc kmem list lp mail man",
            "news nobody nogroup operator plugdev proxy root sasl shadow src staff sudo sync sys tape tty users",
            "utmp uucp video voice www-data",
            # The base of RHEL, its rebuilds and Amazon Linux.
            "ftp halt lock mem shutdown utempter wheel",
            # systemd and udev. Every name that starts with `systemd-` is refused too.
            "clock input kvm render sgx",
            # Packages that the cloud images have installed.
            "admin chrony clevis cockpit-ws cockpit-wsinstance crontab dbus dhcpcd fwupd-refresh insights",
            "landscape libstoragemgmt lxd messagebus netdev nfsnobody pesign polkitd pollinate printadmin rngd",
            "rpc rpcuser screen setroubleshoot slocate ssh ssh_keys sshd sssd stapdev stapsys stapunpriv",
            "stapusr syslog tcpdump tss unbound uuidd",
            # The clouds' agents.
            "ec2-instance-connect google-sudoers",
        ]
    ).split()
)
_REFUSED_BY_AZURE = (
    "a actuser admin1 admin2 administrator aspnet console david guest john owner server sql support "
    "support_388945a0 test test1 test2 test3 user user1 user2 user3 user4 user5"
)


def plan_keys(group: GroupSpec, cloud: Cloud, path: KeyPath, report: Report) -> tuple[Text, ...]:
    """The group's keys, each once and in a fixed order."""
    with report.at(*path, "sshUser"):
        _check_name(group.ssh_user, cloud)
    given = [key for keys in group.ssh_keys for key in keys]
    plain = {without_label(key): key for key in sorted(key for key in given if isinstance(key, str))}
    keys: tuple[Text, ...] = (*plain.values(), *(key for key in given if not isinstance(key, str)))
    if cloud == "azure":
        with report.at(*path, "sshKeys"):
            keys = tuple(map(payload(_accepted_by_azure), keys))
    return keys


def without_label(key: str) -> str:
    return " ".join(key.split()[:2])


def _check_name(name: str, cloud: Cloud) -> None:
    if name in _SYSTEM_NAMES or name.startswith("systemd-"):
        reason = "an image has a system user or group of that name"
    elif name == "default":
        reason = "cloud-init takes it for the image's default user"
    elif cloud == "azure" and name in _REFUSED_BY_AZURE.split():
        reason = "Azure refuses it"
    else:
        return
    raise Refusal(f"'{name}' is a reserved login: {reason}", "Use another, such as ops.")


def _accepted_by_azure(key: str) -> str:
    """Azure takes only RSA and Ed25519 ("Supported SSH key formats", in its guide to creating keys)."""
    if key.startswith("sk-"):
        remedy = "Use an Ed25519 or RSA key, or list this one under `ssh_authorized_keys` in a #cloud-config."
        raise Refusal("Azure does not accept security keys (FIDO)", remedy)
    if key.startswith("ecdsa-"):
        raise Refusal("Azure does not accept ECDSA keys", "Use an Ed25519 or RSA key.")
    return key
