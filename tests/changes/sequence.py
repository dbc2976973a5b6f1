"""Takes a stack through random edits, and judges each update by the engine's events and by what the cloud holds."""

from copy import deepcopy

from tests.changes import wiring
from tests.changes.editor import Editor, batch_of, machines, mentions, volumes
from tests.changes.model_engine import INJECTED
from tests.changes.outage import PARTS, outages
from tests.support import MACHINE, VOLUME

# The provider stops a machine to change these.
_STOPPING = {"aws": ["instanceType"], "gcp": ["machineType", "serviceAccount"], "azure": ["hardwareProfile"]}
_CUT_SHORT = (INJECTED, "not specified in --target list", "with no `--target`")


class Sequence:
    """Edits may pile up over updates that fail or leave things out, so it keeps what each machine was last given."""

    def __init__(self, stack, random, *, with_failures):
        self._stack, self._random, self._with_failures = stack, random, with_failures
        self._cloud = stack.cloud
        self._machines, self._volumes = {}, {}  # What exists, as it was asked for when it last changed.
        self._missing = set()  # What was deleted first and has yet to be made again, by type and name.
        self._accepted = deepcopy(stack.config)
        self._settle()
        self._last_edit = self._settled, self._made

    def run(self, rounds):
        """Yields after each update: what it did to machines and volumes, if it was plain and went through."""
        yield self._up()
        for _ in range(rounds):
            action = self._random.choices(["edit", "again", "take back", "destroy"], [14, 1, 3, 1])[0]
            if action == "destroy":
                self._destroy()
                yield None
            elif action == "take back":
                self._take_back()
            elif action == "edit":
                print(self._editor.edit(self._random.randint(1, 4)))
            yield self._up(*self._mishap())
        yield self._up()
        assert self._is_settled, "a plain update does not go through"
        assert not self._stack.up()

    def _mishap(self):
        """Returns the options of the next update, and may have one of its steps fail."""
        kind = self._random.choices(["none", "failure", "target"], [4, 4, 2])[0]
        if kind == "failure" and self._with_failures:
            self._stack.fail_at = int(self._random.expovariate(1 / 4))
        if kind != "target":
            return []
        names = sorted({*machines(self._stack.config), *self._stack.groups})
        return [f"--target=**::**::**::*{name}*" for name in self._random.sample(names, 2)]

    def _settle(self):
        """Starts afresh from a description that is wholly deployed."""
        config = self._stack.config
        self._settled, self._editor = deepcopy(config), Editor(config, self._random)
        self._made, self._missing, self._addresses, self._is_settled = set(), set(), {}, True
        self._unprotected = {name for name, group in config["instances"].items() if "protect" in group}

    def _take_back(self):
        """Undoes the edits that are under way, or else the last that were finished. That names what they made."""
        print("take back")
        config, made = self._last_edit if self._is_settled else (self._settled, set())
        self._editor.go_back_to(config)
        self._made |= made

    def _up(self, *options):
        stack, before = self._stack, self._machine_inputs()
        print("up", *options, getattr(stack, "fail_at", None), stack.config)
        due, held = self._fates(), self._addresses
        errors = stack.attempt("up", *options)
        print(
            "  ", errors, sorted((step.op, step.name, step.type.rpartition(":")[2]) for step in stack.steps)
        )
        expected = (*_CUT_SHORT, "is still in use") if options else _CUT_SHORT  # Its user was not targeted.
        if errors and not any(each in errors for each in expected):
            assert not stack.steps.events, "an update failed half way, by itself"
            assert self._may_be_refused(due), errors
            self._editor.go_back_to(self._accepted)
            return None

        stopped = self._stopped(before)
        was_whole = not any(token == MACHINE[self._cloud] for token, _ in self._missing)
        self._check_steps(
            dict.fromkeys(machines(self._settled).keys() - machines(stack.config), "delete") | due
        )
        self._check_batches(stopped)
        self._note_steps()
        self._accepted, self._is_settled = deepcopy(stack.config), False
        self._unprotected |= {name for name, group in stack.groups.items() if "protect" in group}
        if errors or options:
            self._addresses = {name: each for name, each in held.items() if due.get(name) != "move"}
            return None
        self._check_the_result(held, due)
        self._last_edit = self._settled, self._made
        self._settle()
        self._addresses = {
            name: (each["privateIp"], each["publicIp"]) for name, each in stack.machines.items()
        }
        if not was_whole:
            return None  # No program can foresee that the engine will make a lost machine again.
        done = {
            op: stack.steps.names(op, type=MACHINE[self._cloud]) for op in ("create", "replace", "delete")
        }
        return done | {"restart": stopped, "lost_volumes": stack.lost_volumes(stack.steps)}

    def _destroy(self):
        print("destroy")
        stack = self._stack
        errors = stack.attempt("destroy", "--exclude-protected")
        assert not errors, errors
        assert {_group(name) for name in stack.lost_volumes(stack.steps)} <= self._unprotected
        self._note_steps()
        assert not self._machines
        self._missing, self._addresses, self._is_settled = set(), {}, False

    def _fates(self):
        """What the manual says must become of the machines that exist."""
        asked, fates = machines(self._stack.config), {}
        for name, old in self._machines.items():
            if name not in asked:
                fates[name] = "delete"
            elif old.zone != asked[name].zone:
                fates[name] = "move"
            elif old.build != asked[name].build or (MACHINE[self._cloud], name) in self._missing:
                fates[name] = "replace"
        return fates

    def _may_be_refused(self, fates):
        asked, sizes = machines(self._stack.config), volumes(self._stack.config)
        kept = [(old, asked[name]) for name, old in self._machines.items() if name in asked]
        return (
            any(
                name not in sizes or sizes[name].size_gb < old.size_gb or sizes[name].zone != old.zone
                for name, old in self._volumes.items()
            )
            or any(new.disk_gb < old.disk_gb for old, new in kept)
            or "move" in fates.values()
            or (self._cloud != "gcp" and any(old.has_roles and not new.has_roles for old, new in kept))
        )

    def _check_steps(self, fates):
        stack, asked, sizes = self._stack, machines(self._stack.config), volumes(self._stack.config)
        for step in stack.steps:
            if step.type == VOLUME[self._cloud]:
                assert step.op != "replace", f"{step.name} is lost"
                if step.op == "delete":
                    assert step.name not in sizes, f"{step.name} is lost"
                    assert _group(step.name) in self._unprotected, f"{step.name} was protected"
            elif step.type == MACHINE[self._cloud]:
                if step.op == "update":
                    assert self._machines[step.name] != asked[step.name], f"no edit named {step}"
                elif step.op != "create":
                    assert fates.get(step.name, "").replace("move", "replace") == step.op, (
                        f"no edit named {step}"
                    )
            elif (
                step.op in ("replace", "delete") and (step.type, step.name) not in self._made | self._missing
            ):
                leaving = any(mentions(step.name, name) for name in self._volumes.keys() - sizes.keys())
                assert leaving or self._editor.names(step, fates), f"no edit named {step}"

    def _machine_inputs(self):
        ids = self._stack.machine_ids()
        found = {each.id.lower(): each.inputs for each in self._stack.resources()}
        return {
            name: [found[each.lower()].get(key) for key in _STOPPING[self._cloud]]
            for name, each in ids.items()
            if each.lower() in found
        }

    def _stopped(self, before):
        """Names the machines that the last update stopped and started."""
        after, steps = self._machine_inputs(), self._stack.steps
        updated = steps.names("update", type=MACHINE[self._cloud])
        detached = {
            step.name for step in steps if step.type.endswith("InstanceState") and step.op != "delete"
        }
        return {name for name in updated if before[name] != after[name]} | {
            name for name in before if any(mentions(each, name) for each in detached)
        }

    def _check_batches(self, stopped):
        """A machine of which an earlier update left a part deleted is down from the start."""
        events = [each for each in self._stack.steps.events if each.op != "delete"]  # Those are not missed.
        replaced = {e.name for e in events if e.type == MACHINE[self._cloud] and "replace" in e.op}
        parts = [name for token, name in self._missing if token.rpartition(":")[2] in PARTS]
        broken = {name for name in self._machines if any(mentions(part, name) for part in parts)}
        broken = {name for name in broken if self._can_be_seen_to_be_down(name)}
        for name, group in self._stack.groups.items():
            spans = {
                machine: (-1 if machine in broken else start, end)
                for machine, (start, end) in outages(events, name).items()
                if machine in replaced | stopped | broken
            }
            for place in (start for start, _ in spans.values() if start >= 0):
                down = [machine for machine, (start, end) in spans.items() if start <= place <= end]
                assert len(down) <= batch_of(name, group), f"{down} are down at once"

    def _can_be_seen_to_be_down(self, name):
        """The manual's limit: if an edit changes it again, only a load balancer can say that it should go first."""
        config = self._stack.config
        old, new = self._machines[name], machines(config).get(name)
        is_balanced = _group(name) in {each["to"] for each in self._settled["loadBalancers"].values()} & {
            each["to"] for each in config["loadBalancers"].values()
        }
        is_gone = (MACHINE[self._cloud], name) in self._missing
        return new and (old[:-1] == new[:-1] or (is_balanced and is_gone))

    def _note_steps(self):
        asked, sizes = machines(self._stack.config), volumes(self._stack.config)
        for event in (each for each in self._stack.steps.events if each.phase == "done"):
            if event.op == "create":
                self._made.add((event.type, event.name))
            if event.op == "delete-replaced":
                self._missing.add((event.type, event.name))
                continue
            self._missing.discard((event.type, event.name))
            if event.type in (MACHINE[self._cloud], VOLUME[self._cloud]):
                held, new = (
                    (self._machines, asked) if event.type == MACHINE[self._cloud] else (self._volumes, sizes)
                )
                if event.op == "delete":
                    del held[event.name]
                else:
                    held[event.name] = new[event.name]

    def _check_the_result(self, addresses, fates):
        stack, asked = self._stack, machines(self._stack.config)
        assert {name: each[:-1] for name, each in self._machines.items()} == {
            name: each[:-1] for name, each in asked.items()
        }
        assert self._volumes == volumes(stack.config)
        attached = sorted(wiring.attached_volumes(stack).values())
        assert attached == sorted(name.rpartition("-")[0] for name in self._volumes)
        for name in addresses.keys() - {name for name, fate in fates.items() if fate != "replace"}:
            if name in stack.machines and (MACHINE[self._cloud], name) not in self._made:
                assert addresses[name] == (
                    stack.machines[name]["privateIp"],
                    stack.machines[name]["publicIp"],
                )
        assert wiring.backends(stack) == self._editor.backends()
        assert wiring.routes(stack) == self._editor.routes()


def _group(name):
    return name.partition("-")[0]
