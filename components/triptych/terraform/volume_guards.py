"""Keeps a protected volume that was deleted outside Terraform from coming back empty.

`prevent_destroy` on the volume cannot, because a refresh drops it from the state and the plan only creates it.
A guard remembers the volume's id, so a new volume would replace the guard, which is protected too.
"""

from collections.abc import Iterable

from triptych.terraform.hcl import Block, Body, Code
from triptych.terraform.resource import TerraformResource, identifier


def volume_guards(resources: Iterable[TerraformResource]) -> dict[str, Body]:
    """Returns the guards by address. Azure may respell an id, so its case does not count."""
    return {
        f"terraform_data.{identifier(each.name)}_must_exist": {
            "triggers_replace": Code(f"lower({each.address}.id)"),
            "lifecycle": Block({"prevent_destroy": True}),
        }
        for each in resources
        if each.node.role == "volume" and each.is_protected
    }
