"""Flattens a tree, and holds it to its cloud's rules."""

from collections.abc import Mapping

from triptych.core.driver import Cloud
from triptych.core.errors import Refusal
from triptych.core.expressions import Text
from triptych.plan.organization.driver import AWS_TAG, LABEL, RULES, SUBSCRIPTION, Form
from triptych.plan.organization.model import Account, OrganizationPlan, Unit
from triptych.spec.organization import AccountSpec, OrganizationSpec, UnitSpec
from triptych.spec.report import KeyPath, Report
from triptych.spec.values import show

_TOP: KeyPath = ("organization",)


def plan_organization(
    spec: OrganizationSpec, cloud: Cloud, tags: Mapping[str, Text], report: Report
) -> OrganizationPlan:
    planner = _Planner(cloud, report)
    root = planner.check(RULES[cloud].root, spec.id, *_TOP, "id")
    is_unit = cloud != "azure" and isinstance(root, str) and root.startswith(("ou-", "folders/"))
    level = int(is_unit) if spec.level is None else spec.level
    planner.add_tree(spec, level)
    for name, value in tags.items() if cloud == "aws" else ():
        for text in (name, value):
            planner.check(AWS_TAG, text, "tags", name)
    accounts = sorted(planner.accounts, key=lambda account: account.id)
    return OrganizationPlan(cloud, root, spec.name, tuple(planner.units), tuple(accounts), tags)


class _Planner:
    def __init__(self, cloud: Cloud, report: Report) -> None:
        self.units: list[Unit] = []
        self.accounts: list[Account] = []
        self._cloud = cloud
        self._rules = RULES[cloud]
        self._report = report
        self._taken: dict[tuple[str, str], str] = {}

    def check(self, form: Form, value: Text, *path: str | int) -> Text:
        with self._report.at(*path):
            return form.check(value)
        return value

    def add_tree(self, spec: OrganizationSpec, level: int) -> None:
        rules = self._rules
        self.check(LABEL, spec.name or "", *_TOP, "name")
        if isinstance(spec.id, str):
            self._claim_id(spec.id, "the existing parent", _TOP)
        elif self._cloud == "gcp" and any(spec.accounts):
            message = "a project directly under the parent must know now whether that is a folder"
            self._report.add((*_TOP, "id"), message, "Pass a plain id, or put the project in a folder.")
        self._add_below(spec, None, level, _TOP)
        if rules.most_units and len(self.units) > rules.most_units:
            message = f"{len(self.units):,} {rules.unit}s are too many on {rules.cloud}"
            self._report.add(_TOP, message, f"Use at most {rules.most_units:,}.")

    def _add_below(
        self, spec: OrganizationSpec | UnitSpec, parent: Unit | None, level: int, path: KeyPath
    ) -> None:
        rules = self._rules
        for index, account in enumerate(spec.accounts):
            if account:
                with self._report.at(*path, "accounts", index):
                    self.accounts.append(self._account(account, parent, (*path, "accounts", index)))
        children = [(child, (*path, "children", index)) for index, child in enumerate(spec.children) if child]
        if rules.most_children and len(children) > rules.most_children:
            message = f"{len(children):,} {rules.unit}s under one parent are too many on {rules.cloud}"
            self._report.add((*path, "children"), message, f"Use at most {rules.most_children}.")
        for child, at in sorted(children, key=lambda each: each[0].id):
            unit = Unit(child.id, child.id if child.name is None else child.name, parent, at, level + 1)
            self._add_unit(unit)
            self._add_below(child, unit, unit.level, at)

    def _add_unit(self, unit: Unit) -> None:
        rules = self._rules
        self.units.append(unit)
        self.check(rules.unit_name, unit.name, *unit.path, "name")
        if unit.level > rules.levels and not (unit.parent and unit.parent.level > rules.levels):
            message = f"'{unit.id}' is {unit.level} levels deep, and {rules.cloud} allows {rules.levels}"
            self._report.add(unit.path, message, "Move it higher up, or take out a level above it.")
        is_first = self._claim_id(unit.id, f"the {rules.unit} {_where(unit.parent)}", unit.path)
        scope = f"names under {unit.path[:-1]}"
        if is_first and rules.unique_siblings and (twin := self._claim(scope, unit.name, unit.id)):
            message = f"its sibling '{twin}' is also called {show(unit.name)}, which {rules.cloud} forbids"
            self._report.add((*unit.path, "name"), message, "Give one of them another `name`.")

    def _account(self, spec: AccountSpec, parent: Unit | None, path: KeyPath) -> Account:
        rules, name = self._rules, spec.id if spec.name is None else spec.name
        is_first = self._claim_id(spec.id, f"the {rules.account} {_where(parent)}", path)
        if spec.existing is not None:
            key, handle, billing = "existing", self._existing(spec.existing, path), None
        else:
            key, handle, billing = self._new(spec, path)
        self.check(rules.account_name, name, *path, "name")
        if is_first and isinstance(handle, str) and (twin := self._claim(key, handle.lower(), spec.id)):
            message = f"{show(handle)} also belongs to '{twin}'"
            self._report.add((*path, key), message, f"Each {rules.account} needs its own.")
        return Account(spec.id, name, parent, path, spec.existing is None, handle, billing)

    def _existing(self, existing: Text, path: KeyPath) -> Text:
        rules = self._rules
        if not rules.move_command:
            guid = self.check(SUBSCRIPTION, existing, *path, "existing")
            return guid.lower() if isinstance(guid, str) else guid
        which = f"the existing {rules.account}{f' {show(existing)}' if isinstance(existing, str) else ''}"
        raise Refusal(
            f"{which} cannot be placed safely on {rules.cloud}: the provider has no resource that only moves"
            f" one, and would take over the whole {rules.account}, its removal included",
            f"Move it with `{rules.move_command}`, and give this entry"
            f" `enabled: {{{self._cloud}: false, default: true}}`.",
        )

    def _new(self, spec: AccountSpec, path: KeyPath) -> tuple[str, Text, Text | None]:
        """The key that holds its handle, the handle, and who pays."""
        rules = self._rules
        given = {"aws": spec.email, "gcp": spec.billing_account, "azure": spec.billing_scope}[self._cloud]
        if given is None:
            otherwise = "" if rules.move_command else ", or name one that you have with `existing`"
            message = f"a new {rules.account} on {rules.cloud} needs `{rules.needs}`"
            self._report.add(
                path, message, f"Add it{otherwise}.", given=[(*path, rules.needs), (*path, "existing")]
            )
        needed = spec.id if given is None else self.check(rules.needed, given, *path, rules.needs)
        if not rules.handle:
            return "email", needed, None
        key, handle = ("projectId", spec.project_id or spec.id) if self._cloud == "gcp" else ("id", spec.id)
        return key, self.check(rules.handle, handle, *path, key), needed

    def _claim_id(self, id: str, owner: str, path: KeyPath) -> bool:
        ignores_case = self._cloud == "azure"
        if first := self._claim("ids", id.lower() if ignores_case else id, owner):
            remedy = f"Use each id once in the tree{'; Azure ignores their case' * ignores_case}."
            self._report.add((*path, "id"), f"the id '{id}' is repeated: {first} has it too", remedy)
        return not first

    def _claim(self, scope: str, value: str, owner: str) -> str | None:
        """Who had the value first, if anyone."""
        first = self._taken.get((scope, value))
        self._taken.setdefault((scope, value), owner)
        return first


def _where(parent: Unit | None) -> str:
    return f"under '{parent.id}'" if parent else "at the top"
