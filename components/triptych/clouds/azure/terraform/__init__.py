"""Azure in Terraform. Its provider there is azurerm, which shares no code with Pulumi's azure-native."""

from typing import Any

from triptych.catalog.data import read_data
from triptych.clouds.azure.keys import address_key
from triptych.clouds.azure.terraform.machines import unheld_fields
from triptych.clouds.azure.terraform.organization import check_child_module
from triptych.clouds.azure.terraform.resources import resources
from triptych.clouds.azure.terraform.translation import canonical_id
from triptych.core.expressions import Fact, Shared
from triptych.plan.model import Plan
from triptych.terraform.driver import AccountCheck, ProviderSettings, TagRule, TerraformDriver
from triptych.terraform.hcl import Block, Body, Code, Commented, Conditional
from triptych.terraform.provider import is_account
from triptych.terraform.resource import build_address

_TAGS = TagRule(
    r"^[^<>%&\\?/]{1,512}$", "^.{0,256}$", "Azure takes keys without < > % & \\ ? /, and values of up to 256."
)
_WHY_UNKNOWN = (
    "This is never true, but it is unknown in a plan that changes the group's fingerprint, and so are the addresses"
    " that are read through it. azurerm would plan the old address of an interface that moves to another subnet."
)
# azure-native also takes the names that the Azure CLI has for these, and azurerm does not.
_ENVIRONMENTS = {
    "azurecloud": "public",
    "azurechinacloud": "china",
    "azureusgovernment": "usgovernment",
    "usgov": "usgovernment",
}


def _provider_block(arguments: Body) -> Body:
    # This is always there, so that it still holds once a subscription has left the description.
    block = arguments | {
        "features": Block({"subscription": Block({"prevent_cancellation_on_destroy": True})})
    }
    if isinstance(environment := block.get("environment"), str):
        block["environment"] = _ENVIRONMENTS.get(environment.lower(), environment)
    return block


def _account_check(_: Plan, arguments: Body) -> AccountCheck:
    conditions = is_account(arguments.get("subscription_id"), "subscription_id")
    return AccountCheck("azurerm_client_config", {}, conditions)


def _assigned_addresses(plan: Plan) -> dict[Fact, Conditional]:
    """Makes an address that Azure assigns unknown in a plan that changes its group's fingerprint.

    azurerm moves an interface to another subnet in place, and plans its old address. A route would keep that
    one, and user data that names it would stop the apply after the machine is deleted.
    """
    addresses = {}
    for group in plan.groups:
        is_changing: Any = Commented(Code(f'{build_address(group.name)}.output == ""'), _WHY_UNKNOWN)
        condition = Shared(f"{group.name}-is-rebuilding", is_changing)
        for machine in (each for each in group.machines if not each.private_ip):
            address = address_key(machine.name).ref("private_ip_address")
            addresses[Fact("private_ip", machine.name)] = Conditional(condition, "", address)
    return addresses


TERRAFORM = TerraformDriver(
    source="hashicorp/azurerm",
    versions="~> 4.74",
    settings=ProviderSettings(**read_data("azure", "terraform")["settings"]),
    provider_block=_provider_block,
    account_check=_account_check,
    check_child_module=check_child_module,
    tag_rules=lambda plan: [_TAGS],
    resources=resources,
    fact_expressions=_assigned_addresses,
    held_arguments={"type": "size", "disk": "os_disk.disk_size_gb"},
    unheld_fields=unheld_fields,
    starter=None,
    canonical_id=canonical_id,
    released_by_update={"azurerm_network_interface": ["azurerm_subnet", "azurerm_public_ip"]},
)
