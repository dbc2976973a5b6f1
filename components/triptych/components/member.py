"""What the components that join a network have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import pulumi

from triptych.components.base import Component, require_same_region
from triptych.components.network import Network
from triptych.core.errors import TriptychError
from triptych.core.graph import Node
from triptych.engine.registrar import Owner
from triptych.engine.run import this_run
from triptych.plan import Planner, plan_so_far
from triptych.plan.model import BalancerPlan, GroupPlan, NetworkPlan
from triptych.spec.reading.document import Entry, Origin
from triptych.spec.reading.validate import read_spec
from triptych.spec.report import Report


class Member(Component):
    name: str
    network: Network
    _KIND: ClassVar[str]
    _SECTION: ClassVar[str]

    def _join(self, name: str, network: Network, fields: Entry, opts: pulumi.ResourceOptions | None) -> None:
        """Plans this member, and registers it with whatever else it adds to."""
        planner, origin = _planner_of(network, fields.origin), fields.origin
        spec, report = read_spec(
            Entry(network._inherited | {self._SECTION: Entry({name: fields}, origin)}, origin)
        )
        nat = planner.network.nat
        planner.add(spec, report)
        self._start(name, name, network, opts)
        self._take_plan(planner.groups, planner.balancers)
        partners = self._partners(report)
        self._check_edit(planner.network, report)
        report.raise_problems()
        for partner in partners:
            partner._take_plan(planner.groups, planner.balancers)
        plan = planner.network
        parts = [(each._as_owner(plan), each._nodes(plan)) for each in (self, *partners)]
        if plan.nat != nat:
            parts.insert(0, (network._owner(network._provider), network._nodes(plan)))
        this_run().judge.add_cost(plan_so_far(planner, report.root))
        network._add(parts, report.root)
        self._finish(plan)

    def _start(
        self, component: str, name: str, network: Network, opts: pulumi.ResourceOptions | None
    ) -> None:
        self._open(self._KIND, component, opts)
        self.name, self.network = name, network
        network._members[self._KIND, name] = self

    def _as_owner(self, plan: NetworkPlan) -> Owner:
        """A member with no provider of its own takes its network's, or it could land in another account."""
        provider = self._provider_for(plan.cloud)
        require_same_region(provider, plan)
        return self._owner(provider or self.network._provider)

    @abstractmethod
    def _take_plan(self, groups: Mapping[str, GroupPlan], balancers: Mapping[str, BalancerPlan]) -> None: ...

    @abstractmethod
    def _partners(self, report: Report) -> "list[Member]":
        """The earlier members whose resources depend on this one."""

    @abstractmethod
    def _check_edit(self, plan: NetworkPlan, report: Report) -> None: ...

    @abstractmethod
    def _nodes(self, plan: NetworkPlan) -> Iterator[Node]: ...

    @abstractmethod
    def _finish(self, plan: NetworkPlan) -> None: ...


def name_of(group: object, network: Network, origin: Origin) -> object:
    """A group may be given as its component."""
    if isinstance(group, Member) and group._KIND == "Instance" and group.network is network:
        return group.name
    if isinstance(group, pulumi.Resource):
        message = "a group is a name, or an Instance in the same network"
        raise TriptychError(origin.problem(message, "Name other ranges in `Network(addresses=...)`."))
    return group


def by_name(allow: Mapping[Any, object] | None, network: Network, origin: Origin) -> object:
    if not isinstance(allow, Mapping):
        return allow
    named = {name_of(source, network, origin.at("allow")): ports for source, ports in allow.items()}
    if not all(isinstance(source, str) for source in named):
        message = "a source is a name, or an Instance in the same network"
        raise TriptychError(origin.at("allow").problem(message, "Name ranges in `Network(addresses=...)`."))
    if len(named) < len(allow):
        raise TriptychError(
            origin.at("allow").problem("a group is named twice", "Give its ports in one list.")
        )
    return named


def _planner_of(network: object, origin: Origin) -> Planner:
    if isinstance(network, Network) and network._planner:
        return network._planner
    remedy = "Pass a `Network` that you made. A Deployment takes its groups from its blueprint."
    raise TriptychError(origin.at("network").problem("nothing can be added to this", remedy))
