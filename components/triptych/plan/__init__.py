"""Makes every decision about a description, with no engine and no provider SDK."""

from collections import Counter
from dataclasses import replace
from ipaddress import IPv4Network

from triptych.catalog import CLOUDS, Cloud
from triptych.errors import Problem, TriptychError
from triptych.plan.firewall import check_rules, check_sources
from triptych.plan.groups import plan_group
from triptych.plan.model import GroupPlan, Plan
from triptych.plan.network import make_room, plan_network
from triptych.spec.models import MAX_MACHINES, GroupSpec, Spec
from triptych.spec.report import Report
from triptych.spec.stack_file import Source
from triptych.spec.validate import read_spec

NETWORK_NAME = "main"


def make_plan(source: Source, owner: str = NETWORK_NAME) -> Plan:
    """The plan, or a TriptychError with every problem in the description."""
    spec, report = read_spec(source.description)
    planner = Planner(NETWORK_NAME, owner, spec, source, report)
    groups = planner.add(spec.instances, report)
    network = replace(planner.network, nat="none") if planner.network.nat == "undecided" else planner.network
    return Plan(network, groups, spec.secrets, report.root)


def plan_each_cloud(source: Source) -> dict[Cloud, Plan]:
    """A plan for each of the three, or every problem on any of them, each once."""
    plans: dict[Cloud, Plan] = {}
    problems: list[Problem] = []
    for cloud in CLOUDS:
        try:
            plans[cloud] = make_plan(source.overriding(cloud=cloud))
        except TriptychError as error:
            problems += error.problems
    if problems:
        raise TriptychError(*dict.fromkeys(problems))
    return plans


class Planner:
    """A network, and the groups that join it: all at once from a file, or one by one from Python."""

    def __init__(self, name: str, owner: str, spec: Spec, source: Source, report: Report) -> None:
        self.network = plan_network(name, owner, spec, source, report)
        self._spec = spec.model_copy(update={"instances": {}})
        self._taken: Counter[IPv4Network] = Counter()

    def add(self, groups: dict[str, GroupSpec | None], report: Report) -> tuple[GroupPlan, ...]:
        for name in groups.keys() & self._spec.instances.keys():
            report.add(
                ("instances", name), f"the network already has a group '{name}'", "Choose another name."
            )
        spec = self._spec.model_copy(update={"instances": self._spec.instances | groups})
        check_sources(spec, report)
        check_rules(spec.network.allow, spec, ("network", "allow"), report)
        if (count := sum(group.count for group in spec.instances.values() if group)) > MAX_MACHINES:
            report.add(
                ("instances",), f"{count:,} machines are too many", f"Keep a network to {MAX_MACHINES:,}."
            )
            raise report.error()
        network, taken, planned = self.network, self._taken.copy(), []
        for name, group in sorted(groups.items()):
            if group:
                planned.append(plan_group(name, group, spec, network, report))
                network = make_room(network, planned[-1], taken, report)
        report.raise_problems()
        self.network, self._spec, self._taken = network, spec, taken
        return tuple(planned)
