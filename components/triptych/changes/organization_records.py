"""What is remembered of a deployed tree. Later releases must read these records."""

from collections.abc import Iterator

from triptych.changes.records import Record
from triptych.core.expressions import Text
from triptych.plan.organization.driver import RULES
from triptych.plan.organization.model import Member, OrganizationPlan

ROOT = ""
"""A record's word for the existing parent."""


def organization_record(plan: OrganizationPlan) -> Record:
    return {
        "cloud": plan.cloud,
        "root": known(plan.root),
        "tags": {name: known(value) for name, value in plan.user_tags.items()},
        "units": {unit.id: {"parent": parent_id(unit), "name": unit.name} for unit in plan.units},
        "leftBehind": dict(plan.left_behind),
        "accounts": {
            account.id: {
                "parent": parent_id(account),
                "name": account.name,
                "isNew": account.is_new,
                "handle": known(account.handle),
                "billing": known(account.billing),
            }
            for account in plan.accounts
        },
    }


def known(value: Text | None) -> str:
    """An Output is not recorded: it could not be compared, and may be a secret."""
    return value if isinstance(value, str) else ""


def parent_id(member: Member) -> str:
    return member.parent.id if member.parent else ROOT


def deployed_line(was: Record, unit: str) -> Iterator[str]:
    """A deployed unit, and then its deployed ancestors."""
    while unit != ROOT:
        yield unit
        unit = was["units"][unit]["parent"]


def deployed_homes(was: Record) -> dict[str, str]:
    """The unit that each account is under, whether the stack still manages it or has forgotten it."""
    return dict(was["leftBehind"]) | {id: account["parent"] for id, account in was["accounts"].items()}


def left_behind(was: Record, plan: OrganizationPlan) -> dict[str, str]:
    """For `OrganizationPlan.left_behind`."""
    present = {member.id for member in (*plan.units, *plan.accounts)}
    homes = {
        id: next((unit for unit in deployed_line(was, home) if unit in present), ROOT)
        for id, home in deployed_homes(was).items()
        if id not in present and plan.cloud != "azure"
    }
    return {id: home for id, home in homes.items() if home != ROOT}


def pulumi_warnings(was: Record, plan: OrganizationPlan) -> Iterator[str]:
    """What an update leaves undone, though its preview does not say so."""
    present, kind = {member.id for member in (*plan.units, *plan.accounts)}, RULES[plan.cloud].account
    for id, home in sorted(deployed_homes(was).items()):
        if id in was["accounts"] and id not in present:
            yield f"The {kind} '{id}' leaves the stack, and stays open. To end it, do that in the cloud."
        for unit in deployed_line(was, home) if plan.cloud != "azure" else ():
            if unit not in present:
                yield f"'{unit}' leaves the stack but stays in the cloud, because '{id}' was left under it."
    if plan.cloud == "azure" and was["tags"] != organization_record(plan)["tags"]:
        for account in plan.accounts:
            if account.is_new and account.id in was["accounts"]:
                yield f"azure-native cannot retag the subscription '{account.id}'. Do that in Azure."
