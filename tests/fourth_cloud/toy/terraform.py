"""The toy cloud in Terraform, whose provider differs from Pulumi's only in the name of one block."""

from triptych.terraform.bridged import Bridge
from triptych.terraform.driver import ProviderSettings, TerraformDriver

TERRAFORM = TerraformDriver(
    source="example/toy",
    versions="~> 1.0",
    settings=ProviderSettings(
        account_key="account",
        account_example="ID",
        exported={"account": "text"},
        renamed={},
        others=("region",),
    ),
    provider_block=dict,
    account_check=lambda *_: None,
    check_child_module=lambda *_: None,
    tag_rules=lambda plan: (),
    resources=Bridge(repeated_blocks={"rules": "rule"}).resources,
    fact_expressions=lambda plan: {},
    held_arguments={"type": "type"},
    unheld_fields=lambda group, machine: {},
    starter=None,
    canonical_id=str,
    released_by_update={},
)
