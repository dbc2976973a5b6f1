"""An Ansible inventory. Machines come from a stack's outputs; groups and rules from its description."""

import re
from collections.abc import Iterator, Mapping, Sequence
from ipaddress import IPv4Address
from typing import Any

from triptych.core.errors import Problem, TriptychError
from triptych.core.expressions import digest
from triptych.handover import Handover
from triptych.handover.outputs import MachineOutputs, StackOutputs
from triptych.handover.ssh import JumpHost, SshAccess
from triptych.plan.model import GroupPlan, Plan
from triptych.plan.names import group_of

_RESERVED_GROUPS = ("all", "ungrouped")


class DeployedStack:
    """One network's deployed machines, and the way that SSH takes to each."""

    def __init__(self, name: str, plan: Plan, outputs: Mapping[str, Any]) -> None:
        self.name = name
        self._outputs = StackOutputs.of(name, outputs)
        self._groups = {group.name: group for group in plan.groups}
        cidr = plan.network.cidr if plan.network else None
        self._access = {group.name: SshAccess(group, cidr) for group in plan.groups}
        self._members: dict[str, dict[str, MachineOutputs]] = {name: {} for name in self._groups}
        machines = self._outputs.machines
        for each in sorted(machines, key=lambda name: (len(name), name)):  # This puts web-9 before web-10.
            self._members.setdefault(group_of(each), {})[each] = machines[each]
        self._jumps = [jump for group in plan.groups for jump in self._jumps_in(group)]
        self._jump_to = {
            group: access.best_jump(self._jumps)
            for group, access in self._access.items()
            if not access.from_outside
        }

    def groups(self) -> Iterator[tuple[str, list[str]]]:
        """Yields each Ansible group with machines for it. A group may come more than once."""
        for name, machines in self._members.items():
            further = self._groups[name].ansible_groups if name in self._groups else ()
            yield from ((_group_name(each), list(machines)) for each in (name, *further))

    def hosts(self) -> dict[str, dict[str, object]]:
        return {
            name: self._connection(name, machine, group) | self._variables(machine, group)
            for group, machines in self._members.items()
            for name, machine in machines.items()
        }

    def warnings(self) -> Iterator[str]:
        planned = {machine.name for group in self._groups.values() for machine in group.machines}
        if planned != self._outputs.machines.keys():
            yield "its description has other machines than are deployed, so groups and jumps may be wrong until `up`."
        for name, group in self._groups.items():
            if self._members[name] and not group.ssh_keys:
                yield f"'{name}' has no `sshKeys`, so nobody can log in."
            if self._members[name] and not (self._access[name].from_outside or self._jump_to[name]):
                yield f"SSH cannot reach '{name}' from outside the network, even by a jump. {self._remedy(group)}"

    def _remedy(self, group: GroupPlan) -> str:
        if group.public:
            return "Allow it port 22 from your address."
        if self._jumps:
            return f"Give it `allow: {{{self._jumps[0].group.name}: 22}}`."
        return "Allow it port 22 from a public group that has `sshKeys` and allows port 22 from your address."

    def _jumps_in(self, group: GroupPlan) -> Iterator[JumpHost]:
        if self._access[group.name].from_outside and group.ssh_keys:
            for machine in self._members[group.name].values():
                if machine.public_ip:
                    yield JumpHost(group, machine.private_ip, f"{machine.ssh_user}@{machine.public_ip}")

    def _connection(self, name: str, machine: MachineOutputs, group: str) -> dict[str, object]:
        login: dict[str, object] = {
            "ansible_host": str(self._address(machine, group)),
            "ansible_user": machine.ssh_user,
        }
        if jump := self._jump_to.get(group):
            # Networks share private addresses. Known by its address alone, a machine would be refused for
            # another's host key, or its tasks sent down the connection that is still open to another.
            own = digest(f"{self.name}/{jump.destination}/{machine.id}", 12)
            login["ansible_ssh_common_args"] = f"-o ProxyJump={jump.destination} -o HostKeyAlias={name}.{own}"
            login["ansible_control_path"] = f"%(directory)s/{own}-%%r"
        return login

    def _address(self, machine: MachineOutputs, group: str) -> IPv4Address:
        access = self._access.get(group)
        only_from_inside = access and not (access.from_outside or access.closed)
        return machine.private_ip if only_from_inside else machine.public_ip or machine.private_ip

    def _variables(self, machine: MachineOutputs, group: str) -> dict[str, object]:
        variables = {
            "stack": self.name,
            "cloud": self._outputs.cloud,
            "region": self._outputs.region,
            "group": group,
        }
        variables |= machine.model_dump(mode="json", exclude={"id", "ssh_user"})
        return {f"triptych_{name}": value for name, value in variables.items()}


def make_inventory(stacks: Sequence[DeployedStack]) -> Handover:
    """Makes one inventory. With several stacks, a host is `MACHINE.STACK`, and each stack has a group too."""
    hosts: dict[str, object] = {}
    groups: dict[str, dict[str, None]] = {}
    labels = {stack: _label(stack.name) for stack in stacks}
    suffixes = {stack: f".{label}" if len(stacks) > 1 else "" for stack, label in labels.items()}
    for stack, suffix in suffixes.items():
        for group, machines in stack.groups():
            groups.setdefault(group, {}).update(dict.fromkeys(machine + suffix for machine in machines))
    for stack, suffix in suffixes.items():
        own = {machine + suffix: variables for machine, variables in stack.hosts().items()}
        hosts |= own
        if suffix:
            group = _group_name(f"stack_{labels[stack]}")
            if group in groups:
                message = f"the group of the stack '{stack.name}' would be '{group}', and that name is taken"
                raise TriptychError(Problem(message, "Write an inventory for each stack."))
            groups[group] = dict.fromkeys(own)
    children = {group: {"hosts": members} for group, members in groups.items()}
    warnings = [f"{stack.name}: {warning}" for stack in stacks for warning in stack.warnings()]
    return Handover([{"all": {"hosts": hosts, "children": children}}], warnings)


def _label(stack: str) -> str:
    if not re.fullmatch(r"[\w./-]+", stack, re.ASCII):
        raise TriptychError(
            Problem(f"{stack!r} is not a stack's name", "Use letters, digits, hyphens, underscores and dots.")
        )
    return stack.replace("/", ".")


def _group_name(name: str) -> str:
    legal = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)
    return f"{legal}_" if legal in _RESERVED_GROUPS else legal
