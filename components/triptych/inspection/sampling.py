"""Cuts two plans down to one machine of each kind, since machines that are alike get the same verdict."""

from dataclasses import replace

from triptych.plan.model import GroupPlan, Machine, Plan


def samples(old: Plan, new: Plan) -> tuple[Plan, Plan]:
    """Keeps the first of the machines that are alike both before and after the edit."""
    before, after = ({group.name: group for group in plan.groups} for plan in (old, new))
    names = [*before, *after, *(balancer.name for balancer in old.balancers + new.balancers)]
    # A name such as `db-1-logs` may clash with that of any machine's resource.
    if any(word.isdecimal() for name in names for word in name.split("-")):
        return old, new
    for name in before | after:
        kinds = [_kinds(side[name]) if name in side else {} for side in (before, after)]
        firsts: dict[object, str] = {}
        for machine in kinds[0] | kinds[1]:
            firsts.setdefault(tuple(each.get(machine) for each in kinds), machine)
        kept = set(firsts.values())
        for side in (before, after):
            if group := side.get(name):
                side[name] = replace(group, machines=tuple(m for m in group.machines if m.name in kept))
    return replace(old, groups=tuple(before.values())), replace(new, groups=tuple(after.values()))


def _kinds(group: GroupPlan) -> dict[str, object]:
    return {machine.name: machine.name if group.routes else _kind(machine) for machine in group.machines}


def _kind(machine: Machine) -> object:
    """Returns all that sets a machine apart, but for its name and the user data that may hold that."""
    hardware = (machine.type.name, machine.has_own_size, machine.disk, machine.volumes)
    return (*hardware, machine.zone, machine.rebuild, machine.private_ip, machine.owned_ip)
