"""Organizational units and accounts."""

import re

from triptych.sandbox.provider.dialect import Kind
from triptych.sandbox.provider.draft import Draft, decimal_digits, require
from triptych.sandbox.provider.tree import name_among_siblings, nest

_MOST_LEVELS = 5


def _root_of(parent: str) -> str:
    """A unit's id holds its root's."""
    require(
        re.fullmatch(r"r-[0-9a-z]{4,32}|ou-[0-9a-z]{4,32}-[0-9a-z]{8,32}", parent),
        f"{parent} is not the id of a root or of an organizational unit",
    )
    return parent.split("-")[1]


def _account(draft: Draft) -> None:
    if parent := draft.inputs.get("parentId"):
        _root_of(parent)
        draft.refer(parent)
    draft.computed |= {"state": "ACTIVE", "joinedMethod": "CREATED"}


def _unit(draft: Draft) -> None:
    name_among_siblings(draft, nest(draft, draft.inputs["parentId"], _MOST_LEVELS), draft.inputs["name"])


KINDS = {
    "organizations.Account": Kind(
        identify=lambda draft: decimal_digits(draft.seed),
        build=_account,
        longest_name=50,
        unique="email",
        replaced_by="email iamUserAccessToBilling roleName",
        updated_by="name",
    ),
    "organizations.OrganizationalUnit": Kind(
        identify=lambda draft: f"ou-{_root_of(draft.inputs['parentId'])}-{draft.seed[:8]}",
        build=_unit,
        longest_name=128,
        replaced_by="parentId",
        updated_by="name",
    ),
}
