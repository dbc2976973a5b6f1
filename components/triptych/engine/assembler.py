"""The life cycle of components, whether a stack file, a `Deployment` or a Python program makes them.

1. `admit_*` makes an assembly for each new component, builds its nodes, and judges them by the conventions.
2. The caller makes the components. Each opens its assembly, which checks the edit against what is deployed.
3. `register` stops at any refused edit, and otherwise registers the resources and the components' outputs.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

import pulumi

from triptych.changes.edits import check_protected_volumes
from triptych.core import compat
from triptych.core.driver import Cloud
from triptych.core.expressions import Text
from triptych.core.graph import Node
from triptych.engine.assemblies import (
    Assembly,
    BalancerAssembly,
    GroupAssembly,
    MemberAssembly,
    NetworkAssembly,
    TreeAssembly,
)
from triptych.engine.builders import BareBuilder, SdkBuilder
from triptych.engine.providers import explicit_provider
from triptych.engine.registrar import Registrar
from triptych.engine.run import Description, collect_garbage_rarely, this_run
from triptych.plan import Planner, plan_so_far
from triptych.plan.model import Plan
from triptych.spec.models import Spec
from triptych.spec.reading.document import Entry
from triptych.spec.reading.validate import read_spec
from triptych.spec.report import Report

TREE_NAME = "organization"


class Assembler:
    """Turns one description into components and resources: all at once, or as a Python program adds to it."""

    _report: Report
    _inherited: dict[str, object]
    """What the members of a growing network take from its description."""

    def __init__(
        self,
        name: str | None,
        cloud: Cloud,
        secrets: Mapping[str, Text | None],
        planner: Planner | None = None,
    ) -> None:
        """Takes the outermost component's name, or None for a stack file, and the planner of a growing network."""
        collect_garbage_rarely()
        self.prefix = f"{name}-" if name is not None and not planner else ""
        builder = BareBuilder() if name is None else SdkBuilder()
        self.registrar = Registrar(cloud, builder, self.prefix, secrets, grows=planner is not None)
        self.network: NetworkAssembly | None = None
        self.groups: dict[str, GroupAssembly] = {}
        self.balancers: dict[str, BalancerAssembly] = {}
        self.tree: TreeAssembly | None = None
        self._name = name
        self._planner = planner
        self._is_stack_file = name is None
        self._new: list[Assembly] = []
        self._nodes: dict[Assembly, list[Node]] = {}

    def admit_plan(self, plan: Plan) -> None:
        """Takes a whole plan, in which groups can refer to each other in any direction."""
        report = Report(plan.written)
        new: list[Assembly] = []
        if plan.network:
            network = self.network = NetworkAssembly(
                self.registrar, report, plan.network, self._is_stack_file
            )
            for group in plan.groups:
                self.groups[group.name] = GroupAssembly(network, report, group.name, group)
            for balancer in plan.balancers:
                self.balancers[balancer.name] = BalancerAssembly(network, report, balancer.name, balancer)
                if balancer.group in self.groups:
                    self.balancers[balancer.name].group = self.groups[balancer.group].plan
            new += [network, *self.groups.values(), *self.balancers.values()]
        if plan.organization:
            self.tree = TreeAssembly(self.registrar, report, plan.organization)
            new.append(self.tree)
        this_run().descriptions.append(Description(self._name, self.prefix, lambda: plan))
        this_run().judge.add_cost(plan)
        self._admit(new, new, report)

    def admit_network(self, spec: Spec, report: Report) -> NetworkAssembly:
        """Takes the planner's network, to which the program will add."""
        planner = self._planner
        assert planner
        self._inherited = {"cloud": planner.network.cloud, "channel": spec.channel}
        self.network = NetworkAssembly(self.registrar, report, planner.network, is_stack_file=False)
        this_run().descriptions.append(Description(self._name, "", lambda: plan_so_far(planner, report.root)))
        self._admit([self.network], [self.network], report)
        # Only then is it certain that a group will not come.
        compat.when_program_ends(partial(_warn_of_unmet, planner))
        return self.network

    def admit_group(self, name: str, fields: Entry) -> GroupAssembly:
        """Adds a group to a growing network. The load balancers that awaited it get more resources."""
        planner, network, report = self._plan_member("instances", name, fields)
        group = self.groups[name] = GroupAssembly(network, report, name, planner.groups.get(name))
        waiting = [self.balancers[each.name] for each in group.plan.balancers] if group.plan else []
        for balancer in waiting:
            balancer.group = group.plan
        self._admit_member(group, waiting, planner, report)
        return group

    def admit_balancer(self, name: str, fields: Entry) -> BalancerAssembly:
        """Adds a load balancer to a growing network. Its group gets more rules, if it is there already."""
        planner, network, report = self._plan_member("loadBalancers", name, fields)
        balancer = self.balancers[name] = BalancerAssembly(network, report, name, planner.balancers.get(name))
        targets = []
        if balancer.plan and balancer.plan.group in planner.groups:
            group = self.groups[balancer.plan.group]
            balancer.group = group.plan = planner.groups[group.name]
            targets.append(group)
            if group.is_sent:
                report.add(
                    ("loadBalancers", name, "to"),
                    f"the rules of '{group.name}' went to the engine when the program waited for a lookup or a Network",
                    f'Make the load balancer straight after the group, or before it with to="{group.name}".',
                )
        self._admit_member(balancer, targets, planner, report)
        return balancer

    def register(self) -> None:
        """Registers the resources of all that was last admitted, once its components are open."""
        if self.network and not self.registrar.grows:
            for name, record in self.network.deployed.records(GroupAssembly.KIND).items():
                if name not in self.groups:
                    check_protected_volumes(record, name, None, self._report)
        self._report.raise_problems()
        if self._is_stack_file:
            self._make_providers()
        for assembly in self._new:
            assembly.settle_provider()
        self.registrar.register(
            [(each.owner, list(each.adjust(nodes))) for each, nodes in self._nodes.items()]
        )
        for assembly in self._new:
            assembly.close()

    def _plan_member(self, section: str, name: str, fields: Entry) -> tuple[Planner, NetworkAssembly, Report]:
        assert self._planner and self.network
        inherited = {key: Entry(value, fields.origin) for key, value in self._inherited.items()}
        spec, report = read_spec(fields.holding(inherited | {section: fields.holding({name: fields})}))
        self._planner.add(spec, report)
        return self._planner, self.network, report

    def _admit_member(
        self, member: MemberAssembly[Any], partners: Sequence[Assembly], planner: Planner, report: Report
    ) -> None:
        changed = [member, *partners]
        if planner.network.nat != member.network.plan.nat:  # This member is the first to need NAT.
            changed.insert(0, member.network)
        member.network.plan = planner.network
        this_run().judge.add_cost(plan_so_far(planner, report.root))
        self._admit([member], changed, report)

    def _admit(self, new: list[Assembly], changed: list[Assembly], report: Report) -> None:
        """Builds the nodes of what is new or has grown, and judges those that are not registered as they are."""
        self._new, self._report = new, report
        self._nodes = {assembly: list(assembly.nodes()) for assembly in changed}
        known = self.registrar.graph.nodes
        nodes = chain.from_iterable(self._nodes.values())
        unjudged = [node for node in nodes if node.key not in known or node.open_argument or node.lookup]
        this_run().judge.add_nodes(unjudged, report.root, self.prefix)

    def _make_providers(self) -> None:
        """Makes the providers that need a region, which a stack file gives in its own way."""
        driver = self.registrar.driver
        if self.network and driver.provider.needs_region:
            plan = self.network.plan
            self.network.owner.provider = explicit_provider(driver, plan.name, plan.region.name)
        if self.tree and driver.provider.tree_region:
            region = driver.provider.tree_region(compat.all_config().get(driver.region_key))
            self.tree.owner.provider = explicit_provider(driver, TREE_NAME, region)


def _warn_of_unmet(planner: Planner) -> None:
    for message in planner.unmet:
        pulumi.log.warn(message)
