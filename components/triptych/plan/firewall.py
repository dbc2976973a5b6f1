"""Turns `allow` into one rule for each source."""

from collections.abc import Mapping
from typing import Final

from triptych.errors import Refusal, suggest
from triptych.plan.model import NetworkPlan, Rule
from triptych.spec.models import GroupSpec, Spec
from triptych.spec.report import KeyPath, Report
from triptych.spec.values import Ports, show

ANYWHERE: Final = "0.0.0.0/0"
_BUILT_IN_SOURCES = ("internet", "network", "instances", "self")
_MAX_SOURCES = 240  # each is up to four rules, and an Azure security group holds 1,000


def check_sources(spec: Spec, report: Report) -> None:
    """Every name in a rule must mean one thing."""
    for section, names in (("addresses", spec.addresses), ("instances", spec.instances)):
        for name in names.keys() & _BUILT_IN_SOURCES:
            report.add((section, name), f"'{name}' has a meaning of its own in rules", "Choose another name.")
    for name in spec.addresses.keys() & spec.instances.keys():
        report.add(("addresses", name), f"'{name}' is also a group", "Rename one of the two.")


def check_rules(allow: Mapping[str, list[Ports]], spec: Spec, path: KeyPath, report: Report) -> None:
    for source in allow:
        if not (source in _BUILT_IN_SOURCES or source in spec.addresses or source in spec.instances):
            remedy = suggest(source, [*_BUILT_IN_SOURCES, *spec.addresses, *spec.instances])
            if source[:1].isdigit():
                remedy = f"Name the range first: `addresses: {{office: {source}}}`."
            given = [("addresses", source), ("instances", source)]
            report.add((*path, source), f"unknown source {show(source)}", remedy, given)


def plan_rules(
    name: str, group: GroupSpec, spec: Spec, network: NetworkPlan, report: Report
) -> tuple[Rule, ...]:
    path = ("instances", name, "allow")
    check_rules(group.allow, spec, path, report)
    with report.at(*path, "internet", given=[("instances", name, "public")]):
        if group.allow.get("internet") and not group.public:
            raise Refusal(
                "the internet cannot reach a private group", "Add `public: true`, or name another source."
            )
    ports_by_source: dict[str, set[Ports]] = {}
    for source, ports in (*spec.network.allow.items(), *group.allow.items()):
        if ports and (group.public or source != "internet"):
            ports_by_source.setdefault(name if source == "self" else source, set()).update(ports)
    if len(ports_by_source) > _MAX_SOURCES:
        report.add(
            path,
            f"a group takes at most {_MAX_SOURCES} sources",
            "Put ranges with the same ports under one name.",
        )
    rules = (_rule(source, ports, spec, network) for source, ports in sorted(ports_by_source.items()))
    return tuple(filter(None, rules))


def _rule(source: str, wanted: set[Ports], spec: Spec, network: NetworkPlan) -> Rule | None:
    # Neighbouring ports are not merged: AWS would revoke one rule to grant the other, and interrupt it.
    ports = tuple(sorted(wanted))
    if source in ("internet", "network"):
        return Rule(source, ports, ranges=(ANYWHERE if source == "internet" else str(network.cidr),))
    if source == "instances":
        return Rule(source, ports)
    if ranges := spec.addresses.get(source):
        plain = sorted({cidr for cidr in ranges if isinstance(cidr, str)})
        return Rule(source, ports, ranges=(*plain, *(cidr for cidr in ranges if not isinstance(cidr, str))))
    # A disabled group has no machines, so a rule for it admits nobody.
    return Rule(source, ports, group=source) if spec.instances.get(source) else None
