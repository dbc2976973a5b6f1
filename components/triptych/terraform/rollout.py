"""Holds an edit back from all but a batch of a group's machines, in HCL.

Terraform cannot order replacements, and only its state knows what each machine has. So each machine takes its
fingerprint and size from a `terraform_data` of its own, its hold. The first batch's holds follow the description.
The others ignore it until the operator passes `-replace`, which leaves no setting behind to go stale. No machine
depends on another's hold, so `-target` uses up no trigger but its own.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from triptych.core.expressions import Tags, join
from triptych.core.graph import Key, Ref
from triptych.plan.model import BUILD_TAG, GroupPlan
from triptych.terraform.batches import GroupBatches, has_changed_since_upgrade
from triptych.terraform.driver import TerraformDriver
from triptych.terraform.hcl import Block, Body, Call, Code, Template, as_list, quote
from triptych.terraform.resource import TerraformResource, build_address, hold_address, identifier

HEADER = """\
# An edit that stops or replaces machines reaches each group a batch at a time: see README.md.
#
# MACHINE_applied  What the machine has. If it ignores `input`, the machine waits for `-replace` on this.
#                  `triggers_replace` lists what cannot wait.
# MACHINE_up       Made once the machine is back with all that is attached to it.
# GROUP_first      Renewed when an edit reaches the machines that do not wait.
# GROUP_limit      Refuses a plan that would take down more than a batch.
# GROUP_known      Tells a machine that is new from one that changes.
# GROUP_build      The group's fingerprint.
# GROUP_secrets    When a secret in its user data last changed. A hash would let a plan's reader test a guess.
#
# A time that equals plantimestamp() shows that its resource is made or renewed in this very plan.

