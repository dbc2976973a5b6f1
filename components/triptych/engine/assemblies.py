"""What each kind of component does in an update."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import replace
from functools import partial
from typing import ClassVar, Generic, TypeVar, cast

import pulumi

from triptych.changes import edits
from triptych.changes.machines import rebuilt_machines
from triptych.changes.organization import TreeEdit, check_organization_edit
from triptych.changes.organization_records import left_behind, organization_record
from triptych.changes.records import Record, balancer_record, group_record, network_record
from triptych.core import compat
from triptych.core.expressions import Fact
from triptych.core.graph import Args, Node, walk
from triptych.core.resource_types import resource_type
from triptych.engine import ignoring
from triptych.engine.deployed import RECORD, Deployed, last_record
from triptych.engine.providers import inherited_provider, require_same_region
from triptych.engine.rebuilds import Rebuilds
from triptych.engine.registrar import Owner, Registrar
from triptych.plan.model import BalancerPlan, GroupPlan, NetworkPlan
from triptych.plan.nodes import balancer_nodes, group_nodes, network_nodes, organization_nodes
from triptych.plan.organization.model import OrganizationPlan
from triptych.spec.report import Report

P = TypeVar("P", GroupPlan, BalancerPlan)


class Assembly(ABC):
    """One component's share of a plan. The methods are the steps of its life cycle, in order."""

    KIND: ClassVar[str]
    """The name of the component's public class."""
    owner: Owner

    def __init__(self, registrar: Registrar, report: Report) -> None:
        self.registrar = registrar
        self._driver = registrar.driver
        self._report = report

    @abstractmethod
    def nodes(self) -> Iterable[Node]:
        """Returns the nodes as they are planned, whatever is deployed."""

    def open(self, component: pulumi.ComponentResource, opts: pulumi.ResourceOptions | None) -> None:
        """Takes the component that has just been registered, and compares the plan with what is deployed."""
        provider = inherited_provider(component, self._driver)
        self.owner = Owner(component, provider, opts.depends_on if opts else None, [])
        self._check_edit()

    @abstractmethod
    def _check_edit(self) -> None: ...

    def choose_provider(self) -> None:  # noqa: B027
        """Chooses the provider for the resources, and checks that it is for their region."""

    def adjust(self, nodes: list[Node]) -> Iterable[Node]:
        """Returns the nodes with the options that what is deployed calls for."""
        return nodes

    @abstractmethod
    def close(self) -> None:
        """Registers the component's outputs."""

    def _save(self, record: Record, ids: object, **outputs: object) -> None:
        # The ids hold the record back until the resources really are as it says.
        resolved = self.registrar.resolve({RECORD: dict(record), "ids": ids, **outputs})
        self.owner.component.register_outputs(resolved)


class NetworkAssembly(Assembly):
    KIND = "Network"
    deployed: Deployed

    def __init__(self, registrar: Registrar, report: Report, plan: NetworkPlan, is_stack_file: bool) -> None:
        super().__init__(registrar, report)
        self.is_stack_file = is_stack_file
        self.plan = plan

    def nodes(self) -> Iterable[Node]:
        return network_nodes(self.plan)

    def _check_edit(self) -> None:
        record = last_record(self.owner.component)
        if record:
            edits.check_network_edit(record, self.plan, self._report)
        self._report.raise_problems()
        self.deployed = Deployed(self.plan, is_live=record is not None)
        self._driver.routes.check_edit(self.plan, self.deployed.holds, self._report)
        self._report.raise_problems()

    def choose_provider(self) -> None:
        require_same_region(self.owner.provider, self._driver, self.plan)

    def adjust(self, nodes: list[Node]) -> Iterator[Node]:
        retain = self._driver.provider.retain_group
        for node in nodes:
            if retain and node.role == "resource_group":
                node = retain(node, partial(self._find_unmanaged, node))
            yield node

    def _find_unmanaged(self, node: Node, lookup: object) -> str | None:
        if self.owner.resources or self.deployed.holds(node.key):
            return None
        return self.registrar.find_id(cast(Args, lookup), self.owner)

    def close(self) -> None:
        self._save(network_record(self.plan), [self.plan.id])


class MemberAssembly(Assembly, Generic[P]):
    """A group or a load balancer. Its plan is None if it is disabled."""

    def __init__(self, network: NetworkAssembly, report: Report, name: str, plan: P | None) -> None:
        super().__init__(network.registrar, report)
        self.network = network
        self.name = name
        self.plan: P | None = plan

    def choose_provider(self) -> None:
        """Falls back on the network's provider, or the member could land in another account."""
        if self.owner.provider in (None, self.network.owner.provider):
            self.owner.provider = self.network.owner.provider
        else:
            require_same_region(self.owner.provider, self._driver, self.network.plan)


