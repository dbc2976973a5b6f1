"""Checks that a login and its keys work on the chosen cloud."""

import shlex
from functools import cache
from pathlib import Path

from triptych.core.driver import Cloud, all_drivers, get_driver
from triptych.core.errors import Refusal
from triptych.core.expressions import Text
from triptych.spec.keys import KEY_LINE
from triptych.spec.models import GroupSpec
from triptych.spec.report import KeyPath, Report
from triptych.spec.values import payload


def plan_keys(group: GroupSpec, cloud: Cloud, path: KeyPath, report: Report) -> tuple[Text, ...]:
    """Checks the group's login, and gives its keys, each once and in a fixed order."""
    if group.ssh_user != GroupSpec.model_fields["ssh_user"].default:  # The default loads no other cloud.
        with report.at(*path, "sshUser"):
            _check_name(group.ssh_user, cloud)
    given = [key for keys in group.ssh_keys for key in keys]
    plain = {without_label(key): key for key in sorted(key for key in given if isinstance(key, str))}
    keys: tuple[Text, ...] = (*plain.values(), *(key for key in given if not isinstance(key, str)))
    if check_key := get_driver(cloud).boot.check_key:
        with report.at(*path, "sshKeys"):
            keys = tuple(map(payload(check_key), keys))
    return keys


def without_label(key: str) -> str:
    return " ".join(key.split()[:2])


def keys_in(text: str) -> tuple[str, ...]:
    """Finds the key on each line of something deployed. What it gives has no label, and is safe in a script."""
    return tuple(f"{found[1]} {found[2]}" for found in map(KEY_LINE.search, text.splitlines()) if found)


@cache
def _system_accounts() -> list[str]:
    return shlex.split(Path(__file__).with_name("system_accounts.txt").read_text("utf-8"), comments=True)


def _check_name(name: str, cloud: Cloud) -> None:
    is_an_agents = any(name in driver.boot.agent_accounts for driver in all_drivers())
    if name in _system_accounts() or name.startswith("systemd-") or is_an_agents:
        reason = "an image has a system user or group of that name"
    elif name == "default":
        reason = "cloud-init takes it for the image's default user"
    elif name in get_driver(cloud).boot.refused_logins:
        reason = f"{get_driver(cloud).title} refuses it"
    else:
        return
    raise Refusal(f"'{name}' is a reserved login: {reason}", "Use another, such as ops.")
