"""The `Instance` component."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pulumi
from pydantic.alias_generators import to_snake

from triptych.catalog import Arch
from triptych.clouds import group_nodes
from triptych.components.arguments import call_site, from_arguments
from triptych.components.base import Component, require_same_region
from triptych.components.deployed import recall
from triptych.components.errors import refusing
from triptych.components.network import Network, PerCloud, Ports
from triptych.components.registrar import Owner
from triptych.errors import TriptychError
from triptych.expressions import Fact
from triptych.graph import Node, walk
from triptych.plan.edits import GroupEdit, check_protected_volumes
from triptych.plan.model import GroupPlan, NetworkPlan
from triptych.plan.records import group_record
from triptych.spec.document import Entry, Origin
from triptych.spec.report import Report
from triptych.spec.validate import read_spec

Key = pulumi.Input[str] | os.PathLike[str]


@dataclass(frozen=True)
class Machine:
    """One machine of a group, the same on every cloud."""

    id: pulumi.Output[str]
    type: str
    zone: pulumi.Input[str] | None
    private_ip: pulumi.Output[str]
    public_ip: pulumi.Output[str] | None
    ssh_user: str
    volumes: Mapping[str, pulumi.Output[str]]
    """The id of each volume, by name."""
    resource: pulumi.CustomResource
    """The provider's own instance or virtual machine."""


class Instance(Component):
    """A group of identical machines, called `NAME-0`, `NAME-1` and so on.

        web = Instance("web", network=net, count=2, public=True, allow={"internet": [80, 443]})
        Instance("db", network=net, size="4cpu-16gb", volumes={"data": "100gb"}, allow={web: 5432})

    docs/reference.md has every field and its default.
    """

    name: str
    network: Network
    _group: GroupPlan | None = None
    _up_to_date: Collection[str] = ()

    def __init__(
        self,
        name: str,
        *,
        network: Network,
        count: PerCloud[int] | None = None,
        size: PerCloud[str] | None = None,
        arch: PerCloud[Arch] | None = None,
        image: PerCloud[pulumi.Input[str] | Mapping[str, Any]] | None = None,
        public: PerCloud[bool] | None = None,
        subnet: PerCloud[str] | None = None,
        zone: PerCloud[int] | None = None,
        allow: Mapping[Any, PerCloud[Ports]] | None = None,
        disk: PerCloud[str | Mapping[str, Any]] | None = None,
        volumes: Mapping[str, str | Mapping[str, Any]] | None = None,
        protect: PerCloud[bool] | None = None,
        user_data: PerCloud[pulumi.Input[str] | Mapping[str, str | os.PathLike[str]]] | None = None,
        ssh_keys: PerCloud[Key | Sequence[Key]] | None = None,
        ssh_user: PerCloud[str] | None = None,
        rebuild: PerCloud[int] | None = None,
        tags: Mapping[str, PerCloud[pulumi.Input[str]]] | None = None,
        enabled: PerCloud[bool] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        origin = call_site(f"Instance({name!r})")
        with refusing():
            planner = network._planner if isinstance(network, Network) else None
            if not planner:
                remedy = "Pass a `Network` that you made. A Deployment takes its groups from its blueprint."
                raise TriptychError(origin.at("network").problem("groups cannot be added to this", remedy))
            fields = from_arguments(
                origin,
                count=count,
                size=size,
                arch=arch,
                image=image,
                public=public,
                subnet=subnet,
                zone=zone,
                allow=_by_name(allow, network, origin),
                disk=disk,
                volumes=volumes,
                protect=protect,
                user_data=user_data,
                ssh_keys=ssh_keys,
                ssh_user=ssh_user,
                rebuild=rebuild,
                tags=tags,
                enabled=enabled,
            )
            cloud, instances = Entry(network.cloud, origin), Entry({name: fields}, origin)
            spec, report = read_spec(
                Entry({"cloud": cloud, "network": network._shared_rules, "instances": instances}, origin)
            )
            nat = planner.network.nat
            groups = planner.add(spec.instances, report)
            self._start(name, network, groups[0] if groups else None, opts)
            self._check_edit(planner.network, report)
            report.raise_problems()
            if planner.network.nat != nat:
                network._grow(planner.network)
            network._registrar.register((self._as_owner(planner.network), self._nodes(planner.network)))
            self._finish(planner.network)

    @cached_property
    def machines(self) -> list[Machine]:
        """In order: `machines[0]` is `NAME-0`."""
        registrar = self.network._registrar
        return [
            Machine(
                **{to_snake(field): value for field, value in registrar.resolve(outputs).items()},
                resource=registrar.resource(registrar.graph.facts[Fact("machine", name)].key),
            )
            for name, outputs in (self._group.outputs() if self._group else {}).items()
        ]

    def _start(
        self, name: str, network: Network, group: GroupPlan | None, opts: pulumi.ResourceOptions | None
    ) -> None:
        self._open("Instance", name, opts)
        self.name, self.network, self._group = group.name if group else name, network, group

    def _check_edit(self, plan: NetworkPlan, report: Report) -> None:
        if not self.network._deployed.is_live:
            return
        identity, record = recall(self)
        if record:
            check_protected_volumes(record, self.name, self._group, report)
        if self._group:
            found = self.network._deployed.found(identity, plan, self._group)
            # An update that failed half way leaves resources, and no record.
            edit = GroupEdit(record or group_record(plan, self._group), found, plan, self._group)
            edit.check(report, under_pulumi=True)
            self._up_to_date = edit.up_to_date

    def _nodes(self, plan: NetworkPlan) -> Iterator[Node]:
        """A machine that is up to date gets a lost tag put back. Watching the tag would replace it instead."""
        for node in group_nodes(plan, self._group) if self._group else ():
            yield replace(node, build_tag=None) if node.build and node.key.name in self._up_to_date else node

    def _as_owner(self, plan: NetworkPlan) -> Owner:
        """A group with no provider of its own takes its network's, or it could land in another account."""
        provider = self._provider_for(plan)
        require_same_region(provider, plan)
        return self._owner(provider or self.network._provider)

    def _finish(self, plan: NetworkPlan) -> None:
        if not self._group:
            self.register_outputs({})
            return
        outputs = walk(self._group.outputs())
        ids = [fact for fact in outputs if isinstance(fact, Fact) and fact.kind in ("machine", "volume")]
        self._close(group_record(plan, self._group), ids, self.network._registrar)


def _by_name(allow: Mapping[Any, object] | None, network: Network, origin: Origin) -> object:
    if not isinstance(allow, Mapping):
        return allow
    for source in allow:
        if not (isinstance(source, str) or (isinstance(source, Instance) and source.network is network)):
            message = "a source is a name, or an Instance in the same network"
            raise TriptychError(
                origin.at("allow").problem(message, "Name other ranges in `Network(addresses=...)`.")
            )
    by_name = {
        source.name if isinstance(source, Instance) else source: ports for source, ports in allow.items()
    }
    if len(by_name) < len(allow):
        raise TriptychError(
            origin.at("allow").problem("a group is named twice", "Give its ports in one list.")
        )
    return by_name
