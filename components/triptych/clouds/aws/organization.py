"""Organizational units and accounts. They need the management account's credentials."""

from collections.abc import Iterator

from triptych.clouds.aws import aws
from triptych.core.expressions import Text
from triptych.core.graph import Key, Node, key
from triptych.plan.organization.driver import OrganizationDriver
from triptych.plan.organization.model import Member, OrganizationPlan

_CREATED_AT_ONCE = 5  # AWS refuses a sixth request for an account while five are under way


def organization_nodes(plan: OrganizationPlan) -> Iterator[Node]:
    for unit in plan.units:
        yield Node(
            _unit_key(unit),
            aws.organizations.OrganizationalUnitArgs(
                name=unit.name, parent_id=_parent(plan, unit), tags=plan.tags()
            ),
            outputs={unit.fact: _unit_key(unit).ref()},
            retain=unit.id in plan.retained_units,
        )
    keys = [key(aws.organizations.Account, account.logical_name) for account in plan.accounts]
    for index, account in enumerate(plan.accounts):
        yield Node(
            keys[index],
            aws.organizations.AccountArgs(
                name=account.name,
                email=account.handle,
                parent_id=_parent(plan, account),
                close_on_deletion=False,
                tags=plan.tags(),
            ),
            after=[keys[index - _CREATED_AT_ONCE]] if index >= _CREATED_AT_ONCE else [],
            outputs={account.fact: keys[index].ref()},
            # Deleting it would put it out of the organization, and out of reach of its policies.
            retain=True,
            # An address that was changed in AWS would otherwise replace the account.
            ignore=["email"],
            ignore_whole=["email"],
        )


def _unit_key(unit: Member) -> Key:
    return key(aws.organizations.OrganizationalUnit, unit.logical_name)


def _parent(plan: OrganizationPlan, member: Member) -> Text:
    return _unit_key(member.parent).ref() if member.parent else plan.root


ORGANIZATION = OrganizationDriver(nodes=organization_nodes)