"""
_NOW = Code("plantimestamp()")
_ALL = "accept the outage with `rollout: {batch: all}`"


class GroupRollout:
    def __init__(
        self,
        group: GroupPlan,
        batches: GroupBatches,
        machines: Mapping[str, TerraformResource],
        attachments: Mapping[str, Sequence[str]],
        driver: TerraformDriver,
    ) -> None:
        self._group, self._batches, self._machines, self._held = (
            group,
            batches,
            machines,
            driver.held_arguments,
        )
        self._starter = driver.starter
        self._name, self._attachments = identifier(group.name), attachments

    def held(self, machine: TerraformResource) -> TerraformResource:
        """Makes a machine read from its hold. Its tags keep the fingerprint that it was really built from."""
        hold, body = hold_address(machine.name), machine.body
        for name, path in self._held.items():
            body = _with_argument(body, path.split("."), Code(f"{hold}.input.{name}"))
        triggers = [*machine.replace_triggered_by, f"{hold}.input.build"]
        if self._group.possible_secrets:
            triggers.append(f"{hold}.input.secrets")
        # This trigger fires even in the plan that first makes the hold.
        if len(self._group.machines) == 1 or machine.name in self._batches.rebuilt_at_upgrade:
            triggers.append(f"{build_address(self._group.name)}.input")
        return machine._replace(
            body=body,
            ignore_changes=[*machine.ignore_changes, *_build_tags(body)],
            replace_triggered_by=triggers,
        )

    def blocks(self) -> Iterator[tuple[str, Block]]:
        yield "locals", Block(self._locals())
        for address, body in self.resources().items():
            yield "resource", Block(body, address.split("."))
        yield "check", Block({"assert": self._how_to_go_on()}, [f"{self._name}_rollout"])

    def resources(self) -> dict[str, Body]:
        group, name = self._group, self._name
        resources: dict[str, Body] = {}
        for machine in group.machines:
            resources[hold_address(machine.name)] = {
                "input": Code(f"merge({self._wanted(machine.name)}, {{ at = plantimestamp() }})"),
                "triggers_replace": self._batches.unheld[machine.name],
                "lifecycle": _ignoring("input.at" if machine.name in self._batches.first else "input"),
            }
            resources.update(self._start_again(machine.name))
        resources[build_address(group.name)] = {
            "input": join(group.build, *self._batches.rebuilt_at_upgrade, separator=" "),
            "triggers_replace": _NOW,
            "lifecycle": _ignoring("triggers_replace"),
        }
        if group.possible_secrets:
            resources[f"terraform_data.{name}_secrets"] = {
                "input": _NOW,
                "triggers_replace": list(group.possible_secrets),
                "lifecycle": _ignoring("input"),
            }
        if len(group.machines) > 1:
            for machine in group.machines:
                awaited = [*self._attachments[machine.name], *self._start_again(machine.name)]
                resources[_up_address(machine.name)] = {
                    "input": _NOW,
                    "triggers_replace": Code(f"{self._machines[machine.name].address}.id"),
                    "depends_on": list(map(Code, awaited)) or None,
                    "lifecycle": _ignoring("input"),
                }
            resources[f"terraform_data.{name}_known"] = {
                "for_each": Code(f"local.{name}_names"),
                "input": _NOW,
                "lifecycle": _ignoring("input"),
            }
        if self._has_batches:
            resources[f"terraform_data.{name}_first"] = {
                "input": _NOW,
                "triggers_replace": Code(f"[for name in local.{name}_first : local.{name}_wanted[name]]"),
                "lifecycle": _ignoring("input"),
            }
            resources[f"terraform_data.{name}_limit"] = {"lifecycle": Block({"precondition": self._limits()})}
        return resources

    def _start_again(self, machine: str) -> dict[str, Body]:
        """Starts a machine that lost a volume. Its hold is renewed then, after all that depended on it is deleted."""
        if not (self._starter and self._batches.has_detached(machine)):
            return {}
        kind, body = self._starter(self._machines[machine])
        renewed = Code(f"{hold_address(machine)}.triggers_replace")
        lifecycle = Block({"ignore_changes": Code("all"), "replace_triggered_by": [renewed]})
        return {f"{kind}.{identifier(machine)}": body | {"lifecycle": lifecycle}}

    @property
    def _has_batches(self) -> bool:
        return len(self._group.machines) > self._group.rollout.batch

    def _wanted(self, machine: str) -> str:
        return f"local.{self._name}_wanted[{quote(machine)}]"

    def _locals(self) -> Body:
        name, wanted, found = self._name, {}, []
        for machine in self._group.machines:
            resource = self._machines[machine.name]
            held = {key: _argument(resource.body, path.split(".")) for key, path in self._held.items()}
            wanted[machine.name] = {"build": machine.build, **held}
            if self._group.possible_secrets:
                wanted[machine.name]["secrets"] = Code(f"terraform_data.{name}_secrets.input")
            tag = min(_build_tags(resource.body), key=len, default=None)
            hold = hold_address(machine.name)
            fields = {
                "name": quote(machine.name),
                "hold": quote(hold),
                "applied": f"{hold}.input",
                "machine": quote(resource.address),
                "built": f"try({resource.address}.{tag}, null)" if tag else "null",
            }
            if self._has_batches:
                fields["up"] = f"{_up_address(machine.name)}.input"
            found.append(Code(f"{{ {', '.join(map(' = '.join, fields.items()))} }}"))
        body = {
            f"{name}_wanted": wanted,
            f"{name}_machines": found,
            f"{name}_waiting": Code(_WAITING.format(name=name)),
        }
        if len(found) > 1:  # OpenTofu reads `for_each` once for each instance, and a set is slow to read.
            body[f"{name}_names"] = Code(f"{{ for name in keys(local.{name}_wanted) : name => null }}")
        if self._has_batches:
            body[f"{name}_first"] = self._batches.first
            body[f"{name}_known"] = Code(
                f"{{ for name, each in terraform_data.{name}_known : name => each.input != plantimestamp() }}"
            )
            body[f"{name}_down"] = Code(_DOWN.format(name=name))
            body[f"{name}_missing"] = Code(_MISSING.format(name=name))
        return body

    def _limits(self) -> list[Block]:
        group, name = self._group, self._name
        batch, down = group.rollout.batch, f"local.{name}_down"
        too_many = [
            "This plan would change ",
            Code(f"length({down})"),
            f" machines of '{group.name}' at once, and its batch is {batch}. Apply with no -replace first, and"
            f" then pass at most {batch}. If `triggers_replace` changes, that edit cannot wait: take it back, or"
            f" {_ALL}.",
        ]
        missing = f"local.{name}_missing"
        flags = (
            '"-replace=${local.rollout_prefix}terraform_data.${each}_applied'
            ' -target=${local.rollout_prefix}terraform_data.${each}_up"'
        )
        not_back = [
            f"Some machines of '{group.name}' may be down already, and this plan would change others. Bring them"
            " back first: apply with\n  ",
            Code(f'join(" ", [for each in {_first_batch(missing, batch)} : {flags}])'),
            Code("local.rollout_note"),
            "\n",
        ]
        fits = (
            f"length({down}) == 0 || length({missing}) == 0 || length({down}) + length({missing}) <= {batch}"
        )
        limits = [
            Block({"condition": Code(f"length({down}) <= {batch}"), "error_message": Template(too_many)}),
            Block({"condition": Code(fits), "error_message": Template(not_back)}),
        ]
        if has_changed_since_upgrade(group, self._batches):
            is_new = f"{build_address(group.name)}.triggers_replace == plantimestamp()"
            has_holds = f"anytrue(values(local.{name}_known))"
            message = (
                f"An earlier Triptych made the machines of '{group.name}', and nothing holds an edit back from them"
                f" yet. First export and apply the description without this edit, or {_ALL}."
            )
            limits.append(Block({"condition": Code(f"{is_new} || {has_holds}"), "error_message": message}))
        return limits

    def _how_to_go_on(self) -> Block:
        """Terraform wraps no line of a message that starts with a space, so the command can be pasted."""
        group, waiting = self._group, f"local.{self._name}_waiting"
        batch = _first_batch(waiting, group.rollout.batch)
        flags = f'formatlist("-replace=%s%s", local.rollout_prefix, {batch})'
        message = [
            f"The rollout of '{group.name}' is not done. Machines that still wait after this apply: ",
            Code(f"length({waiting})"),
            ".\nOnce it has succeeded and the group is healthy, apply again with:\n  ",
            Call("join", [" ", Code(flags)]),
            Code("local.rollout_note"),
            "\n",
        ]
        return Block({"condition": Code(f"length({waiting}) == 0"), "error_message": Template(message)})


# A machine whose hold went ahead without it, as under `-exclude`, is found by its tag and named itself.
# The names tell nothing of a secret that a fingerprint covers, and a sensitive message would not be printed.
_WAITING = """\
nonsensitive(sensitive(compact([
    for each in local.{name}_machines :
    each.applied != merge(local.{name}_wanted[each.name], {{ at = each.applied.at }}) ? each.hold :
    coalesce(each.built, each.applied.build) != each.applied.build ? each.machine : ""
  ])))"""
_DOWN = """\
[
    for name in setunion(
      [for each in local.{name}_machines : each.name if each.applied.at == plantimestamp()],
      terraform_data.{name}_first.input == plantimestamp() ? local.{name}_first : [],
    ) : name if local.{name}_known[name]
  ]"""
_MISSING = """\
[
    for each in local.{name}_machines : replace(each.name, "-", "_")
    if each.up == plantimestamp() && local.{name}_known[each.name] && !contains(local.{name}_down, each.name)
  ]"""


def shared_locals() -> Block:
    """A module cannot know its own address, so a child's messages leave it to the shell."""
    note = quote("\nSet MODULE to this module's address, such as module.machines.")
    return Block(
        {
            "rollout_prefix": Code('path.module == path.root ? "" : "$MODULE."'),
            "rollout_note": Code(f'path.module == path.root ? "" : {note}'),
        }
    )


