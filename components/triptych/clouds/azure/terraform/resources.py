"""Translates each azure-native resource for azurerm, and adds no value or default of its own."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

from triptych.clouds.azure.terraform import (
    balancers,
    deployments,
    dns,
    gateways,
    machines,
    network,
    organization,
    scale,
)
from triptych.clouds.azure.terraform.translation import Translation
from triptych.core.errors import Problem, TriptychError
from triptych.core.graph import Graph, merge_tags
from triptych.terraform.hcl import Block, Body, as_list
from triptych.terraform.resource import TerraformResource

_TRANSLATORS = {
    str(sdk_class): translate
    for module in (network, gateways, dns, machines, scale, deployments, balancers, organization)
    for sdk_class, translate in module.TRANSLATORS.items()
}
_ATTRIBUTES = {
    "frontend_ip_configurations.0.private_ip_address": "private_ip_address",
    "ip_configurations.0.private_ip_address": "private_ip_address",
    "properties.outputs.principal.value": "jsondecode({}.output_content).principal.value",
    "properties.subscription_id": "subscription_id",
    "vm_id": "virtual_machine_id",
}
_IGNORED = {
    "storage_profile.image_reference": ["source_image_id", "source_image_reference"],
    "os_profile.custom_data": ["custom_data"],
    "os_profile.linux_configuration.ssh": ["admin_ssh_key"],
    "creation_data": [
        "create_option",
        "gallery_image_reference_id",
        "image_reference_id",
        "logical_sector_size",
        "performance_plus_enabled",
        "source_resource_id",
        "source_uri",
        "storage_account_id",
        "upload_size_bytes",
    ],
    "encryption": ["disk_encryption_set_id"],
    "security_profile": ["secure_vm_disk_encryption_set_id", "security_type", "trusted_launch_enabled"],
    "bursting_enabled": ["on_demand_bursting_enabled"],
    "disk_m_bps_read_write": ["disk_mbps_read_write"],
    "disk_name": ["name"],
    "encryption_settings_collection": ["encryption_settings"],
    "extended_location": ["edge_zone"],
    "optimized_for_frequent_attach": ["optimized_frequent_attach_enabled"],
    "public_network_access": ["public_network_access_enabled"],
    "sku": ["storage_account_type"],
    "zones": ["zone"],
    "principal_id": ["principal_id"],
    "sku.capacity": ["instances"],
}


def resources(graph: Graph) -> Iterator[TerraformResource]:
    for node in graph.nodes.values():
        translation = Translation(node, graph)
        # Under Pulumi a resource is not ready until its parts are, so its users wait for them here.
        # But `create_before_destroy` spreads to all that a resource waits for, and a part cannot exist twice.
        # Subnets and their parts still take turns, because azurerm locks the network for each.
        yield TerraformResource.of(node, _body(translation))._replace(
            awaits_parts_of=None if node.delete_last else node.own_args,
            ignore_changes=[name for path in node.create_only for name in _IGNORED.get(path, [path])]
            + translation.ignored,
            attributes=_ATTRIBUTES,
            has_own_override=bool(node.override),
        )
        for part in translation.parts:
            others = [value for value in part.body.values() if value != translation.id]
            yield part._replace(awaits_parts_of=others)


def _body(translation: Translation) -> Body:
    node = translation.node
    body = _TRANSLATORS[node.key.type](translation)
    body.setdefault("tags", translation.take("tags"))
    translation.finish()
    override = node.override.twin if node.override else {}
    if isinstance(override, Problem):
        raise TriptychError(override)
    return _with_override(body, override)


def _with_override(body: Mapping[str, Any], override: Mapping[str, Any]) -> Body:
    """Merges a user's `native.azurerm` arguments. Every map but `tags` is a block."""
    merged = dict(body)
    for name, value in override.items():
        own, maps = body.get(name), as_list(value)
        if name == "tags" and isinstance(value, dict):
            merged[name] = merge_tags(own, value)
        elif maps and all(isinstance(each, dict) for each in maps):
            bodies = [each.body for each in as_list(own) if isinstance(each, Block)]
            pairs = zip_longest(bodies, maps)
            merged[name] = [Block(_with_override(ours or {}, theirs or {})) for ours, theirs in pairs]
        else:
            merged[name] = value
    return merged
