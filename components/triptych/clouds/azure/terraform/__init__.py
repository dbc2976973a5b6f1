"""Azure. Respells each azure-native resource for azurerm, and adds no value or default of its own."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from triptych.clouds.azure.terraform import balancers, machines, network, organization
from triptych.clouds.azure.terraform.fields import Fields
from triptych.clouds.azure.terraform.spelling import Body, Spelling, Spellings
from triptych.core.errors import Problem, TriptychError
from triptych.core.graph import Graph, Key, merge_tags
from triptych.terraform.hcl import Block
from triptych.terraform.resource import Resource, addresses

_SPELLINGS: Spellings = network.SPELLINGS | machines.SPELLINGS | balancers.SPELLINGS | organization.SPELLINGS
KINDS = {name: kind for name, (kind, _) in _SPELLINGS.items()}
OUTPUTS = {
    "frontend_ip_configurations.0.private_ip_address": "private_ip_address",
    "ip_configurations.0.private_ip_address": "private_ip_address",
    "properties.subscription_id": "subscription_id",
}
_IGNORED = {
    "storage_profile.image_reference": ["source_image_id", "source_image_reference"],
    "os_profile.custom_data": ["custom_data"],
    "os_profile.linux_configuration.ssh": ["admin_ssh_key"],
}


def resources(graph: Graph) -> Iterator[Resource]:
    spelt = {key: Spelling(node) for key, node in graph.nodes.items()}
    bodies = {key: _body(spelling) for key, spelling in spelt.items()}

    def links_of(value: object, *keys: Key) -> list[str]:
        """Under Pulumi a resource is not ready until its links are, so whatever uses it waits for them."""
        used = [*(ref.key for ref in graph.references(value)), *keys]
        return sorted({link.address for key in used for link in spelt[key].links})

    for key, spelling in spelt.items():
        node = spelling.node
        # `create_before_destroy` spreads to all that a resource waits for, and a link cannot exist twice.
        # Subnets and their links still take turns, because azurerm locks the network for each.
        awaited = [] if node.delete_last else links_of(node.own_args, *node.after)
        yield Resource(
            KINDS[key.type],
            key.name,
            bodies[key],
            node,
            import_id=None if node.lookup else key.ref(),
            after=[*addresses(node.after, KINDS), *awaited],
            ignore=[name for path in node.ignore for name in _IGNORED[path]] + spelling.ignored,
        )
        for link in spelling.links:
            others = [value for value in link.body.values() if value != key.ref()]
            yield replace(link, after=links_of(others))


def _body(spelling: Spelling) -> Body:
    node = spelling.node
    fields = Fields(node.own_args)
    body = _SPELLINGS[node.key.type][1](fields, spelling)
    body.setdefault("tags", fields.take("tags"))
    fields.finish()
    twin = node.override.twin if node.override else {}
    if isinstance(twin, Problem):
        raise TriptychError(twin)
    return _with_twin(body, twin)


def _with_twin(body: Mapping[str, Any], twin: Mapping[str, Any]) -> Body:
    """Merges a user's `native.azurerm` arguments. Every map but `tags` is a block."""
    merged = dict(body)
    for name, value in twin.items():
        own, maps = body.get(name), value if isinstance(value, list) else [value]
        if name == "tags" and isinstance(value, dict):
            merged[name] = merge_tags(own, value)
        elif maps and all(isinstance(each, dict) for each in maps):
            blocks = [each for each in (own if isinstance(own, list) else [own]) if isinstance(each, Block)]
            merged[name] = [
                Block(_with_twin(block.body if block else {}, each or {}))
                for block, each in zip_longest(blocks, maps)
            ]
        else:
            merged[name] = value
    return merged
