"""Keeps an Azure resource group when its stack is destroyed, and takes it in again at the next update.

Azure deletes a group with all that is in it, and azure-native has no guard against that
(pulumi/pulumi-azure-native 2522). Snapshots, backups and whatever else others keep there would be lost.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import pulumi
from pulumi.runtime.mocks import MockMonitor
from pulumi.runtime.settings import get_monitor

from triptych.core.graph import Node
from triptych.core.wire import token
from triptych.engine.builders import plugin_version
from triptych.engine.deployed import Deployed
from triptych.engine.registrar import Owner, Registrar

RESOURCE_GROUP = "azure-native:resources:ResourceGroup"


def retaining_resource_group(
    nodes: Iterable[Node], deployed: Deployed, owner: Owner, registrar: Registrar
) -> Iterator[Node]:
    """Passes on a network's nodes, with its resource group set to outlive the stack."""
    for node in nodes:
        if token(node.key.type) != RESOURCE_GROUP:
            yield node
            continue
        # A group's location binds nothing in it, and cannot change. One that stayed may be in another region.
        node = replace(node, retain=True, ignore_whole=["location"])
        is_managed = bool(owner.resources) or deployed.holds(RESOURCE_GROUP, node.key.name)
        name = registrar.resolve(node.args.fields["resource_group_name"])
        if not is_managed and (found := _find(name, owner)):
            # Older engines import only what matches, so changed tags wait for the next update.
            node = replace(node, import_id=found, ignore_whole=["location", "tags"])
        yield node


def _find(name: str, owner: Owner) -> str | None:
    """The id of the group with this name, if the subscription has one."""
    if isinstance(get_monitor(), MockMonitor):
        return None  # Mocks start with nothing, and a caller's own may not expect this lookup.
    options = pulumi.InvokeOptions(
        parent=owner.component, provider=owner.provider, version=plugin_version("azure")
    )
    try:
        found = pulumi.runtime.invoke(
            "azure-native:resources:getResourceGroup", {"resourceGroupName": name}, options
        )
    except Exception:
        # The SDK has no error type for "not found". After any other failure, creating the group says what is wrong.
        return None
    group_id: str | None = (found.value or {}).get("id")
    return group_id
