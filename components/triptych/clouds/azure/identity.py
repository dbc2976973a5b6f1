"""A managed identity for a group's machines, with its roles on the stack's resource group."""

from collections.abc import Iterator

from triptych.clouds.azure import azure
from triptych.clouds.azure.keys import resource_group
from triptych.core.expressions import Fact, Text, join
from triptych.core.graph import Key, Node, key
from triptych.plan.groups.identity import IdentityDriver
from triptych.plan.model import GroupPlan, NetworkPlan
from triptych.plan.names import grant_name


def grant_keys(group: GroupPlan) -> list[Key]:
    return [key(azure.authorization.RoleAssignment, grant_name(group.name, role)) for role in group.roles]


def identity_of(group: GroupPlan) -> Text | None:
    """What a machine is given."""
    return group.identity_id


def identity_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    if not group.roles:
        return
    identity = key(azure.managedidentity.UserAssignedIdentity, f"{group.name}-identity")
    yield Node(
        identity,
        azure.managedidentity.UserAssignedIdentityArgs(
            resource_name=network.physical(identity.name),
            resource_group_name=resource_group(network),
            location=network.region.name,
            tags=group.tags(),
        ),
        outputs={Fact("identity", group.name): identity.ref()},
        delete_last=True,
    )
    client = key(azure.authorization.get_client_config, "current")
    yield Node(client, azure.authorization.get_client_config(), lookup=True)
    definitions = join(
        "/subscriptions/",
        client.ref("subscription_id"),
        "/providers/Microsoft.Authorization/roleDefinitions/",
    )
    for grant, role in zip(grant_keys(group), group.roles, strict=True):
        yield Node(
            grant,
            azure.authorization.RoleAssignmentArgs(
                scope=resource_group(network).key.ref(),
                role_definition_id=join(definitions, role),
                principal_id=identity.ref("principal_id"),
                principal_type="ServicePrincipal",  # else Azure looks for it before it has spread
            ),
        )


IDENTITY = IdentityDriver(nodes=identity_nodes)