def attachments(resources: Sequence[TerraformResource]) -> dict[str, list[str]]:
    """Returns the addresses of what is attached to each machine, and so is made again with it."""
    found: dict[Key, list[str]] = {each.node.key: [] for each in resources if each.is_machine}
    for resource in resources:
        for value in resource.body.values():
            if isinstance(value, Ref) and value.key in found:
                found[value.key].append(resource.address)
    return {key.name: addresses for key, addresses in found.items()}


def _up_address(machine: str) -> str:
    return f"terraform_data.{identifier(machine)}_up"


def _first_batch(items: str, batch: int) -> str:
    return f"slice({items}, 0, min({batch}, length({items})))"


def _ignoring(path: str) -> Block:
    return Block({"ignore_changes": [Code(path)]})


def _argument(body: Mapping[str, object], path: Sequence[str]) -> object:
    found = body.get(path[0])
    return _argument(as_list(found)[0].body, path[1:]) if path[1:] else found


def _with_argument(body: Mapping[str, object], path: Sequence[str], value: object) -> Body:
    if path[1:]:
        [block] = as_list(body[path[0]])
        value = replace(block, body=_with_argument(block.body, path[1:], value))
    return {**body, path[0]: value}


def _build_tags(body: Mapping[str, object]) -> Iterator[str]:
    """Yields the path of each tag that holds the fingerprint."""
    for name, value in body.items():
        if isinstance(value, Tags) and BUILD_TAG in value.own:
            yield f'{name}["{BUILD_TAG}"]'
        elif isinstance(value, Block):
            yield from (f"{name}[0].{path}" for path in _build_tags(value.body))
