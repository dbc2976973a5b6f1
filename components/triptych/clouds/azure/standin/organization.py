"""Management groups, and the subscriptions in them."""

import re

from triptych.clouds.azure.standin.ids import GUID
from triptych.core.wire import dig
from triptych.sandbox.provider.dialect import Kind
from triptych.sandbox.provider.draft import Draft, guid, require
from triptych.sandbox.provider.tree import nest

_GROUPS = "/providers/Microsoft.Management/managementGroups/"
_MOST_LEVELS = 6


def _group(draft: Draft) -> None:
    name = draft.inputs["groupId"]
    require(re.fullmatch(r"[\w().-]*[\w()-]", name, re.ASCII), f"'{name}' cannot be a management group's id")
    if parent := dig(draft.inputs, "details", "parent", "id"):
        require(parent.startswith(_GROUPS), f"{parent} is not the full id of a management group")
        nest(draft, parent, _MOST_LEVELS)


def _placement_id(draft: Draft) -> str:
    subscription = draft.inputs.get("subscriptionId") or draft.place["subscription"]
    return f"{_GROUPS}{draft.inputs['groupId']}/subscriptions/{subscription}"


def _placement(draft: Draft) -> None:
    """A subscription is in one group, so placing it takes it out of the last."""
    subscription = draft.computed["name"]
    require(re.fullmatch(GUID, subscription), f"{subscription} is not the id of a subscription")
    draft.refer(_GROUPS + draft.inputs["groupId"])
    if earlier := draft.cloud.holder(place := f"the place of the subscription {subscription}"):
        draft.cloud.remove(earlier.id)
    draft.claim(place)


def _alias(draft: Draft) -> None:
    given = draft.inputs.get("properties", {})
    require(
        given.get("subscriptionId") or given.get("billingScope"), "a new subscription needs a billingScope"
    )
    draft.computed["properties"] = draft.kept("properties") or {"subscriptionId": guid(draft.seed)}
    if group := dig(given, "additionalProperties", "managementGroupId"):
        draft.cloud.find(group)


KINDS = {
    "management.ManagementGroup": Kind(name_input="groupId", build=_group, longest_name=90),
    "management.ManagementGroupSubscription": Kind(
        unlisted="subscriptionId",  # the provider fills a path from the inputs before its own config
        identify=_placement_id,
        build=_placement,
        replaced_by="groupId subscriptionId",
    ),
    "subscription.Alias": Kind(build=_alias),
}
