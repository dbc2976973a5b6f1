"""Holds the resources of one stack to its conventions: runs the rules, and applies levels and waivers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal

from triptych.policy.conventions import Conventions, Rule, Waiver, matches
from triptych.policy.facts import AS_THE_TEMPLATE, Resource, templates_first
from triptych.policy.guarded_ports import Port
from triptych.policy.rules import RESOURCE_RULES
from triptych.policy.rules.budget import Bill
from triptych.policy.rules.ports import Exposure, Firewalls
from triptych.policy.rules.tags import Launches
from triptych.policy.violation import Finding, Violation


class Judge:
    """`final` says that nothing will look again, so that what is not known yet counts against a resource."""

    def __init__(self, conventions: Conventions, *, final: bool) -> None:
        self._conventions = conventions
        self._final = final
        self._rules = {rule: check for rule, check in RESOURCE_RULES.items() if self.applies(rule)}
        self._lent: set[tuple[str, str]] = set()
        self._today = datetime.now(UTC).date()
        self._budget = conventions.limits.monthly_budget_usd if self.applies("monthlyBudgetUsd") else None
        self._bill = Bill()
        self._firewalls = Firewalls(conventions.limits.guarded_ports)
        self._launches = Launches(conventions.limits.required_tags)
        self.traces_templates = bool(conventions.limits.required_tags) and self.applies("requiredTags")

    def applies(self, rule: Rule) -> bool:
        return self._conventions.level(rule) != "disabled"

    def resource(self, resource: Resource) -> list[Violation]:
        """A template must be seen before what is made from it."""
        facts = resource.facts
        if self.traces_templates:
            self._launches.add(resource)
        self._lent.update((resource.cloud, each) for each in facts.lends)
        for borrowed in facts.borrows:
            if (resource.cloud, borrowed) not in self._lent:
                facts = replace(facts, **{borrowed: [*getattr(facts, borrowed), AS_THE_TEMPLATE]})  # type: ignore[arg-type]
                resource = resource._replace(facts=facts)
        findings = [
            (rule, finding)
            for rule, check in self._rules.items()
            for finding in check(resource, self._conventions.limits)
        ]
        if self.traces_templates and not self._final:
            findings += [("requiredTags", finding) for finding in self._launches.early_findings(resource)]
        if self._budget is not None:
            findings += [("monthlyBudgetUsd", finding) for finding in self._bill.add(resource)]
        violations = [
            self._violation(rule, resource.name, resource.type, each)
            for rule, each in dict.fromkeys(findings)
        ]
        if facts.openings and self.applies("openPorts"):
            for exposure in self._firewalls.add(resource):
                violations += self._port_violations(resource, exposure)
        return violations

    def launches(self) -> list[Violation]:
        """What machines lack, taken together with their templates. It is for when the whole stack has been seen."""
        return [
            self._violation("requiredTags", resource.name, resource.type, finding)
            for resource, finding in self._launches.findings()
        ]

    def total(self, at_least: float = 0, *, with_gaps: bool = True) -> list[Violation]:
        """What is wrong with the resources so far, taken together, and what their price leaves out."""
        if self._budget is None:
            return []
        findings = [
            *self._bill.findings(self._budget, at_least, is_whole=with_gaps),
            *(self._bill.warnings() if with_gaps else ()),
        ]
        return [
            self._violation("monthlyBudgetUsd", self._conventions.stack, "stack", finding)
            for finding in findings
        ]

    def stack(self, resources: Iterable[Resource], at_least: float = 0) -> Iterator[Violation]:
        for resource in templates_first(resources):
            yield from self.resource(resource)
        yield from self.launches()
        yield from self.total(at_least, with_gaps=self._final)  # a description's estimate names its own

    def _port_violations(self, resource: Resource, exposure: Exposure) -> Iterator[Violation]:
        """One for the ports of each waiver, and one for the rest."""
        names = _names(resource.name, resource.type)
        own = [each for each in self._waivers("openPorts") if _covers(each, names)]
        own.sort(key=lambda waiver: waiver.expires, reverse=True)
        by_waiver: dict[int | None, list[Port]] = {}
        for port in exposure.ports:
            index = next((index for index, each in enumerate(own) if port.is_among(each.ports)), None)
            by_waiver.setdefault(index, []).append(port)
        for index, ports in by_waiver.items():
            finding = exposure.finding(ports)
            if index is None and own:
                listed = ", ".join(dict.fromkeys(str(each) for waiver in own for each in waiver.ports))
                finding = finding._replace(remedy=f"{finding.remedy} Its waiver covers only {listed}.")
            yield self._violation("openPorts", resource.name, resource.type, finding, ports[0])

    def _waivers(self, rule: Rule) -> list[Waiver]:
        return [waiver for waiver in self._conventions.waivers if waiver.rule == rule]

    def _violation(
        self, rule: Rule, name: str, kind: str, finding: Finding, port: Port | None = None
    ) -> Violation:
        level: Literal["mandatory", "advisory", "waived"] = "mandatory"
        names, remedy = _names(name, kind), finding.remedy
        waivers = [waiver for waiver in self._waivers(rule) if port is None or port.is_among(waiver.ports)]
        covering = (waiver for waiver in waivers if _covers(waiver, names))
        waiver = max(covering, key=lambda waiver: waiver.expires, default=None)
        if (
            finding.advisory
            or (finding.late and not self._final)
            or self._conventions.level(rule) == "advisory"
        ):
            level = "advisory"
        if waiver and waiver.expires >= self._today:
            level, remedy = "waived", f"Waived until {waiver.expires}: {waiver.reason}"
        elif waiver:
            remedy += f" Its waiver ended on {waiver.expires}."
        elif short := [each for one in waivers for each in one.resources if names[1].startswith(f"{each}-")]:
            remedy += f" The waiver for `{short[0]}` does not cover it, as `{short[0]}-*` would."
        return Violation(
            f"{name}: {finding.message}", remedy, rule=rule, level=level, resource=name, type=kind
        )


def _covers(waiver: Waiver, names: Sequence[str]) -> bool:
    return any(matches(name, waiver.resources) for name in names)


def _names(name: str, kind: str) -> list[str]:
    """What a resource answers to: `module.app.aws_instance.web_0[1]` also to `web-0`, and that to `web`."""
    address = re.search(rf"(?:^|\.){re.escape(kind)}\.([\w-]+)(\[.*\])?$", name)
    own = address[1].replace("_", "-") if address else name
    group = re.fullmatch(r"(.+)-(?:[0-9]+(?:-.+)?|rules)", own) if kind != "stack" else None
    return [name, own, group[1] if group else own]
