"""Has cloud-init make the login, beside the accounts that it would make without it.

How cloud-init reads `users`, `user` and `groups` is in its `distros/ug_util.py`.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import yaml

from triptych.core.errors import Refusal
from triptych.core.expressions import Text, join
from triptych.plan.boot.packing import Part
from triptych.spec.formats import UNKNOWN, Contents

LoginMaker = Literal["user data", "default user", "guest agent"]
"""What makes the login on a cloud: only the user data, cloud-init by renaming its default user, or an agent."""
Settings = dict[str, Any]
KEYS = "ssh_authorized_keys"
_SUDO = "ALL=(ALL) NOPASSWD:ALL"
_KEY_MARK = f"{UNKNOWN}-key-"
_AFFECT_ACCOUNTS = {"users", "user", "groups", "cloud_init_modules"}
_RULE_OUT_KEYS = ("no_create_home", "snapuser", "ssh_redirect_user", "system")

# cloud-init stops making users at the first that fails. This script runs before the user's own.
_REPAIR_HEADERS = 'Content-Type: text/x-shellscript\nContent-Disposition: attachment; filename="00-login"'
_REPAIR = f"""\
if ! getent passwd "$login" > /dev/null; then
  if getent group "$login" > /dev/null; then group="--gid=$login"; else group=--user-group; fi
  useradd --create-home --shell /bin/bash "$group" "$login"
  (umask 337 && echo "$login {_SUDO}" > /etc/sudoers.d/triptych)
fi
folder="$(getent passwd "$login" | cut -d: -f6)/.ssh"
umask 077
mkdir -p "$folder"
while read -r key; do
  grep -qsF "$key" "$folder/authorized_keys" || printf '\\n%s\\n' "$key" >> "$folder/authorized_keys"
done <<'END'
"""
_REPAIR_END = """\
END
chown "$login:" "$folder" "$folder/authorized_keys"
if command -v restorecon > /dev/null; then restorecon -R "$folder"; fi
"""


def login_parts(maker: LoginMaker, name: str, keys: Sequence[Text], contents: Contents) -> list[Part]:
    """Makes the parts to put after the user's own, or none where the cloud is sure to make the login itself."""
    if not keys:
        return []
    accounts = merged_accounts(contents)
    group_exists = makes_group(contents, name)
    if maker == "guest agent" and not group_exists:
        return []
    if maker == "default user" and not (contents.is_opaque or contents.configs):
        return []  # Only a #cloud-config can displace the default user.
    if _turns_off(contents, "users-groups", "init") and _turns_off(contents, "scripts-user", "final"):
        remedy = "Put `users-groups` back in `cloud_init_modules`."
        raise Refusal("the #cloud-config turns off every module that could make the login", remedy)

    login: Settings = {"shell": "/bin/bash", "lock_passwd": True, "sudo": _SUDO}
    if group_exists:
        login["primary_group"] = name
    login[KEYS] = [f"{_KEY_MARK}{index}" for index in range(len(keys))]
    if accounts is None:
        configs = _for_any_users(name, login)
    else:
        configs = [("dict(replace)", _with_login(accounts, name, login))]
    parts = [
        Part(f"Content-Type: text/cloud-config\nMerge-Type: {merge}", _cloud_config(config, keys))
        for merge, config in configs
    ]
    if accounts is None or any(config.keys() & _AFFECT_ACCOUNTS for config in contents.configs):
        parts.append(Part(_REPAIR_HEADERS, login_script(name, keys)))
    return parts


def login_script(name: str, keys: Sequence[Text]) -> Text:
    """Makes a script that gives the login each key that it lacks, and first makes the login if need be."""
    lines = (join(key, "\n") for key in keys)
    return join(f"#!/bin/sh\nset -e\nlogin={name}\n", _REPAIR, *lines, _REPAIR_END)


def makes_group(contents: Contents, name: str) -> bool:
    """Whether a group has the login's name by then. `useradd` then fails, unless it is told to use that group."""
    return name in _groups_made(contents, merged_accounts(contents), before=name)


def merged_accounts(contents: Contents) -> Settings | None:
    """Merges `users` and `user` as cloud-init will. Gives None if only the machine can tell."""
    if contents.is_opaque:
        return None
    accounts: Settings = {}
    for config in contents.configs:
        own = {key: config[key] for key in ("users", "user") if key in config}
        if own.keys() & accounts.keys() and config.keys() & {"merge_how", "merge_type"}:
            return None
        accounts |= own
    try:
        if accounts and UNKNOWN in _yaml(accounts):
            return None
    except RecursionError:  # YAML aliases can nest deeper than the text does.
        return None
    return {"users": ["default"]} | accounts


