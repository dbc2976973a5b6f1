"""Management groups and subscriptions, and the one thing about them that a child module cannot promise."""

from triptych.clouds.azure import azure
from triptych.clouds.azure.organization import group_path
from triptych.clouds.azure.terraform.translation import Translation, Translators
from triptych.core.expressions import join
from triptych.plan.model import Plan
from triptych.spec.report import Report
from triptych.terraform.hcl import Body


def check_child_module(plan: Plan, report: Report) -> None:
    """Refuses a new subscription. Only the provider's block stops azurerm cancelling it with its module."""
    if not plan.organization:
        return
    for account in plan.organization.accounts:
        if account.is_new:
            report.add(
                account.path,
                f"a child module could not keep azurerm from cancelling the subscription '{account.id}'",
                "Export with --root. Or create the subscription elsewhere, and name it with `existing`.",
            )


def _management_group(group: Translation) -> Body:
    return {
        "name": group.take("group_id"),
        **group.same("display_name"),
        "parent_management_group_id": group.take("details.parent.id"),
    }


def _membership(membership: Translation) -> Body:
    return {
        "management_group_id": group_path(membership.take("group_id")),
        "subscription_id": join("/subscriptions/", membership.take("subscription_id")),
    }


def _subscription(alias: Translation) -> Body:
    # Stating the workload would replace an imported subscription, because Azure never returns it.
    alias.implied("properties.workload", "Production")
    return {
        "alias": alias.take("alias_name"),
        "subscription_name": alias.take("properties.display_name"),
        "billing_scope_id": alias.take("properties.billing_scope"),
        "tags": alias.take("properties.additional_properties.tags"),
    }


TRANSLATORS: Translators = {
    azure.management.ManagementGroup: _management_group,
    azure.management.ManagementGroupSubscription: _membership,
    azure.subscription.Alias: _subscription,
}
