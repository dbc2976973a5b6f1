"""Addresses in an export, as docs/terraform.md describes them."""

import re


def address(kind, name):
    """Returns the address of a machine, or of one of its parts: `db-0-data` is `KIND.db_data["db-0"]`."""
    group, index, part = re.fullmatch(r"(.+?)-(\d+)(-.+)?", name).groups("")
    return f'{kind}.{(group + part).replace("-", "_")}["{group}-{index}"]'


def block_of(address):
    return re.sub(r"\[[^\[]*\]$", "", address)


def name_of(block, key):
    """Spells an instance as Pulumi would: `db_data["db-0"]` is `db-0-data`, and `main["vault"]` is `main-vault`."""
    name = re.sub("__(adopted|fixed)$", "", block).replace("_", "-")
    if not isinstance(key, str):
        return name
    group = key.rpartition("-")[0]
    with_machine = re.sub(f"^{group}(?=-|$)|(?<=-){group}$", key, name, count=1) if group else name
    return with_machine if with_machine != name else f"{name}-{key}"
