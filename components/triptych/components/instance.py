"""The `Instance` component."""

import asyncio
import os
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pulumi
from pydantic.alias_generators import to_snake

from triptych.catalog import Arch
from triptych.changes.edits import (
    check_address_moves,
    check_group_edit,
    check_lost_volumes,
    check_protected_volumes,
)
from triptych.changes.machines import rebuilt_machines
from triptych.changes.records import group_record
from triptych.components.arguments import call_site, from_arguments
from triptych.components.member import Member, by_name
from triptych.components.network import Native, Network, PerCloud, Ports
from triptych.core.expressions import Fact
from triptych.core.graph import Node, walk
from triptych.engine.deployed import GCP_BOOT_LABELS
from triptych.engine.errors import refusing
from triptych.engine.ignoring import asked, ignoring, left_alone, overlooking
from triptych.plan.model import BalancerPlan, GroupPlan, NetworkPlan
from triptych.plan.nodes import group_nodes
from triptych.spec.report import Report

Key = pulumi.Input[str] | os.PathLike[str]


@dataclass(frozen=True)
class Machine:
    """One machine of a group, the same on every cloud."""

    name: str
    id: pulumi.Output[str]
    type: str
    zone: pulumi.Input[str] | None
    private_ip: pulumi.Output[str]
    public_ip: pulumi.Input[str] | None
    ssh_user: str
    volumes: Mapping[str, pulumi.Output[str]]
    """The id of each volume, by name."""
    devices: Mapping[str, pulumi.Input[str]]
    """Where the machine finds each volume, whatever the order of attachment."""
    resource: pulumi.CustomResource
    """The provider's own instance or virtual machine."""


