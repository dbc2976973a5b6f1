"""The sizes that machines and disks really get, where `native` overrides those of the description."""

from dataclasses import replace
from typing import Any

from triptych.changes.deployed import DeployedGroup, DeployedMachine
from triptych.core.driver import driver_of
from triptych.plan.model import Disk, GroupPlan, Machine
from triptych.plan.native import argument_at


def with_native_sizes(group: GroupPlan, was: DeployedGroup | None = None) -> GroupPlan:
    """Returns the plan to compare and to record. A size that waits on an Output counts as the deployed one."""
    given = {}
    for sdk_class, override in group.overrides.items():
        for field, paths in driver_of(sdk_class).types[sdk_class].fields.items():
            if (value := argument_at(override.args, paths[0])) is not None:
                given[field] = value
    if not given:
        return group

    def sized(disk: Disk, field: str, deployed_gb: int | None = None) -> Disk:
        size = given.get(field, disk.size_gb)
        return replace(disk, size_gb=size if isinstance(size, int) else deployed_gb or disk.size_gb)

    def resized(plan: GroupPlan | Machine, old: DeployedMachine) -> dict[str, Any]:
        name = given.get("size", plan.type.name)
        name = name if isinstance(name, str) else old.type or plan.type.name
        old_gb = {name: volume.size_gb for name, volume in old.volumes.items()}
        return {
            "type": replace(plan.type, name=name),
            "disk": sized(plan.disk, "disk", old.disk.size_gb if old.disk else None),
            "volumes": tuple(
                replace(v, disk=sized(v.disk, "volumes", old_gb.get(v.name))) for v in plan.volumes
            ),
        }

    deployed, new = was.machines if was else {}, DeployedMachine()
    machines = tuple(replace(each, **resized(each, deployed.get(each.name, new))) for each in group.machines)
    return replace(group, machines=machines, **resized(group, new))
