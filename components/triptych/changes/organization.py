"""Refuses the edits to a live tree that would strand an account, or that a cloud would reject half way."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from triptych.changes import record_shapes
from triptych.changes.organization_records import deployed_homes, deployed_lineage, known
from triptych.changes.records import Record
from triptych.core.driver import get_driver
from triptych.core.expressions import Text
from triptych.plan.organization.model import ROOT, OrganizationPlan, Unit
from triptych.spec.report import KeyPath, Report
from triptych.spec.values import show

TreeRefusal = tuple[KeyPath, str, str]
"""Where, what is wrong, and the remedy."""


def check_organization_edit(
    was: Record, plan: OrganizationPlan, report: Report, *, under_pulumi: bool
) -> None:
    record_shapes.require(was, record_shapes.ORGANIZATION, "the organization")
    if was["cloud"] != plan.cloud:
        message = f"the deployed cloud is {was['cloud']}; changing it to {plan.cloud} would delete everything"
        report.add(("cloud",), message, "Put it back and use a new stack, or destroy this one first.")
        return
    for refusal in TreeEdit(was, plan, under_pulumi=under_pulumi).refusals():
        report.add(*refusal)


def differs(old: str, new: Text | None) -> bool:
    """Whether a recorded value and a planned one are both known, and are not the same."""
    return bool(old and known(new)) and old != new


class TreeEdit:
    """A tree as it is planned, against its record.

    Each unit waits for its new ancestors, so no move makes a circle. All else happens in any order.
    """

    def __init__(self, was: Record, plan: OrganizationPlan, *, under_pulumi: bool) -> None:
        self.was, self.plan, self.under_pulumi = was, plan, under_pulumi
        self.units = {unit.id: unit for unit in plan.units}
        self._title = get_driver(plan.cloud).title
        self._driver = plan.driver
        self._old = was["units"]

    def refusals(self) -> Iterator[TreeRefusal]:
        yield from self._move_refusals()
        if self._driver.ids_ignore_case:
            yield from self._case_refusals()
        if self._driver.unique_siblings:
            yield from self._name_refusals()
        if self._driver.keeps_accounts_in_units:
            yield from self._emptied_unit_refusals()
        yield from self._account_refusals()
        yield from self._driver.edit_refusals(self)

    def warnings(self) -> Iterator[str]:
        """Says what an update under Pulumi leaves undone, though its preview does not show that."""
        for id, home in sorted(deployed_homes(self.was).items()):
            if id in self.was["accounts"] and id not in self.plan.ids:
                kind = self._driver.account
                yield f"The {kind} '{id}' leaves the stack, and stays open. To end it, do that in the cloud."
            for unit in deployed_lineage(self.was, home):
                if self._driver.keeps_accounts_in_units and unit not in self.plan.ids:
                    yield f"'{unit}' leaves the stack but stays in the cloud, because '{id}' was left under it."
        yield from self._driver.edit_warnings(self)

    def _old_parent(self, id: str) -> str | None:
        """Returns its deployed parent, as the plan calls it. None if it is new, or was under another root."""
        parent: str | None = self._old.get(id, {}).get("parent")
        return None if parent == ROOT and differs(self.was["root"], self.plan.root) else parent

    def is_deployed_as(self, unit: Unit, parent: str | None, name: str) -> bool:
        """Whether it is deployed under this parent already, with this name."""
        old = self._old.get(unit.id)
        return old is not None and (self._old_parent(unit.id), old["name"]) == (parent, name)

    def _move_refusals(self) -> Iterator[TreeRefusal]:
        driver = self._driver
        moved = {
            id: unit
            for id, unit in self.units.items()
            if id in self._old and self._old_parent(id) != unit.parent_id
        }
        if not driver.moves_units:
            article = "an" if driver.unit[0] in "aeiou" else "a"
            for id, unit in moved.items():
                parent = self._old[id]["parent"] or self.was["root"] or "the top"
                yield (
                    unit.path,
                    f"'{id}' is deployed under '{parent}', and {self._title} cannot move {article} {driver.unit}",
                    "Put it back. Or add one with a new id, move the accounts to it, and then remove this one.",
                )
            return
        # A unit takes along all that is still under it, unless that is to be above it and so has left first.
        above = {id: {each.id for each in unit.ancestors()} for id, unit in moved.items()}
        for id in sorted(self._old):
            lineage = list(deployed_lineage(self.was, id))
            for below, carrier in enumerate(lineage):
                is_carried = carrier in moved and above[carrier].isdisjoint(lineage[:below])
                if is_carried and moved[carrier].level + below == driver.levels + 1:
                    yield (
                        moved[carrier].path,
                        f"moving '{carrier}' could take '{id}' along, past the {driver.levels} levels"
                        f" that {self._title} allows",
                        f"Move or remove '{id}' first, and deploy that.",
                    )

    def _case_refusals(self) -> Iterator[TreeRefusal]:
        deployed = {id.lower(): id for id in self._old}
        for id, unit in self.units.items():
            if (old := deployed.get(id.lower(), id)) != id:
                yield (
                    (*unit.path, "id"),
                    f"{self._title} cannot tell '{id}' from '{old}'",
                    f"Keep `id: {old}`.",
                )

    def _name_refusals(self) -> Iterator[TreeRefusal]:
        # A provider may rename a unit and then move it, so it has its new name in both places.
        holders: defaultdict[tuple[str | None, str], set[str]] = defaultdict(set)
        for id, old in self._old.items():
            holders[self._old_parent(id), old["name"]].add(id)
        for id, unit in self.units.items():
            holders[unit.parent_id, unit.name].add(id)
            if id in self._old:
                holders[self._old_parent(id), unit.name].add(id)
        for (parent, name), ids in holders.items():
            for unit in (self.units[id] for id in sorted(ids & self.units.keys())):
                if len(ids) > 1 and not self.is_deployed_as(unit, parent, name):
                    other = min(ids - {unit.id})
                    yield (
                        (*unit.path, "name"),
                        f"'{unit.id}' and '{other}' could be siblings called {show(name)} during the update",
                        f"Rename, move or remove '{other}' first, and deploy that. A new id makes a new unit.",
                    )

    def _emptied_unit_refusals(self) -> Iterator[TreeRefusal]:
        """Refuses to remove a unit as its account moves out: it is retained until it has been deployed empty."""
        kind, staying = self._driver.account, {account.id for account in self.plan.accounts}
        held: dict[str, str] = {}
        still_needed: set[str] = set()
        for id, home in sorted(deployed_homes(self.was).items()):
            lineage = list(deployed_lineage(self.was, home))
            held |= {unit: id for unit in lineage if unit not in self.units}
            if id not in staying:
                still_needed.update(takewhile(lambda unit: unit not in self.units, lineage))
        for unit in sorted(held.keys() - still_needed):
            yield (
                ("organization",),
                f"'{unit}' still holds the {kind} '{held[unit]}', so it would be left behind",
                f"Move the {kind} first and deploy that; then remove '{unit}'.",
            )

    def _account_refusals(self) -> Iterator[TreeRefusal]:
        kind, key = self._driver.account, self._driver.handle_key
        owners = {old["handle"].lower(): id for id, old in self.was["accounts"].items() if old["handle"]}
        for account in self.plan.accounts:
            owner = owners.get(known(account.handle).lower(), account.id)
            old = self.was["accounts"].get(account.id)
            if owner != account.id:
                message = f"the {kind} {show(account.handle)} is deployed with the id '{owner}'"
                yield (*account.path, "id"), message, f"Keep `id: {owner}`; `name` is what people see."
            elif old and old["isNew"] and account.is_new and differs(old["handle"], account.handle):
                message = f"changing `{key}` from {old['handle']} would make another {kind}"
                yield (*account.path, key), message, f"Put it back. {self._driver.handle_remedy}"
