"""What is remembered of a deployed tree. Later releases must read these records."""

from collections.abc import Iterator

from triptych.changes.records import Record
from triptych.core.expressions import Text
from triptych.plan.organization.model import ROOT, OrganizationPlan


def organization_record(plan: OrganizationPlan) -> Record:
    return {
        "cloud": plan.cloud,
        "root": known(plan.root),
        "tags": {name: known(value) for name, value in plan.user_tags.items()},
        "units": {unit.id: {"parent": unit.parent_id, "name": unit.name} for unit in plan.units},
        "leftBehind": dict(plan.left_behind),
        "accounts": {
            account.id: {
                "parent": account.parent_id,
                "name": account.name,
                "isNew": account.is_new,
                "handle": known(account.handle),
                "billing": known(account.billing),
            }
            for account in plan.accounts
        },
    }


def known(value: Text | None) -> str:
    """Returns plain text as it is, and an Output as empty: it could not be compared, and may be a secret."""
    return value if isinstance(value, str) else ""


def deployed_lineage(was: Record, unit: str) -> Iterator[str]:
    """Yields a deployed unit, and then its deployed ancestors."""
    while unit != ROOT:
        yield unit
        unit = was["units"][unit]["parent"]


def deployed_homes(was: Record) -> dict[str, str]:
    """The unit that each account is under, whether the stack still manages it or has forgotten it."""
    return dict(was["leftBehind"]) | {id: account["parent"] for id, account in was["accounts"].items()}


def left_behind(was: Record, plan: OrganizationPlan) -> dict[str, str]:
    """Finds the accounts that the stack has forgotten, and the lowest unit of the plan that each is under."""
    if not plan.driver.keeps_accounts_in_units:
        return {}
    homes = {
        id: next((unit for unit in deployed_lineage(was, home) if unit in plan.ids), ROOT)
        for id, home in deployed_homes(was).items()
        if id not in plan.ids
    }
    return {id: home for id, home in homes.items() if home != ROOT}
