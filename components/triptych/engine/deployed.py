"""What the stack held before this update."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pulumi

from triptych.changes.records import Found, FoundMachine, Record, address_holders, machine_records
from triptych.core import compat
from triptych.core.driver import get_driver
from triptych.core.graph import Key
from triptych.core.resource_types import ResourceType
from triptych.core.wire import Urn, camel_case, dig, token
from triptych.plan.model import BUILD_TAG, GroupPlan, NetworkPlan

RECORD = "deployed"
"""The output in which a component keeps its record."""


def last_record(component: pulumi.ComponentResource) -> Record | None:
    return compat.last_outputs(component.urn).get(RECORD)


class _Member(NamedTuple):
    urn: Urn
    record: Record | None
    """None if its first update failed half way."""


class Deployed:
    """A network's groups and load balancers, as the stack's state has them. A new network's is not read."""

    def __init__(self, network: NetworkPlan, *, is_live: bool) -> None:
        self._types = get_driver(network.cloud).types
        self._holders: dict[str, str] | None = None
        self._outputs = _read_state() if is_live else {}
        self._members: dict[str, dict[str, _Member]] = {"Instance": {}, "LoadBalancer": {}}
        ours = []
        for urn, outputs in self._outputs.items():
            if urn.token.startswith("triptych:"):
                record = outputs.get(RECORD)
                if not record or record.get("namePrefix") == network.name_prefix:
                    ours.append((urn.token.removeprefix("triptych:index:"), _Member(urn, record)))
        # A Deployment puts its own name before those of its parts.
        names = (member.urn.name for kind, member in ours if kind == "Network" and member.record)
        self._prefix = next(names, network.name).removesuffix(network.name)
        for kind, member in sorted(ours, key=lambda pair: pair[1].record is not None):
            if kind in self._members and member.urn.name.startswith(self._prefix):
                self._members[kind][member.urn.name.removeprefix(self._prefix)] = member

    def records(self, kind: str) -> dict[str, Record]:
        return {name: member.record for name, member in self._members[kind].items() if member.record}

    def record(self, kind: str, name: str) -> Record | None:
        member = self._members[kind].get(name)
        return member.record if member else None

    def holds(self, key: Key) -> bool:
        """Tells whether the state has this resource of the network's."""
        wanted = token(key.type), self._prefix + key.name
        return any((urn.token, urn.name) == wanted for urn in self._outputs)

    def address_holders(self) -> Mapping[str, str]:
        """Returns who has each address, whether it was fixed or the cloud assigned it."""
        if self._holders is None:
            groups = self.records("Instance")
            self._holders = address_holders(groups, self.records("LoadBalancer"))
            for group, record in groups.items():
                assigned = self._private_ips(group, machine_records(group, record))
                self._holders |= {address: machine for machine, address in assigned.items()}
        return self._holders

    def found(self, group: GroupPlan) -> Found:
        """Reads what a group's machines and volumes themselves say."""
        member = self._members["Instance"].get(group.name)
        if not member:
            return Found()
        machine_type, volume_type = self._types.with_role("machine"), self._types.with_role("volume")
        paths = [
            camel_case(machine_type.unique_id),
            f"{self._types.tags_path}.{BUILD_TAG}",
            machine_type.fields["size"][0],
            machine_type.fields["disk"][0],
        ]
        if machine_type.boot_disk_tags:
            paths.append(f"{machine_type.boot_disk_tags}.{BUILD_TAG}")
        # An `id` output can differ in case from the id that the engine knows, which the component kept.
        known_ids = set(self._outputs[member.urn].get("ids") or ())
        volume_gb = volume_type.fields["volumes"][0]
        builds = (member.record or {}).get("builds", {})
        machines, sizes, ids = {}, {}, {}
        for machine in group.machines:
            if facts := self._read(group.name, machine_type, machine.name, *paths):
                machines[machine.name] = _as_built(FoundMachine(*facts), builds.get(machine.name))
            for name in map(machine.volume_name, machine.volumes):
                if volume := self._read(group.name, volume_type, name, volume_gb, "id"):
                    sizes[name], ids[name] = volume
        addresses = self._private_ips(group.name, (machine.name for machine in group.machines))
        return Found(machines, addresses, sizes, {name: id for name, id in ids.items() if id in known_ids})

    def _private_ips(self, group: str, machines: Iterable[str]) -> dict[str, str]:
        holder, path = next((each, each.private_ip) for each in self._types if each.private_ip)
        found = {name: self._read(group, holder, name, path) for name in machines}
        return {name: address[0] for name, address in found.items() if address}

    def _read(self, group: str, kind: ResourceType, name: str, *paths: str) -> list[Any] | None:
        lineage = self._members["Instance"][group].urn.lineage
        outputs = self._outputs.get(Urn(f"{lineage}${kind.token}", self._prefix + name))
        return None if outputs is None else [dig(outputs, *path.split(".")) for path in paths]


def _as_built(machine: FoundMachine, recorded: Record | None) -> FoundMachine:
    """Prefers the record of this very machine to its tag, which a person or a provider may have changed."""
    if recorded and machine.unique_id and recorded.get("uniqueId") == machine.unique_id:
        return replace(machine, build=recorded.get("build") or machine.build)
    return machine


def _read_state() -> dict[Urn, Mapping[str, Any]]:
    organization, stack = pulumi.get_organization(), pulumi.get_stack()
    # Self-managed backends call themselves "organization", and the older ones take only the bare name.
    name = stack if organization == "organization" else f"{organization}/{pulumi.get_project()}/{stack}"
    return {Urn.of(urn): outputs for urn, outputs in compat.stack_outputs(name).items()}