class Instance(Member):
    """A group of identical machines, called `NAME-0`, `NAME-1` and so on.

        web = Instance("web", network=net, count=2, public=True, allow={"internet": [80, 443]})
        Instance("db", network=net, size="4cpu-16gb", volumes={"data": "100gb"}, allow={web: 5432})

    docs/reference.md has every field and its default.
    """

    _KIND, _SECTION = "Instance", "instances"
    _is_sent = False
    """Once the program has waited for the engine, no load balancer can add to the group's rules."""
    _group: GroupPlan | None = None
    _up_to_date: Collection[str] = ()
    _rebuilt: Collection[str] = ()
    _unlabelled: Collection[str] = ()
    """The machines on GCP whose boot disks were made without their labels."""
    _left_alone: Set[str] = frozenset()
    _volume_ids: Mapping[str, str] = {}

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
        public_ip: PerCloud[pulumi.Input[str] | Sequence[pulumi.Input[str]]] | None = None,
        private_ip: PerCloud[str] | None = None,
        subnet: PerCloud[str] | None = None,
        zone: PerCloud[int] | None = None,
        allow: Mapping[Any, PerCloud[Ports]] | None = None,
        disk: PerCloud[str | Mapping[str, Any]] | None = None,
        volumes: Mapping[str, str | Mapping[str, Any]] | None = None,
        protect: PerCloud[bool] | None = None,
        user_data: PerCloud[pulumi.Input[str] | Mapping[str, pulumi.Input[str] | os.PathLike[str]]]
        | None = None,
        ssh_keys: PerCloud[Key | Sequence[Key]] | None = None,
        ssh_user: PerCloud[str] | None = None,
        roles: PerCloud[str | Sequence[str]] | None = None,
        identity: PerCloud[pulumi.Input[str]] | None = None,
        forwarding: PerCloud[bool] | None = None,
        spread: PerCloud[bool] | None = None,
        spot: PerCloud[bool] | None = None,
        local_ssd: PerCloud[bool] | None = None,
        gpu: PerCloud[str | Mapping[str, Any]] | None = None,
        replicas: Mapping[str, Mapping[str, Any]] | None = None,
        rebuild: PerCloud[int] | None = None,
        tags: Mapping[str, PerCloud[pulumi.Input[str]]] | None = None,
        ansible_groups: PerCloud[str | Sequence[str]] | None = None,
        ignore_drift: PerCloud[str | Sequence[str]] | None = None,
        native: Native | None = None,
        enabled: PerCloud[bool] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        origin = call_site(f"Instance({name!r})")
        with refusing():
            fields = from_arguments(
                origin,
                count=count,
                size=size,
                arch=arch,
                image=image,
                public=public,
                public_ip=public_ip,
                private_ip=private_ip,
                subnet=subnet,
                zone=zone,
                allow=by_name(allow, network, origin),
                disk=disk,
                volumes=volumes,
                protect=protect,
                user_data=user_data,
                ssh_keys=ssh_keys,
                ssh_user=ssh_user,
                roles=roles,
                identity=identity,
                forwarding=forwarding,
                spread=spread,
                spot=spot,
                local_ssd=local_ssd,
                gpu=gpu,
                replicas=replicas,
                rebuild=rebuild,
                tags=tags,
                ansible_groups=ansible_groups,
                ignore_drift=ignore_drift,
                native=native,
                enabled=enabled,
            )
            self._join(name, network, fields, opts)
        asyncio.get_event_loop().call_soon(setattr, self, "_is_sent", True)

    @cached_property
    def machines(self) -> list[Machine]:
        """In order of their numbers. One that `replicas` disables is left out."""
        registrar = self.network._registrar
        return [
            Machine(
                name=name,
                **{to_snake(field): value for field, value in registrar.resolve(outputs).items()},
                resource=registrar.resource(next(registrar.graph.references(outputs["id"])).key),
            )
            for name, outputs in (self._group.outputs() if self._group else {}).items()
        ]

    @property
    def identity(self) -> pulumi.Input[str] | None:
        """The role's ARN, the service account's email or the managed identity's id; or what `identity` named."""
        found: pulumi.Input[str] | None = self.network._registrar.resolve(
            self._group and self._group.identity_id
        )
        return found

    def _take_plan(self, groups: Mapping[str, GroupPlan], balancers: Mapping[str, BalancerPlan]) -> None:
        self._group = groups.get(self.name)

    def _partners(self, report: Report) -> list[Member]:
        balancers = self._group.balancers if self._group else ()
        return [self.network._members["LoadBalancer", balancer.name] for balancer in balancers]

    def _check_edit(self, plan: NetworkPlan, report: Report) -> None:
        deployed, group = self.network._deployed, self._group
        if record := deployed.record(self._KIND, self.name):
            check_protected_volumes(record, self.name, group, report)
        if not group:
            return
        self._left_alone = left_alone(record, group)
        found = overlooking(deployed.found(group), self._left_alone)
        if plan.cloud == "gcp":
            self._unlabelled = {name for name, each in found.machines.items() if not each.boot_build}
        check_address_moves(deployed.address_holders, group, report)
        if record and not os.environ.get("TRIPTYCH_RECREATE_VOLUMES"):  # `reconcile --recreate-volumes`
            check_lost_volumes(record, found, group, report)
            # The engine compares ids exactly, and Azure changes their case in a resource's outputs.
            self._volume_ids = {
                name: exact
                for name, exact in record.get("volumeIds", {}).items()
                if str(exact).lower() == str(found.volume_ids.get(name)).lower()
            }
        # An update that failed half way leaves resources, and no record.
        if record or found.machines:
            was = record or {**group_record(plan, group), "zones": []}
            self._up_to_date = check_group_edit(was, found, plan.cloud, group, report, under_pulumi=True)
            self._rebuilt = rebuilt_machines(was, found, group)

    def _nodes(self, plan: NetworkPlan) -> Iterator[Node]:
        """A machine that is up to date gets a lost tag put back. Watching the tag would replace it instead."""
        for node in group_nodes(plan, self._group) if self._group else ():
            if node.build and node.key.name in self._up_to_date:
                node = replace(node, build_tag=None)
            if node.build and node.key.name in self._unlabelled:
                # The provider writes the whole map, so it would remove labels that no preview has seen.
                node = replace(node, ignore_whole=[*node.ignore_whole, GCP_BOOT_LABELS])
            if node.build and node.key.name in self._rebuilt:
                # An older engine would carry the old value at a nested path over to the new machine.
                node = replace(node, ignore_whole=[path for path in node.ignore_whole if "." not in path])
            if node.protect and Fact("volume", node.key.name) in node.outputs:
                node = replace(node, import_id=self._volume_ids.get(node.key.name))
            # A load balancer that a Python program has yet to make may still add to these rules.
            may_grow = node.open_argument and self.network._registrar.grows
            fields = self._left_alone - {"allow"} if may_grow else self._left_alone
            yield ignoring(node, fields)

    def _finish(self, plan: NetworkPlan) -> None:
        if not self._group:
            self.register_outputs({})
            return
        facts = [fact for fact in walk(self._group.outputs()) if isinstance(fact, Fact)]
        ids: list[object] = [fact for fact in facts if fact.kind in ("machine", "volume")]
        # An edit that fails must not be recorded, or `ignoreDrift` would pass over it from then on.
        ids += [resource.id for resource in self.resources if self._group.ignore_drift]
        volume_ids = {fact.subject: fact for fact in facts if fact.kind == "volume"}
        record = {**group_record(plan, self._group), "asked": asked(self._group), "volumeIds": volume_ids}
        # A stack file exports its machines. A Python program may not, and the inventory needs them.
        machines = {"machines": self._group.outputs()} if self.network._is_in_python else {}
        self._close(record, ids, self.network._registrar, **machines)
