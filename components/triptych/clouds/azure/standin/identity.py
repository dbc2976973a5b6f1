"""Managed identities and their roles. Role definitions are taken on trust."""

import re

from triptych.clouds.azure.standin.ids import GUID, SUBSCRIPTION
from triptych.sandbox.provider.dialect import Function, Kind
from triptych.sandbox.provider.draft import Draft, guid, require
from triptych.sandbox.provider.values import UNKNOWN, Properties, reveal, value_at, with_value

_ASSIGNED = "identity.userAssignedIdentities"


def _guids(identity_id: str) -> Properties:
    return {name: guid(f"{name} {identity_id}") for name in ("clientId", "principalId")}


def as_read(outputs: Properties) -> Properties:
    """A resource is given its identities as a list, and tells them as a map."""
    if not isinstance(given := reveal(value_at(outputs, _ASSIGNED)), list):
        return outputs
    return with_value(
        outputs, _ASSIGNED, UNKNOWN if UNKNOWN in given else {each: _guids(each) for each in given}
    )


def _identity(draft: Draft) -> None:
    draft.computed |= _guids(draft.id) | {"tenantId": SUBSCRIPTION}
    draft.answer_to(draft.computed["principalId"])


def _assignment(draft: Draft) -> None:
    require(re.fullmatch(GUID, draft.computed["name"]), "the name of a role assignment is a GUID")
    role = draft.inputs["roleDefinitionId"]
    require(
        re.fullmatch(rf"(/.+)?/providers/Microsoft\.Authorization/roleDefinitions/{GUID}", role),
        f"{role} is not the id of a role definition",
    )
    draft.refer(draft.inputs["principalId"])


KINDS = {
    "authorization.RoleAssignment": Kind(
        build=_assignment,
        unique="scope principalId roleDefinitionId",
        replaced_by="principalId",
        fixed="roleDefinitionId",
    ),
    "managedidentity.UserAssignedIdentity": Kind(
        name_input="resourceName", build=_identity, longest_name=128
    ),
}
FUNCTIONS: dict[str, Function] = {
    "azure-native:authorization:getClientConfig": lambda _, place, __: {
        **dict.fromkeys(("clientId", "objectId", "tenantId"), SUBSCRIPTION),
        "subscriptionId": place["subscription"],
    }
}
