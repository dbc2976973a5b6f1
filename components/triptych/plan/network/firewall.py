"""Turns `allow` into one rule for each source."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from triptych.core.errors import Refusal, suggest
from triptych.core.graph import Node
from triptych.plan.model import BalancerPlan, GroupPlan, NetworkPlan, Rule, Subnet
from triptych.spec.models import GroupSpec, Spec
from triptych.spec.report import KeyPath, Report
from triptych.spec.values import Ports, show

ANYWHERE: Final = "0.0.0.0/0"
_BUILT_IN_SOURCES = ("internet", "network", "instances", "self")
_MAX_SOURCES = 240  # each is up to four rules, and an Azure security group holds 1,000
_MAX_GCP_RANGES = 5_000  # in one rule
_MAX_AZURE_RANGES = 4_000  # in one security group
_MAX_AZURE_GROUPS = 100


@dataclass(frozen=True, kw_only=True)
class FirewallDriver:
    """A cloud's limits on firewall rules, and its resources for them."""

    nodes: Callable[[NetworkPlan, GroupPlan], Iterator[Node]]


def check_sources(spec: Spec, report: Report) -> None:
    """Every name in a rule must mean one thing."""
    for section, names in (("addresses", spec.addresses), ("instances", spec.instances)):
        for name in names.keys() & _BUILT_IN_SOURCES:
            report.add((section, name), f"'{name}' has a meaning of its own in rules", "Choose another name.")
    for name in spec.addresses.keys() & spec.instances.keys():
        report.add(("addresses", name), f"'{name}' is also a group", "Rename one of the two.")


def check_rules(
    allow: Mapping[str, list[Ports]], spec: Spec, network: NetworkPlan, path: KeyPath, report: Report
) -> None:
    for source in allow:
        if not (source in _BUILT_IN_SOURCES or source in spec.addresses or source in spec.instances):
            remedy = suggest(source, [*_BUILT_IN_SOURCES, *spec.addresses, *spec.instances])
            if source[:1].isdigit():
                remedy = f"Name the range first: `addresses: {{office: {source}}}`."
            elif source in spec.load_balancers:
                remedy = "A load balancer's own `allow` opens its group; no rule is needed here."
            given = [("addresses", source), ("instances", source)]
            report.add((*path, source), f"unknown source {show(source)}", remedy, given)
    if "network" in allow and not network.cidr:
        report.add(
            (*path, "network"),
            "the range of the existing network is not known",
            "State it as the network's `cidr`.",
            given=[("network", "cidr")],
        )


def plan_rules(
    name: str, group: GroupSpec, spec: Spec, network: NetworkPlan, report: Report
) -> tuple[Rule, ...]:
    path = ("instances", name, "allow")
    check_rules(group.allow, spec, network, path, report)
    with report.at(*path, "internet", given=[("instances", name, "public")]):
        if group.allow.get("internet") and not group.public:
            raise Refusal(
                "the internet cannot reach a private group", "Add `public: true`, or name another source."
            )
    allowed = (*spec.network.allow.items(), *group.allow.items())
    return make_rules(
        (pair for pair in allowed if group.public or pair[0] != "internet"), name, spec, network
    )


def make_rules(
    allowed: Iterable[tuple[str, list[Ports]]], own_group: str, spec: Spec, network: NetworkPlan
) -> tuple[Rule, ...]:
    ports_by_source: dict[str, set[Ports]] = {}
    for source, ports in allowed:
        if ports:
            ports_by_source.setdefault(own_group if source == "self" else source, set()).update(ports)
    rules = (_rule(source, ports, spec, network) for source, ports in sorted(ports_by_source.items()))
    return tuple(filter(None, rules))


def must_deny_outbound(subnet: Subnet, network: NetworkPlan) -> bool:
    """Whether the subnet is to have no way out, and only a rule can see to that.

    With no NAT and no default outbound access, an Azure machine still reaches every storage account in its
    region: learn.microsoft.com/azure/virtual-network/ip-services/default-outbound-access.
    """
    if network.cloud != "azure" or network.existing:
        return False
    if subnet.access == "private":
        return network.nat == "none" and not any(route.is_way_out for route in network.routes)
    return subnet.access == "isolated"


def check_rule_limits(group: GroupPlan, spec: Spec, report: Report) -> None:
    with report.at("instances", group.name, "allow"):
        if spec.cloud == "aws":
            through = sum(len(balancer.reached_ports) for balancer in group.balancers)
            _check_aws_quota(group.rules, through, spec)
        _check_sizes([*group.rules, *(rule for balancer in group.balancers for rule in balancer.rules)], spec)


def check_balancer_limits(balancer: BalancerPlan, spec: Spec, report: Report) -> None:
    with report.at("loadBalancers", balancer.name, "allow"):
        if spec.cloud == "aws":
            _check_aws_quota(balancer.rules, 0, spec)


def _check_aws_quota(rules: Sequence[Rule], further: int, spec: Spec) -> None:
    pairs = {(ports, each) for rule in rules for ports in rule.ports for each in rule.ranges or [rule.source]}
    if (count := len(pairs) + further) > spec.network.rule_quota:
        raise Refusal(
            f"on AWS these are {count} rules, one for each source and port; the quota is {spec.network.rule_quota}",
            f"Use ranges of ports. If your account allows more, give the network `ruleQuota: {count}`.",
        )


def _check_sizes(rules: Sequence[Rule], spec: Spec) -> None:
    if len(rules) > _MAX_SOURCES:
        raise Refusal(
            f"a group takes at most {_MAX_SOURCES} sources", "Put ranges with the same ports under one name."
        )
    if spec.cloud == "gcp" and any(len(rule.ranges) > _MAX_GCP_RANGES for rule in rules):
        raise Refusal(
            f"on GCP a source holds at most {_MAX_GCP_RANGES:,} ranges", "Split it under two names."
        )
    if spec.cloud == "azure":
        if sum(len(rule.ranges) * len(rule.by_protocol()) for rule in rules) > _MAX_AZURE_RANGES:
            raise Refusal(
                f"on Azure a group's rules hold at most {_MAX_AZURE_RANGES:,} ranges", "Use wider ones."
            )
        if len({rule.group for rule in rules if not rule.ranges}) > _MAX_AZURE_GROUPS:
            raise Refusal(
                f"on Azure a group's rules name at most {_MAX_AZURE_GROUPS} groups", "Allow `instances`."
            )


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
