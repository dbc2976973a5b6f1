"""What the stack held before this update, asked of the engine's built-in functions."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pulumi

from triptych.changes.records import Found, FoundMachine, Record, address_holders, machine_records
from triptych.core.drift_fields import STATE_PATHS, tags_path
from triptych.core.wire import Urn, dig
from triptych.plan.model import BUILD_TAG, GroupPlan, NetworkPlan

RECORD = "deployed"
"""The output in which a component keeps its record."""
GCP_BOOT_LABELS = "bootDisk.initializeParams.labels"


def recall(component: pulumi.ComponentResource) -> Record | None:
    """Until a component registers new outputs, the engine holds those of the last update."""
    state: Record = _ask("getResource", urn=component.urn).get("state") or {}
    return state.get(RECORD)


class _Member(NamedTuple):
    identity: Urn
    record: Record | None
    """None if its first update failed half way."""


class Deployed:
    """A network's groups and load balancers, as the stack's state has them. A new network's is not read."""

    def __init__(self, network: NetworkPlan, *, is_live: bool) -> None:
        self._paths = STATE_PATHS[network.cloud]
        self._holders: dict[str, str] | None = None
        self._outputs = _read_state() if is_live else {}
        self._members: dict[str, dict[str, _Member]] = {"Instance": {}, "LoadBalancer": {}}
        ours = [
            (identity.token.removeprefix("triptych:index:"), _Member(identity, record))
            for identity, outputs in self._outputs.items()
            if identity.token.startswith("triptych:")
            and (not (record := outputs.get(RECORD)) or record.get("namePrefix") == network.name_prefix)
        ]
        # A Deployment puts its own name before those of its parts.
        names = (member.identity.name for kind, member in ours if kind == "Network" and member.record)
        self._prefix = next(names, network.name).removesuffix(network.name)
        for kind, member in sorted(ours, key=lambda pair: pair[1].record is not None):
            if kind in self._members and member.identity.name.startswith(self._prefix):
                self._members[kind][member.identity.name.removeprefix(self._prefix)] = member

    def records(self, kind: str) -> dict[str, Record]:
        return {name: member.record for name, member in self._members[kind].items() if member.record}

    def record(self, kind: str, name: str) -> Record | None:
        member = self._members[kind].get(name)
        return member.record if member else None

    def holds(self, token: str, name: str) -> bool:
        """Whether the state has this resource of the network's."""
        return any(urn.token == token and urn.name == self._prefix + name for urn in self._outputs)

    def address_holders(self) -> Mapping[str, str]:
        """Those that the cloud assigned too."""
        if self._holders is None:
            groups = self.records("Instance")
            self._holders = address_holders(groups, self.records("LoadBalancer"))
            for group, record in groups.items():
                assigned = self._private_ips(group, machine_records(group, record))
                self._holders |= {address: machine for machine, address in assigned.items()}
        return self._holders

    def found(self, group: GroupPlan) -> Found:
        if not (member := self._members["Instance"].get(group.name)):
            return Found()
        paths = self._paths
        # An `id` output can differ in case from the id that the engine knows, which the component kept.
        known_ids = set(self._outputs[member.identity].get("ids") or ())
        build = f"{tags_path(paths.machine)}.{BUILD_TAG}"
        wanted = (build, paths.type, paths.boot_gb, f"{GCP_BOOT_LABELS}.{BUILD_TAG}")
        machines, sizes, ids = {}, {}, {}
        for machine in group.machines:
            if facts := self._read(group.name, paths.machine, machine.name, *wanted):
                machines[machine.name] = FoundMachine(*facts)
            for name in map(machine.volume_name, machine.volumes):
                if volume := self._read(group.name, paths.volume, name, paths.volume_gb, "id"):
                    sizes[name], ids[name] = volume
        addresses = self._private_ips(group.name, (machine.name for machine in group.machines))
        return Found(machines, addresses, sizes, {name: id for name, id in ids.items() if id in known_ids})

    def _private_ips(self, group: str, machines: Iterable[str]) -> dict[str, str]:
        found = {
            name: self._read(group, self._paths.interface, name, self._paths.private_ip) for name in machines
        }
        return {name: address[0] for name, address in found.items() if address}

    def _read(self, group: str, token: str, name: str, *wanted: str) -> list[Any] | None:
        lineage = self._members["Instance"][group].identity.lineage
        outputs = self._outputs.get(Urn(f"{lineage}${token}", self._prefix + name))
        return None if outputs is None else [dig(outputs, *path.split(".")) for path in wanted]


def _read_state() -> dict[Urn, Mapping[str, Any]]:
    organization, stack = pulumi.get_organization(), pulumi.get_stack()
    # Self-managed backends call themselves "organization", and the older ones take only the bare name.
    name = stack if organization == "organization" else f"{organization}/{pulumi.get_project()}/{stack}"
    state = _ask("readStackResourceOutputs", stackName=name).get("outputs", {})
    return {Urn.of(urn): resource.get("outputs", {}) for urn, resource in state.items()}


def _ask(function: str, **arguments: Any) -> Mapping[str, Any]:
    return pulumi.runtime.invoke(f"pulumi:pulumi:{function}", arguments).value or {}
