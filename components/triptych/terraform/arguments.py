"""The arguments of AWS and GCP that Terraform spells otherwise: all that an export can reach, through `native` too."""

from triptych.core.graph import Args
from triptych.terraform.hcl import Block

_REPEATED_BLOCKS = {
    "access_configs": "access_config",
    "additional_claims": "additional_claim",
    "alias_ip_ranges": "alias_ip_range",
    "alias_ipv6_ranges": "alias_ipv6_range",
    "allows": "allow",
    "attached_disks": "attached_disk",
    "attachments": "attachment",
    "backends": "backend",
    "custom_metrics": "custom_metrics",
    "default_actions": "default_action",
    "denies": "deny",
    "ebs_block_devices": "ebs_block_device",
    "ephemeral_block_devices": "ephemeral_block_device",
    "filters": "filter",
    "guest_accelerators": "guest_accelerator",
    "guest_os_features": "guest_os_features",
    "ipv6_access_configs": "ipv6_access_config",
    "negative_caching_policies": "negative_caching_policy",
    "network_interfaces": "network_interface",
    "node_affinities": "node_affinities",
    "scratch_disks": "scratch_disk",
    "secondary_ip_ranges": "secondary_ip_range",
    "secondary_network_interfaces": "secondary_network_interface",
    "subject_alt_names": "subject_alt_names",
    "subnet_mappings": "subnet_mapping",
    "subnetworks": "subnetwork",
    "target_failovers": "target_failover",
    "target_groups": "target_group",
    "target_health_states": "target_health_state",
}
_PLURALS = (
    "ipv6_address_lists",
    "private_ip_lists",
    "query_string_blacklists",
    "query_string_whitelists",
    "source_ip_ranges_to_nats",
)
# Terraform's lists that hold at most one item are single values in Pulumi.
_LISTS_OF_ONE = ("health_checks", "resource_policies")


def body_of(args: Args) -> dict[str, object]:
    body: dict[str, object] = {}
    for name, value in args.fields.items():
        if isinstance(value, Args):
            body[name] = Block(body_of(value))
        elif value == [] and name in _REPEATED_BLOCKS:
            continue  # no blocks are written as nothing
        elif value and isinstance(value, list) and isinstance(value[0], Args):
            body[_REPEATED_BLOCKS.get(name, name)] = [Block(body_of(item)) for item in value]
        elif name in _LISTS_OF_ONE and not isinstance(value, list):
            body[name] = [value]
        else:
            body[name.removesuffix("s") if name in _PLURALS else name] = value
    return body
