"""What the stack held before this update, asked of the engine's built-in functions."""

from collections.abc import Iterator, Mapping
from typing import Any

import pulumi

from triptych.clouds import state_paths
from triptych.plan.model import GroupPlan, NetworkPlan
from triptych.plan.records import Found, FoundMachine, Record
from triptych.wire import Urn, dig, token, wire_name

RECORD = "deployed"
"""The output in which a component keeps its record."""


def recall(component: pulumi.ComponentResource) -> tuple[Urn, Record | None]:
    """Until a component registers new outputs, the engine holds those of the last update."""
    found = _ask("getResource", urn=component.urn)
    return Urn.of(found.get("urn", "")), (found.get("state") or {}).get(RECORD)


class Deployed:
    """The outputs of every resource in the stack's state. A stack with no network yet is not read."""

    def __init__(self, *, is_live: bool) -> None:
        organization, stack = pulumi.get_organization(), pulumi.get_stack()
        # Self-managed backends call themselves "organization", and the older ones take only the bare name.
        name = stack if organization == "organization" else f"{organization}/{pulumi.get_project()}/{stack}"
        state = _ask("readStackResourceOutputs", stackName=name).get("outputs", {}) if is_live else {}
        self._outputs = {Urn.of(urn): resource.get("outputs", {}) for urn, resource in state.items()}
        self.is_live = is_live

    def found(self, component: Urn, network: NetworkPlan, group: GroupPlan) -> Found:
        paths, prefix = state_paths(network), component.name.removesuffix(group.name)

        def read(kind: object, name: str, *wanted: str) -> list[Any] | None:
            outputs = self._outputs.get(Urn(f"{component.lineage}${token(str(kind))}", prefix + name))
            return (
                None
                if outputs is None
                else [dig(outputs, *map(wire_name, path.split("."))) for path in wanted]
            )

        machines, sizes = {}, {}
        for machine in group.machines:
            if facts := read(paths.machine, machine.name, paths.build, paths.type, paths.boot_gb):
                machines[machine.name] = FoundMachine(*facts)
            for name in map(machine.volume_name, group.volumes):
                if size := read(paths.volume, name, paths.volume_gb):
                    sizes[name] = size[0]
        return Found(machines, sizes)

    def groups(self, network: Urn, plan: NetworkPlan) -> Iterator[tuple[str, Record]]:
        """The component name and record of each group that was deployed beside the network, in it."""
        lineage = network.lineage.removesuffix("Network") + "Instance"
        for identity, outputs in self._outputs.items():
            record = outputs.get(RECORD) if identity.lineage == lineage else None
            if record and record["namePrefix"] == plan.name_prefix:
                yield identity.name, record


def _ask(function: str, **arguments: Any) -> Mapping[str, Any]:
    return pulumi.runtime.invoke(f"pulumi:pulumi:{function}", arguments).value or {}
