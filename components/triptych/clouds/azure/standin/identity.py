"""Managed identities and their roles. Role definitions are taken on trust."""

import re

from triptych.clouds.azure.standin.ids import GUID, SUBSCRIPTION
from triptych.core.markers import UNKNOWN, reveal
from triptych.sandbox.provider.request import Request, guid, require
from triptych.sandbox.provider.standin import Function, TypeRules
from triptych.sandbox.provider.values import Properties, value_at, with_value

_ASSIGNED = "identity.userAssignedIdentities"


def _guids(identity_id: str) -> Properties:
    return {name: guid(f"{name} {identity_id}") for name in ("clientId", "principalId")}


def as_read(outputs: Properties) -> Properties:
    """Turns the list of identities that a resource is given into the map that it reports."""
    if not isinstance(given := reveal(value_at(outputs, _ASSIGNED)), list):
        return outputs
    return with_value(
        outputs, _ASSIGNED, UNKNOWN if UNKNOWN in given else {each: _guids(each) for each in given}
    )


def _identity(request: Request) -> None:
    request.computed |= _guids(request.id) | {"tenantId": SUBSCRIPTION}
    request.add_alias(request.computed["principalId"])


def _assignment(request: Request) -> None:
    require(re.fullmatch(GUID, request.computed["name"]), "the name of a role assignment is a GUID")
    role = request.inputs["roleDefinitionId"]
    require(
        re.fullmatch(rf"(/.+)?/providers/Microsoft\.Authorization/roleDefinitions/{GUID}", role),
        f"{role} is not the id of a role definition",
    )
    request.refer(request.inputs["principalId"])


RULES = {
    "authorization.RoleAssignment": TypeRules(
        apply=_assignment,
        unique=["scope", "principalId", "roleDefinitionId"],
        replaced_by=["principalId"],
        immutable=["roleDefinitionId"],
    ),
    "managedidentity.UserAssignedIdentity": TypeRules(
        name_input="resourceName", apply=_identity, max_name_length=128
    ),
}
FUNCTIONS: dict[str, Function] = {
    "azure-native:authorization:getClientConfig": lambda _, context, __: {
        **dict.fromkeys(("clientId", "objectId", "tenantId"), SUBSCRIPTION),
        "subscriptionId": context["subscription"],
    }
}