class GroupAssembly(MemberAssembly[GroupPlan]):
    KIND = "Instance"
    is_sent = False
    """Once the program has waited for the engine, no load balancer can add to the group's rules."""
    _rebuilds: Rebuilds
    _rebuilt: Collection[str] = ()
    _unlabelled: Collection[str] = ()
    """The machines whose boot disks were made without their labels."""
    _ignored_fields: Set[str] = frozenset()
    _volume_ids: Mapping[str, str] = {}

    def nodes(self) -> Iterable[Node]:
        return group_nodes(self.network.plan, self.plan) if self.plan else ()

    def _check_edit(self) -> None:
        network, deployed, group, report = self.network.plan, self.network.deployed, self.plan, self._report
        record = deployed.record(self.KIND, self.name)
        if record:
            edits.check_protected_volumes(record, self.name, group, report)
        if not group:
            return
        self._ignored_fields = ignoring.fields_to_ignore(record, group)
        found = ignoring.without_ignored_sizes(deployed.found(group), self._ignored_fields)
        if self._driver.provider.labels_boot_disk_once:
            self._unlabelled = {name for name, each in found.machines.items() if not each.boot_build}
        edits.check_address_moves(deployed.address_holders, group, report)
        # `reconcile --recreate-volumes` sets this variable.
        if record and not os.environ.get("TRIPTYCH_RECREATE_VOLUMES"):
            edits.check_lost_volumes(record, found, group, report)
            # The engine compares ids exactly, and Azure changes their case in a resource's outputs.
            self._volume_ids = {
                name: exact
                for name, exact in record.get("volumeIds", {}).items()
                if str(exact).lower() == str(found.volume_ids.get(name)).lower()
            }
        # An update that failed half way leaves resources, and no record.
        was = record or {**group_record(network, group), "zones": []}
        if record or found.machines:
            edits.check_group_edit(was, found, network.cloud, group, report, under_pulumi=True)
            self._rebuilt = rebuilt_machines(was, found, group)
        self._rebuilds = Rebuilds(self.registrar, group, was, found)

    def adjust(self, nodes: list[Node]) -> Iterator[Node]:
        for node in nodes:
            if node.role == "machine":
                node = self._adjust_machine(node)
            if node.protect and node.role == "volume":
                node = replace(node, import_id=self._volume_ids.get(node.key.name))
            # A load balancer that a Python program has yet to make may still add to these rules.
            may_grow = node.open_argument and self.registrar.grows
            fields = self._ignored_fields - {"allow"} if may_grow else self._ignored_fields
            yield ignoring.ignore_fields(node, fields)

    def _adjust_machine(self, node: Node) -> Node:
        name, ignored = node.key.name, list(node.ignored)
        boot_labels = resource_type(node.key.type).boot_disk_tags
        if boot_labels and name in self._unlabelled:
            # The provider writes the whole map, so it would remove labels that no preview has seen.
            ignored.append(boot_labels)
        if name in self._rebuilt:
            # An older engine would carry the old value at a nested path over to the new machine.
            ignored = [path for path in ignored if "." not in path]
        return self._rebuilds.watch(replace(node, ignore_changes=ignored))

    def close(self) -> None:
        if not self.plan:
            self.owner.component.register_outputs({})
            return
        machines = self.plan.outputs()
        facts = [fact for fact in walk(machines) if isinstance(fact, Fact)]
        ids: list[object] = [fact for fact in facts if fact.kind in ("machine", "volume")]
        if self.plan.ignore_drift:
            # An edit that fails must not be recorded, or `ignoreDrift` would pass over it from then on.
            ids += [resource.id for resource in self.owner.resources]
        volume_ids = {fact.subject: fact for fact in facts if fact.kind == "volume"}
        record = {
            **group_record(self.network.plan, self.plan),
            "asked": ignoring.field_digests(self.plan),
            "volumeIds": volume_ids,
            "builds": self._rebuilds.record(),
        }
        # A stack file exports its machines. A Python program may not, and the inventory needs them.
        outputs = {} if self.network.is_stack_file else {"machines": machines}
        self._save(record, ids, **outputs)
        self._rebuilds.check()
        if self.registrar.grows:
            compat.when_program_waits(partial(setattr, self, "is_sent", True))


class BalancerAssembly(MemberAssembly[BalancerPlan]):
    KIND = "LoadBalancer"
    group: GroupPlan | None = None
    """The group that it leads to. A Python program may not have made that yet."""

    def nodes(self) -> Iterable[Node]:
        return balancer_nodes(self.network.plan, self.plan, self.group) if self.plan else ()

    def _check_edit(self) -> None:
        if not self.plan:
            return
        if record := self.network.deployed.record(self.KIND, self.name):
            edits.check_balancer_edit(record, self.network.plan, self.plan, self._report)
        else:
            edits.check_address_moves(self.network.deployed.address_holders, self.plan, self._report)

    def close(self) -> None:
        if self.plan:
            self._save(balancer_record(self.network.plan, self.plan), [self.plan.outputs()["host"]])
        else:
            self.owner.component.register_outputs({})


class TreeAssembly(Assembly):
    KIND = "Organization"

    def __init__(self, registrar: Registrar, report: Report, plan: OrganizationPlan) -> None:
        super().__init__(registrar, report)
        self.plan = plan

    def nodes(self) -> Iterable[Node]:
        return organization_nodes(self.plan)

    def _check_edit(self) -> None:
        self._record = last_record(self.owner.component)
        if self._record:
            check_organization_edit(self._record, self.plan, self._report, under_pulumi=True)

    def adjust(self, nodes: list[Node]) -> list[Node]:
        if self._record:
            self.plan = replace(self.plan, left_behind=left_behind(self._record, self.plan))
            for warning in TreeEdit(self._record, self.plan, under_pulumi=True).warnings():
                pulumi.log.warn(warning, self.owner.component)
        if self.plan.left_behind:
            nodes = list(self.nodes())
        self._ids = [node.key.ref() for node in nodes]
        return nodes

    def close(self) -> None:
        self._save(organization_record(self.plan), self._ids)
