"""Refuses the edits to a live tree that would strand an account, or that a cloud would reject half way."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from triptych.changes.organization_records import ROOT, deployed_homes, deployed_line, known, parent_id
from triptych.changes.records import Record
from triptych.core.expressions import Text
from triptych.plan.organization.driver import RULES
from triptych.plan.organization.model import Account, OrganizationPlan, Unit
from triptych.spec.report import KeyPath, Report
from triptych.spec.values import show

_Refusals = Iterator[tuple[KeyPath, str, str]]


def check_organization_edit(
    was: Record, plan: OrganizationPlan, report: Report, *, under_pulumi: bool
) -> None:
    if was["cloud"] != plan.cloud:
        message = f"the deployed cloud is {was['cloud']}; changing it to {plan.cloud} would delete everything"
        report.add(("cloud",), message, "Put it back and use a new stack, or destroy this one first.")
        return
    edit = _Edit(was, plan)
    refusals = [*edit.moves(), *edit.names(), *edit.emptied_units(), *edit.accounts(under_pulumi)]
    if plan.cloud == "azure" and not under_pulumi:
        refusals += edit.departures()
    for refusal in refusals:
        report.add(*refusal)


def _differs(old: str, new: Text | None) -> bool:
    return bool(old and known(new)) and old != new


class _Edit:
    """Each unit waits for its new ancestors, so no move makes a circle. All else happens in any order."""

    def __init__(self, was: Record, plan: OrganizationPlan) -> None:
        self._was = was
        self._plan = plan
        self._rules = RULES[plan.cloud]
        self._old = was["units"]
        self._new = {unit.id: unit for unit in plan.units}
        self._has_new_root = _differs(was["root"], plan.root)

    def _place(self, unit: Unit) -> str | None:
        """Its deployed parent, as the plan calls it. None if it is new, or was under another root."""
        parent: str | None = self._old.get(unit.id, {}).get("parent")
        return None if parent == ROOT and self._has_new_root else parent

    def _is_at(self, unit: Unit, place: str | None, name: str) -> bool:
        """Whether it is deployed in this place already, with this name."""
        return unit.id in self._old and (self._place(unit), self._old[unit.id]["name"]) == (place, name)

    def moves(self) -> _Refusals:
        rules = self._rules
        moved = {
            id: unit
            for id, unit in self._new.items()
            if id in self._old and self._place(unit) != parent_id(unit)
        }
        if self._plan.cloud == "aws":
            for id, unit in moved.items():
                parent = self._old[id]["parent"] or self._was["root"] or "the top"
                yield (
                    unit.path,
                    f"'{id}' is deployed under '{parent}', and AWS cannot move an organizational unit",
                    "Put it back. Or add one with a new id, move the accounts to it, and then remove this one.",
                )
            return
        # A unit takes along all that is still under it, unless that is to be above it and so has left first.
        above = {id: {each.id for each in unit.ancestors()} for id, unit in moved.items()}
        for id in sorted(self._old):
            line = list(deployed_line(self._was, id))
            for below, carrier in enumerate(line):
                is_carried = carrier in moved and above[carrier].isdisjoint(line[:below])
                if is_carried and moved[carrier].level + below == rules.levels + 1:
                    yield (
                        moved[carrier].path,
                        f"moving '{carrier}' could take '{id}' along, past the {rules.levels} levels"
                        f" that {rules.cloud} allows",
                        f"Move or remove '{id}' first, and deploy that.",
                    )

    def names(self) -> _Refusals:
        if not self._rules.unique_siblings:
            deployed = {id.lower(): id for id in self._old}
            for id, unit in self._new.items():
                if (twin := deployed.get(id.lower(), id)) != id:
                    yield (*unit.path, "id"), f"Azure cannot tell '{id}' from '{twin}'", f"Keep `id: {twin}`."
            return
        # The provider renames a folder and then moves it, so it has its new name in both places.
        holders: defaultdict[tuple[str | None, str], set[str]] = defaultdict(set)
        for id, old in self._old.items():
            is_elsewhere = old["parent"] == ROOT and self._has_new_root
            holders[None if is_elsewhere else old["parent"], old["name"]].add(id)
        for id, unit in self._new.items():
            for place in {parent_id(unit), self._place(unit)} if id in self._old else {parent_id(unit)}:
                holders[place, unit.name].add(id)
        for (place, name), ids in holders.items():
            arrivals = (self._new[id] for id in sorted(ids) if id in self._new)
            for unit in arrivals if len(ids) > 1 else ():
                if not self._is_at(unit, place, name):
                    other = min(ids - {unit.id})
                    yield (
                        (*unit.path, "name"),
                        f"'{unit.id}' and '{other}' could be siblings called {show(name)} during the update",
                        f"Rename, move or remove '{other}' first, and deploy that. A new id makes a new unit.",
                    )

    def emptied_units(self) -> _Refusals:
        """A unit is retained for as long as its last deployment had an account under it."""
        if self._plan.cloud == "azure":
            return
        kind, staying = self._rules.account, {account.id for account in self._plan.accounts}
        held: dict[str, str] = {}
        still_needed: set[str] = set()
        for id, home in sorted(deployed_homes(self._was).items()):
            line = list(deployed_line(self._was, home))
            held |= {unit: id for unit in line if unit not in self._new}
            if id not in staying:
                still_needed.update(takewhile(lambda unit: unit not in self._new, line))
        for unit in sorted(held.keys() - still_needed):
            yield (
                ("organization",),
                f"'{unit}' still holds the {kind} '{held[unit]}', so it would be left behind",
                f"Move the {kind} first and deploy that; then remove '{unit}'.",
            )

    def accounts(self, under_pulumi: bool) -> _Refusals:
        kind, deployed = self._rules.account, self._was["accounts"]
        owners = {old["handle"].lower(): id for id, old in deployed.items() if old["handle"]}
        for account in self._plan.accounts:
            owner = owners.get(known(account.handle).lower(), account.id)
            if owner != account.id:
                message = f"the {kind} {show(account.handle)} is deployed with the id '{owner}'"
                yield (*account.path, "id"), message, f"Keep `id: {owner}`; `name` is what people see."
            elif (old := deployed.get(account.id)) and old["isNew"] and account.is_new:
                yield from self._changes(old, account, under_pulumi)

    def departures(self) -> _Refusals:
        """When azurerm updates a group, it puts back the subscriptions that the group had at the plan."""
        parents = {account.id: parent_id(account) for account in self._plan.accounts}
        for id, old in self._was["accounts"].items():
            unit = self._new.get(old["parent"]) if parents.get(id) != old["parent"] else None
            if unit and not self._is_at(unit, parent_id(unit), unit.name):
                yield (
                    unit.path,
                    f"'{id}' leaves '{unit.id}' while that is renamed or moved, and azurerm would put it back",
                    "Make the two changes one after the other.",
                )

    def _changes(self, old: Record, account: Account, under_pulumi: bool) -> _Refusals:
        cloud, path = self._plan.cloud, account.path
        if _differs(old["handle"], account.handle):
            key = "email" if cloud == "aws" else "projectId"
            remedy = "Put it back. " + (
                "Change the address in AWS; it is read from here only once."
                if cloud == "aws"
                else "For another project, add an entry with a new id."
            )
            yield (
                (*path, key),
                f"changing `{key}` from {old['handle']} would make another {self._rules.account}",
                remedy,
            )
        by_hand = "Put it back. Or change it in Azure, and give this entry `existing` with its GUID."
        if cloud == "azure" and _differs(old["billing"], account.billing):
            yield (*path, "billingScope"), "the provider cannot change who pays for a subscription", by_hand
        if cloud == "azure" and under_pulumi and old["name"] != account.name:
            yield (*path, "name"), "azure-native names a subscription only when it creates it", by_hand
