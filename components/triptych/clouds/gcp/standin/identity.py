"""Service accounts and their roles. Roles themselves are taken on trust."""

import re

from triptych.clouds.gcp.standin.ids import service_account_id
from triptych.sandbox.provider.dialect import Function, Kind
from triptych.sandbox.provider.draft import Draft, decimal_digits, require


def _account_id(draft: Draft) -> str:
    name = draft.inputs["accountId"]
    require(
        re.fullmatch(r"[a-z][-a-z0-9]{4,28}[a-z0-9]", name),
        f"'{name}' must be 6 to 30 lower-case letters, digits and hyphens",
    )
    return service_account_id(f"{name}@{draft.place['project']}.iam.gserviceaccount.com")


def _account(draft: Draft) -> None:
    email = draft.id.rpartition("/")[2]
    draft.computed |= {
        "email": email,
        "member": f"serviceAccount:{email}",
        "name": draft.id,
        "uniqueId": draft.kept("uniqueId") or decimal_digits(draft.seed, 21),
    }


def _grant(draft: Draft) -> None:
    role, (kind, _, email) = draft.inputs["role"], draft.inputs["member"].partition(":")
    require(re.fullmatch(r"((projects|organizations)/[^/]+/)?roles/[\w.]+", role), f"{role} is not a role")
    if kind == "serviceAccount":
        draft.refer(service_account_id(email))


KINDS = {
    "projects.IAMMember": Kind(
        identify=lambda draft: "{project}/{role}/{member}".format(**draft.inputs),
        build=_grant,
        replaced_by="condition member role",
    ),
    "serviceaccount.Account": Kind(name_input="accountId", identify=_account_id, build=_account),
}
FUNCTIONS: dict[str, Function] = {
    "gcp:organizations/getClientConfig:getClientConfig": lambda _, place, __: dict(place)
}
