"""The toy cloud has no hierarchy. Every tree needs a root and none is valid, so the other answers never matter."""

from triptych.plan.organization.driver import Format, OrganizationDriver

_NO_ROOT = Format("a parent on Toy Cloud, which has no hierarchy", r"(?!)", "Remove `organization`.")
_ANY = Format("text", r".*", "")

ORGANIZATION = OrganizationDriver(
    root=_NO_ROOT,
    unit="unit",
    account="account",
    levels=10,
    max_units=None,
    max_children=None,
    unit_prefix=None,
    unit_name=_ANY,
    account_name=_ANY,
    tag=None,
    required_key="email",
    required=_ANY,
    handle_key="email",
    handle=_ANY,
    handle_remedy="",
    existing=_ANY,
    unique_siblings=False,
    ids_ignore_case=False,
    moves_units=True,
    keeps_accounts_in_units=True,
    accounts_need_parent_kind=False,
    nodes=lambda plan: (),
    edit_refusals=lambda edit: (),
    edit_warnings=lambda edit: (),
)
