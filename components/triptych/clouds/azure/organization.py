"""Management groups and subscriptions. Being in a group is a resource of its own."""

from collections.abc import Iterator

from triptych.clouds.azure import azure
from triptych.core.expressions import Text, join
from triptych.core.graph import Args, Key, Node, key
from triptych.plan.organization.driver import OrganizationDriver
from triptych.plan.organization.model import Account, OrganizationPlan, Unit


def group_path(group: Text) -> Text:
    return join("/providers/Microsoft.Management/managementGroups/", group)


def organization_nodes(plan: OrganizationPlan) -> Iterator[Node]:
    for unit in plan.units:
        parent = _unit_key(unit.parent).ref() if unit.parent else group_path(plan.root)
        yield Node(
            _unit_key(unit),
            azure.management.ManagementGroupArgs(
                group_id=unit.id,
                display_name=unit.name,
                details=azure.management.CreateManagementGroupDetailsArgs(
                    parent=azure.management.CreateParentGroupInfoArgs(id=parent)
                ),
            ),
            outputs={unit.fact: _unit_key(unit).ref()},
            delete_last=True,
        )
    for account in plan.accounts:
        if account.is_new:
            yield (subscription := _subscription(plan, account))
        yield _membership(
            plan, account, subscription.outputs[account.fact] if account.is_new else account.handle
        )


def _unit_key(unit: Unit) -> Key:
    return key(azure.management.ManagementGroup, unit.logical_name)


def _subscription(plan: OrganizationPlan, account: Account) -> Node:
    alias = key(azure.subscription.Alias, account.logical_name)
    return Node(
        alias,
        azure.subscription.AliasArgs(
            alias_name=account.handle,
            properties=azure.subscription.PutAliasRequestPropertiesArgs(
                display_name=account.name,
                billing_scope=account.billing,
                workload="Production",
                additional_properties=azure.subscription.PutAliasRequestAdditionalPropertiesArgs(
                    tags=plan.tags()
                ),
            ),
        ),
        outputs={account.fact: alias.ref("properties", "subscription_id")},
        # While the alias exists, putting the entry back cannot make a second subscription.
        retain=True,
        ignore_whole=["properties"],  # an alias is a request to create, and changes nothing afterwards
    )


def _membership(plan: OrganizationPlan, account: Account, subscription: Text) -> Node:
    """Deleting it hands the subscription back to the tenant's root group."""
    # The SDK's class has no `subscription_id`, and would place the provider's own subscription. The provider
    # looks among the inputs first: PrepareAzureRESTIdAndQuery in pulumi-azure-native.
    inputs = {"group_id": account.parent.id if account.parent else plan.root, "subscription_id": subscription}
    return Node(
        key(azure.management.ManagementGroupSubscription, account.logical_name),
        Args(str(azure.management.ManagementGroupSubscriptionArgs), inputs),
        after=[_unit_key(account.parent)] if account.parent else [],
        bare=True,
        replace_on=list(inputs),
        delete_first=True,  # deleted last, the old membership could undo the new one
    )


ORGANIZATION = OrganizationDriver(nodes=organization_nodes)
