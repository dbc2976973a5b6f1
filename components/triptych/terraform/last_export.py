"""Refuses the edits that depend on which resources the last export had, as its files tell."""

import re
from pathlib import Path

from triptych.changes.edits import check_way_out_edit
from triptych.clouds.aws.routes import deployed_way_out
from triptych.core.graph import Key
from triptych.spec.report import Report
from triptych.terraform import bridged
from triptych.terraform.module import Module
from triptych.terraform.resource import address

_FILES = ("network.tf", "addresses.tf")
_RESOURCE = re.compile(r'^resource "(\w+)" "(\w+)" \{$(.*?)^\}$', re.MULTILINE | re.DOTALL)
# These let go of a subnet or an address by an update, where others are replaced or deleted.
_UPDATED_USERS = ("azurerm_network_interface.", "google_compute_router_nat.")
_USED = re.compile(r"\b((?:azurerm_subnet|azurerm_public_ip|google_compute_subnetwork)\.\w+)\.id\b")


def check_against_last_export(module: Module, folder: Path, report: Report) -> None:
    exported = _read_resources(folder)

    def is_exported(key: Key) -> bool:
        return address(bridged.KINDS[key.type], key.name) in exported

    if network := module.plan.network:
        check_way_out_edit(deployed_way_out(network, is_exported), network, report)
        _check_order_of_deletion(exported, {resource.address for resource in module.resources}, report)


def _read_resources(folder: Path) -> dict[str, str]:
    """The body of each resource of the network and of the machines' addresses, by its address."""
    files = [folder / name for name in _FILES if (folder / name).is_file()]
    text = "\n".join(file.read_text(encoding="utf-8", errors="replace") for file in files)
    return {f"{kind}.{name}": body for kind, name, body in _RESOURCE.findall(text)}


def _check_order_of_deletion(exported: dict[str, str], staying: set[str], report: Report) -> None:
    """Terraform deletes a resource before it updates its users, unless its state says `create_before_destroy`.

    The cloud would refuse that as in use, after Terraform has deleted the machine.
    """
    users = [user for user in exported.keys() & staying if user.startswith(_UPDATED_USERS)]
    used = {each for user in users for each in _USED.findall(exported[user])}
    for leaving in sorted((used & exported.keys()) - staying):
        if "create_before_destroy" not in exported[leaving]:
            report.add(
                ("network",),
                f"Terraform would delete {leaving} while it is in use, because the last export sets no order for that",
                "First export and apply the description without this edit; then make it.",
            )
