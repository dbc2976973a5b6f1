"""What `check` says where the clouds give a group's machines different accounts."""

import re
from collections.abc import Iterator

from triptych.core.driver import Cloud, all_drivers, get_driver
from triptych.plan.boot.accounts import KEYS, LoginMaker, as_list, merged_accounts, settings_of
from triptych.plan.model import GroupPlan
from triptych.spec.formats import UNKNOWN, Contents, contents_of

# This matches in `/home/ubuntu`, but not in `archive.ubuntu.com/ubuntu` or `ubuntu:24.04`.
_AS_A_USER = r"(?:(?<![\w./-])|(?<=/home/))({})(?![\w-]|[.:]\d|\.com)"
_DEFAULT_USERS = "ubuntu|debian|admin|rocky|almalinux|ec2-user|cloud-user"
_DEFAULT_USER_UNDER: dict[LoginMaker, str] = {
    "user data": "{title} makes it",
    "guest agent": "{title} does so only where the image has cloud-init",
    "default user": "on {title} '{login}' takes its place",
}


def account_notes(group: GroupPlan, cloud: Cloud) -> Iterator[str]:
    """Describes the differences that the group's user data meets."""
    boot = group.machines[0].boot if group.machines else None
    if not (boot and boot.outline):
        return
    contents = Contents(is_opaque=True) if boot.outline == UNKNOWN else contents_of(boot.outline)
    subject, login = f"The user data of '{group.name}'", group.ssh_user
    accounts = merged_accounts(contents)
    users = as_list(accounts["users"]) if accounts else []
    has_default_user = not accounts or accounts.get("user") or any(map(_is_default, users))

    made_anyway = {login, *(str(each.get("name") if isinstance(each, dict) else each) for each in users)}
    named = sorted(set(re.findall(_AS_A_USER.format(_DEFAULT_USERS), boot.outline)) - made_anyway)
    if named:
        yield f"{subject} names '{named[0]}'. If that is the image's default user: {_compare_clouds(login)}."
    elif boot.outline == UNKNOWN or contents.downloads:
        yield f"{subject} cannot be read yet. If it needs the image's default user: {_compare_clouds(login)}."

    if any(config.get(KEYS) for config in contents.configs):
        if has_default_user:
            yield f"{subject} has top-level `{KEYS}`, which open the image's default user: {_compare_clouds(login)}."
        else:
            yield f"{subject} has top-level `{KEYS}`, which open nothing, because its `users` leaves out `default`."

    own_settings = [settings for entry in users if (settings := settings_of(entry, login))]
    if group.ssh_keys and any("sudo" in settings for settings in own_settings):
        where = _clouds_with("guest agent")
        yield f"{subject} sets the `sudo` of '{login}'. On {where} the guest agent gives it full sudo all the same."
    if not (group.ssh_keys or own_settings) and re.search(_AS_A_USER.format(login), boot.outline):
        yield f"{subject} names '{login}'. With no `sshKeys`, only {_clouds_with('default user')} makes that user."
    if group.ssh_keys and contents.downloads and get_driver(cloud).boot.login_maker != "guest agent":
        outcome = f"cloud-init stops, and only on {_clouds_with('guest agent')} is there a login"
        yield f"{subject} has an #include. If its download fails, {outcome}."


def _compare_clouds(login: str) -> str:
    """Says what becomes of the image's default user on each cloud."""
    *others, last = (
        _DEFAULT_USER_UNDER[driver.boot.login_maker].format(title=driver.title, login=login)
        for driver in all_drivers()
    )
    return ", ".join([*others, f"and {last}"])


def _clouds_with(maker: LoginMaker) -> str:
    return " or ".join(driver.title for driver in all_drivers() if driver.boot.login_maker == maker)


def _is_default(entry: object) -> bool:
    return (entry.get("name", "default") if isinstance(entry, dict) else entry) == "default"
