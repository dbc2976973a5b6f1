"""The `Network` component."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, TypeAlias, TypeVar

import pulumi

from triptych.changes.edits import check_network_edit
from triptych.changes.records import network_record
from triptych.components.arguments import call_site, from_arguments, placement
from triptych.components.base import Component, require_same_region
from triptych.core.driver import Cloud, get_driver
from triptych.core.graph import Node
from triptych.core.wire import token
from triptych.engine.builders import SdkBuilder
from triptych.engine.deployed import Deployed, recall
from triptych.engine.errors import refusing
from triptych.engine.registrar import Owner, Registrar
from triptych.engine.resource_group import retaining_resource_group
from triptych.engine.run import this_run
from triptych.plan import Planner, plan_so_far
from triptych.plan.model import NetworkPlan
from triptych.plan.nodes import network_nodes
from triptych.spec import values
from triptych.spec.models import Nat
from triptych.spec.reading.document import Entry
from triptych.spec.reading.validate import read_spec
from triptych.spec.report import Report

T = TypeVar("T")
PerCloud: TypeAlias = T | Mapping[str, T]
"""A value, or one for each of `aws`, `gcp`, `azure` and `default`."""
Native = Mapping[str, Mapping[str, Mapping[str, Any]]]
"""Provider arguments, by cloud and part."""
Ports = int | str | Sequence[int | str]


class Network(Component):
    """A network with a `public` and a `private` subnet, and NAT once a machine needs it.

        Network("app")
        Network("app", cloud="gcp", region="tokyo", cidr="10.8.0.0/16")
        Network("app", addresses={"office": "203.0.113.0/24"}, allow={"office": 22})

    `cloud` and `region` come from the stack's config unless they are given. docs/reference.md has every field.
    """

    cloud: Cloud
    region: str
    """The cloud's own name for it."""
    _registrar: Registrar
    _provider: pulumi.ProviderResource | None
    _planner: Planner | None = None
    _is_in_python = True
    """False for the network of a stack file."""

    def __init__(
        self,
        name: str,
        *,
        cloud: Cloud | None = None,
        region: PerCloud[str] | None = None,
        cidr: PerCloud[str] | None = None,
        subnets: Mapping[str, Mapping[str, Any]] | None = None,
        nat: PerCloud[Nat] | None = None,
        allow: Mapping[str, PerCloud[Ports]] | None = None,
        flow_logs: PerCloud[bool] | None = None,
        routes: Mapping[str, Mapping[str, Any]] | None = None,
        existing: PerCloud[pulumi.Input[str]] | None = None,
        network_watcher: PerCloud[pulumi.Input[str]] | None = None,
        rule_quota: int | None = None,
        native: Native | None = None,
        addresses: Mapping[str, PerCloud[pulumi.Input[str] | Sequence[pulumi.Input[str]]]] | None = None,
        vars: Mapping[str, PerCloud[str]] | None = None,
        secrets: Mapping[str, pulumi.Input[str]] | None = None,
        tags: Mapping[str, PerCloud[pulumi.Input[str]]] | None = None,
        channel: Literal["ga", "beta"] | None = None,
        name_prefix: str | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        origin = call_site(f"Network({name!r})")
        with refusing():
            own = from_arguments(
                origin,
                cidr=cidr,
                subnets=subnets,
                nat=nat,
                allow=allow,
                flow_logs=flow_logs,
                routes=routes,
                existing=existing,
                network_watcher=network_watcher,
                rule_quota=rule_quota,
                native=native,
            )
            top = from_arguments(
                origin,
                cloud=cloud,
                region=region,
                addresses=addresses,
                vars=vars,
                secrets=secrets,
                tags=tags,
                channel=channel,
                name_prefix=name_prefix,
            )
            source = placement(opts)
            spec, report = read_spec(top.holding(source.description.fields | top.fields | {"network": own}))
            with report.at():
                values.name(name)
            planner = self._planner = Planner(name, name, spec, source, report)
            report.raise_problems()
            plan = planner.network
            self._inherited = {"cloud": Entry(plan.cloud, origin), "channel": Entry(spec.channel, origin)}
            self._start(name, plan, report, opts)
            registrar = Registrar(plan.cloud, SdkBuilder(), "", spec.secrets, grows=True)
            self._attach(plan, registrar, self._provider_for(plan.cloud))
            this_run().describe(name, "", lambda: plan_so_far(planner, report.root))
            self._add([(self._owner(self._provider), self._nodes(plan))], report.root)
            self._finish(plan)
        _at_the_end(planner)

    @property
    def id(self) -> pulumi.Output[str]:
        """The id of the VPC or virtual network."""
        return pulumi.Output.from_input(self._registrar.resolve(self._id))

    def _start(
        self, name: str, plan: NetworkPlan, report: Report, opts: pulumi.ResourceOptions | None
    ) -> None:
        self._open("Network", name, opts)
        self.cloud, self.region, self._id = plan.cloud, plan.region.name, plan.id
        self._members: dict[tuple[str, str], Any] = {}
        if record := recall(self):
            check_network_edit(record, plan, report)
        report.raise_problems()
        self._deployed = Deployed(plan, is_live=record is not None)
        routes = get_driver(plan.cloud).routes
        routes.check_edit(plan, lambda key: self._deployed.holds(token(key.type), key.name), report)
        report.raise_problems()

    def _attach(
        self, plan: NetworkPlan, registrar: Registrar, provider: pulumi.ProviderResource | None
    ) -> None:
        self._registrar, self._provider = registrar, provider
        require_same_region(self._provider_for(plan.cloud), plan)

    def _nodes(self, plan: NetworkPlan) -> Iterator[Node]:
        owner = self._owner(self._provider)
        return retaining_resource_group(network_nodes(plan), self._deployed, owner, self._registrar)

    def _add(self, parts: Iterable[tuple[Owner, Iterable[Node]]], written: Entry) -> None:
        """Registers those of the nodes that are new, unless they break the conventions."""
        parts = [(owner, list(nodes)) for owner, nodes in parts]
        known = self._registrar.graph.nodes
        new = [
            node
            for _, nodes in parts
            for node in nodes
            if node.key not in known or node.open_argument or node.lookup
        ]
        this_run().judge.add_nodes(new, written)
        self._registrar.register(*parts)

    def _finish(self, plan: NetworkPlan) -> None:
        self._close(network_record(plan), [self._id], self._registrar)


def _at_the_end(planner: Planner) -> None:
    """Only when the program is over is it certain that a group will not come."""

    def warn(_: object) -> None:
        for message in planner.unmet:
            pulumi.log.warn(message)

    with suppress(RuntimeError):  # a unit test may make components with no loop running
        if program := asyncio.current_task():
            program.add_done_callback(warn)
