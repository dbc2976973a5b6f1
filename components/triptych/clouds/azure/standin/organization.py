"""Management groups, and the subscriptions in them."""

import re

from triptych.clouds.azure.standin.ids import GUID
from triptych.core.wire import dig
from triptych.sandbox.provider.request import Request, guid, require
from triptych.sandbox.provider.standin import TypeRules

_GROUPS = "/providers/Microsoft.Management/managementGroups/"
_MAX_LEVELS = 6


def _group(request: Request) -> None:
    name = request.inputs["groupId"]
    require(re.fullmatch(r"[\w().-]*[\w()-]", name, re.ASCII), f"'{name}' cannot be a management group's id")
    if parent := dig(request.inputs, "details", "parent", "id"):
        require(parent.startswith(_GROUPS), f"{parent} is not the full id of a management group")
        request.nest(parent, _MAX_LEVELS)


def _placement_id(request: Request) -> str:
    subscription = request.inputs.get("subscriptionId") or request.context["subscription"]
    return f"{_GROUPS}{request.inputs['groupId']}/subscriptions/{subscription}"


def _placement(request: Request) -> None:
    """A subscription is in one group, so placing it takes it out of the last."""
    subscription = request.computed["name"]
    require(re.fullmatch(GUID, subscription), f"{subscription} is not the id of a subscription")
    request.refer(_GROUPS + request.inputs["groupId"])
    claim = f"the place of the subscription {subscription}"
    if earlier := request.store.holder(claim):
        request.store.remove(earlier.id)
    request.claim(claim)


def _alias(request: Request) -> None:
    given = request.inputs.get("properties", {})
    require(
        given.get("subscriptionId") or given.get("billingScope"), "a new subscription needs a billingScope"
    )
    request.computed["properties"] = request.previous("properties") or {"subscriptionId": guid(request.seed)}
    if group := dig(given, "additionalProperties", "managementGroupId"):
        request.store.find(group)


RULES = {
    "management.ManagementGroup": TypeRules(name_input="groupId", apply=_group, max_name_length=90),
    "management.ManagementGroupSubscription": TypeRules(
        # The provider fills a path from the inputs before its own config.
        missing_from_sdk=["subscriptionId"],
        make_id=_placement_id,
        apply=_placement,
        replaced_by=["groupId", "subscriptionId"],
    ),
    "subscription.Alias": TypeRules(apply=_alias),
}
