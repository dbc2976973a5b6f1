"""Checks that a login and its keys work on the chosen cloud."""

from triptych.catalog import Cloud
from triptych.expressions import Text
from triptych.spec.models import GroupSpec
from triptych.spec.report import KeyPath, Report

_SYSTEM_USERS = (
    "adm backup bin daemon games lp mail man news nobody operator proxy root sshd sync sys uucp www-data"
)
# `useradd` fails where a group has the name already.
_SYSTEM_GROUPS = "admin audio dialout disk lxd netdev staff sudo users video wheel"
_REFUSED_BY_AZURE = (
    "a actuser admin1 admin2 administrator aspnet console david guest john owner server sql support "
    "support_388945a0 test test1 test2 test3 user user1 user2 user3 user4 user5"
)


def plan_keys(group: GroupSpec, cloud: Cloud, path: KeyPath, report: Report) -> tuple[Text, ...]:
    """The group's keys, each once and in a fixed order."""
    refused = f"{_SYSTEM_USERS} {_SYSTEM_GROUPS} {_REFUSED_BY_AZURE if cloud == 'azure' else ''}".split()
    if group.ssh_user in refused:
        report.add(
            (*path, "sshUser"),
            f"'{group.ssh_user}' is a reserved login on {cloud}",
            "Use another, such as ops.",
        )
    keys = [key for keys in group.ssh_keys for key in keys]
    plain = {without_label(key): key for key in sorted(key for key in keys if isinstance(key, str))}
    if cloud == "azure" and any(key.startswith("ecdsa-") for key in plain):
        report.add((*path, "sshKeys"), "Azure does not accept ECDSA keys", "Use an Ed25519 or RSA key.")
    return (*plain.values(), *(key for key in keys if not isinstance(key, str)))


def without_label(key: str) -> str:
    return " ".join(key.split()[:2])
