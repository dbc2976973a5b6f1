"""Management groups and subscriptions, and the one thing about them that a child module cannot promise."""

from triptych.clouds.azure.organization import group_path
from triptych.clouds.azure.terraform.fields import Fields
from triptych.clouds.azure.terraform.spelling import Body, Spelling, Spellings
from triptych.core.expressions import join
from triptych.plan.organization.model import OrganizationPlan
from triptych.spec.report import Report
from triptych.terraform.resource import Kind


def check_child_module(plan: OrganizationPlan, report: Report) -> None:
    """Only the provider's block stops azurerm from cancelling a subscription once its module is taken out."""
    for account in plan.accounts if plan.cloud == "azure" else ():
        if account.is_new:
            report.add(
                account.path,
                f"a child module could not keep azurerm from cancelling the subscription '{account.id}'",
                "Export with --root. Or create the subscription elsewhere, and name it with `existing`.",
            )


def _management_group(fields: Fields, _: Spelling) -> Body:
    return {
        "name": fields.take("group_id"),
        **fields.same("display_name"),
        "parent_management_group_id": fields.take("details.parent.id"),
    }


def _membership(fields: Fields, _: Spelling) -> Body:
    return {
        "management_group_id": group_path(fields.take("group_id")),
        "subscription_id": join("/subscriptions/", fields.take("subscription_id")),
    }


def _subscription(fields: Fields, _: Spelling) -> Body:
    # Stated, it would replace a subscription that was imported: Azure never tells its workload.
    fields.implied("properties.workload", "Production")
    return {
        "alias": fields.take("alias_name"),
        "subscription_name": fields.take("properties.display_name"),
        "billing_scope_id": fields.take("properties.billing_scope"),
        "tags": fields.take("properties.additional_properties.tags"),
    }


SPELLINGS: Spellings = {
    "azure.management.ManagementGroup": (Kind("azurerm_management_group", "organization"), _management_group),
    "azure.management.ManagementGroupSubscription": (
        Kind("azurerm_management_group_subscription_association", "organization"),
        _membership,
    ),
    "azure.subscription.Alias": (Kind("azurerm_subscription", "organization"), _subscription),
}