def as_list(users: object) -> list[Any]:
    """Reads `users` as a list. It may also be written as names between commas, or as a map by name."""
    if isinstance(users, dict):
        return [
            {**settings, "name": name} if isinstance(settings, dict) else name
            for name, settings in users.items()
            if isinstance(settings, dict) or _is_true(settings)
        ]
    if isinstance(users, str):
        return _names(users)
    return users if isinstance(users, list) else []


def settings_of(entry: object, name: str) -> Settings:
    """Gives the settings in an entry of `users`, if that entry is for `name`."""
    if not (isinstance(entry, dict) and entry.get("name") == name):
        return {}
    return {str(key).replace("-", "_"): value for key, value in entry.items()}


def _with_login(accounts: Settings, name: str, login: Settings) -> Settings:
    """Adds the login to `users`. If the config describes it too, its settings hold and both sets of keys work."""
    _check_users(accounts["users"])
    users, default_user = as_list(accounts["users"]), settings_of(accounts.get("user"), name)
    described = [settings for entry in users if (settings := settings_of(entry, name))]
    entry, keys = {"name": name} | login, []
    for settings in reversed([*described, default_user]):
        entry |= settings
        keys += _keys_in(settings)
    entry[KEYS] = [*keys, *login[KEYS]]
    if clash := next((key for key in _RULE_OUT_KEYS if entry.get(key)), None):
        message = f"the #cloud-config gives '{name}' `{clash}`, so `sshKeys` could not open it"
        raise Refusal(message, f"Take `{clash}` out, or name another login in `sshUser`.")

    # The login keeps its place, because the order decides each user's id.
    place = next((index for index, each in enumerate(users) if settings_of(each, name)), len(users))
    others = [each for each in users if not settings_of(each, name)]
    config: Settings = {"users": [*others[:place], entry, *others[place:]]}
    if default_user:
        config["user"] = default_user | {KEYS: list(entry[KEYS])}
    return config


def _for_any_users(name: str, login: Settings) -> list[tuple[str, Settings]]:
    """Makes configs that add the login to unknown `users`: for when there are none, a list, or a map."""
    return [
        ("dict(no_replace)", {"users": ["default"]}),
        ("dict(no_replace,recurse_list)+list(append)", {"users": [{"name": name} | login]}),
        ("dict(no_replace)", {"users": {name: login}}),
    ]


def _check_users(users: object) -> None:
    if isinstance(users, dict):
        is_readable = all(isinstance(value, dict | str | int | float) for value in users.values())
    else:
        is_readable = all(isinstance(entry, dict | str | list) for entry in as_list(users))
    if not is_readable:
        remedy = "Write it as a list, in which each user starts with `- name:`."
        raise Refusal("cloud-init cannot read this #cloud-config's `users`, and would make no login", remedy)


def _turns_off(contents: Contents, module: str, stage: str) -> bool:
    """Whether a config lists the modules of that stage, and leaves this one out."""
    key = f"cloud_{stage}_modules"
    lists = [config[key] for config in contents.configs if key in config]
    return bool(lists) and module not in _yaml({stage: lists}).replace("_", "-")


def _groups_made(contents: Contents, accounts: Settings | None, before: str) -> set[str]:
    """Names the groups that cloud-init makes before it comes to that user."""
    groups = set()
    for config in contents.configs:
        groups.update(_names(config.get("groups")))
    for entry in as_list((accounts or {}).get("users")):
        if isinstance(entry, dict):
            groups.update(_names(entry.get("groups")))
        if settings_of(entry, before):
            break
    return groups


def _names(listed: object) -> list[str]:
    """Reads names from text with commas, a map's keys, or a list of either."""
    names: list[str] = []
    for item in listed if isinstance(listed, list) else [listed]:
        if isinstance(item, str):
            names += filter(None, map(str.strip, item.split(",")))
        elif isinstance(item, dict):
            names += map(str, item)
    return names


def _keys_in(settings: Mapping[str, Any]) -> list[Any]:
    keys = settings.get(KEYS) or []
    if isinstance(keys, dict):
        return list(keys.values())
    return keys if isinstance(keys, list) else [keys]


def _is_true(value: object) -> bool:
    return str(value).strip().lower() in ("true", "1", "on", "yes")


def _yaml(config: Settings) -> str:
    """Dumps in Python, because the C dumper cannot write the surrogates that JSON's escaped emoji load as."""
    return yaml.safe_dump(config, sort_keys=False)


def _cloud_config(config: Settings, keys: Sequence[Text]) -> Text:
    """Writes a #cloud-config. The keys go in afterwards, because one may be an Output."""
    pieces = re.split(rf"{_KEY_MARK}(\d+)", _yaml(config))
    filled = (keys[int(piece)] if index % 2 else piece for index, piece in enumerate(pieces))
    return join("#cloud-config\n", *filled)
