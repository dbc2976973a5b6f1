"""A stack on the real engine, driven by plain `pulumi`, and what the cloud holds of it."""

import json
import subprocess
from copy import deepcopy
from typing import NamedTuple

from tests.support import MACHINE, VOLUME, write_stack
from triptych.sandbox import Sandbox

_OPS = {"create": "create", "update": "update", "create-replacement": "replace", "delete": "delete"}
_PHASES = {"resourcePreEvent": "start", "resOutputsEvent": "done", "resOpFailedEvent": "failed"}


class Step(NamedTuple):
    op: str
    type: str
    name: str


class Event(NamedTuple):
    phase: str  # "start", "done" or "failed"
    op: str  # the engine's own word: a replacement is a "create-replacement" and a "delete-replaced"
    type: str
    name: str


class Steps(frozenset):
    """What the engine did to cloud resources. `events` has the start and the end of each step, in order."""

    def __new__(cls, events=()):
        done = (each for each in events if each.phase == "done" and each.op in _OPS)
        steps = super().__new__(cls, (Step(_OPS[each.op], each.type, each.name) for each in done))
        steps.events = list(events)
        return steps

    def names(self, *ops, type=None):
        return {step.name for step in self if step.op in ops and type in (None, step.type)}

    @property
    def ops(self):
        return {step.op for step in self}


class EngineStack:
    """Edit `config`, then call `up`. It skips the preview, so a refusal has to come from the update itself.

    Each kind of provider adds `environment`, `_write_stack()` and `_cloud_contents()`.
    """

    def __init__(self, project, cloud, stack, description):
        self.project, self.cloud, self.stack = project, cloud, stack or cloud
        self.config = deepcopy({"cloud": cloud, "region": "frankfurt"} | description)
        self.outputs = {}
        self.steps = Steps()  # those of the last run, even if it failed
        self.notes = []  # what the program said in that run

    @property
    def groups(self):
        return self.config["instances"]

    @property
    def machines(self):
        return self.outputs["machines"]

    def pulumi(self, *arguments):
        self._write_stack()
        return self._pulumi(*arguments)

    def preview(self, *options):
        """The steps that an `up` would take."""
        done = self.pulumi("preview", "--json", "--show-replacement-steps", *options)
        assert done.returncode == 0, done.stdout + done.stderr
        planned = json.loads(done.stdout).get("steps", [])
        return Steps([event for step in planned for event in _events("done", step)])

    def state(self):
        """The engine's record of each cloud resource, with its `name`, and with secrets shown."""
        exported = json.loads(self.pulumi("stack", "export", "--show-secrets").stdout)["deployment"]
        entries = (each for each in exported.get("resources", []) if _is_cloud_type(each["type"]))
        return [each | {"name": each["urn"].rpartition("::")[2]} for each in entries]

    def up(self, *options):
        return self._succeed("up", *options)

    def refresh(self):
        return self._succeed("refresh")

    def destroy(self):
        assert self.pulumi("state", "unprotect", "--all", "--yes").returncode == 0
        return self._succeed("destroy")

    def attempt(self, *command):
        """The errors of a command, or nothing if it went through."""
        status, errors = self._run(*command)
        return errors if status else ""

    def failure(self, *options):
        """The errors of an `up` that must fail."""
        status, errors = self._run("up", *options)
        assert status != 0, "the update went through"
        return errors

    def refusal(self):
        """The errors of an `up` that must fail and change nothing."""
        before = self._cloud_contents()
        errors = self.failure()
        assert self._cloud_contents() == before, errors
        assert "Traceback" not in errors
        return errors

    def machine_ids(self):
        return {each["name"]: each["id"] for each in self.state() if each["type"] == MACHINE[self.cloud]}

    def machine_steps(self, steps):
        return {step.name: step.op for step in steps if step.type == MACHINE[self.cloud]}

    def lost_volumes(self, steps):
        return steps.names("delete", "replace", type=VOLUME[self.cloud])

    def _pulumi(self, *arguments):
        command = ["pulumi", *arguments, "--stack", self.stack, "--non-interactive"]
        return subprocess.run(command, cwd=self.project, env=self.environment, capture_output=True, text=True)

    def _succeed(self, *command):
        status, errors = self._run(*command)
        assert status == 0, f"pulumi ended with {status}:\n{errors}"
        return self.steps

    def _run(self, *command):
        done = self.pulumi(*command, "--yes", "--skip-preview", "--json")
        events, errors, self.notes = [], [done.stderr], []
        for event in (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")):
            if event.get("diagnosticEvent", {}).get("severity") == "error":
                errors.append(event["diagnosticEvent"]["message"])
            if event.get("diagnosticEvent", {}).get("severity") == "info":
                self.notes.append(event["diagnosticEvent"]["message"].strip())
            for key in event.keys() & _PHASES:
                step = event[key]["metadata"]
                events += _events(_PHASES[key], step)
                if key == "resOutputsEvent" and step["type"] == "pulumi:pulumi:Stack" and step.get("new"):
                    self.outputs = step["new"]["outputs"]
        self.steps = Steps(events)
        return done.returncode, "\n".join(errors)


class Live(EngineStack):
    """A stack in the project's sandbox, on the stand-in providers."""

    def __init__(self, project, cloud, stack=None, **description):
        super().__init__(project, cloud, stack, description)
        self._sandbox = Sandbox(project)
        self.environment = self._sandbox.prepare()

    def resources(self, kind=None):
        """What is in the cloud, of a kind such as `ec2.Route`."""
        return [each for each in self._sandbox.resources() if kind in (None, each.kind)]

    def _cloud_contents(self):
        return self.resources()

    def _write_stack(self):
        write_stack(self.project, self.stack, **self.config)


def _is_cloud_type(token):
    return not token.startswith(("pulumi:", "triptych:"))


def _events(phase, step):
    """The step as an event, unless it leaves the cloud alone. A "replace" only joins the two steps that act."""
    *_, types, name = step["urn"].split("::")
    token = types.rpartition("$")[2]
    if _is_cloud_type(token) and step["op"] not in ("same", "replace"):
        yield Event(phase, step["op"], token, name)
