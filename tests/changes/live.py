"""A stack on the real engine, driven by plain `pulumi`, and what the sandbox's cloud holds of it."""

import json
import subprocess
from copy import deepcopy
from typing import NamedTuple

from tests.support import MACHINE, VOLUME, write_stack
from triptych.sandbox import Sandbox

_OPS = {"create": "create", "update": "update", "create-replacement": "replace", "delete": "delete"}


class Step(NamedTuple):
    op: str
    type: str
    name: str


class Steps(frozenset):
    """What the engine did to cloud resources."""

    def names(self, *ops, type=None):
        return {step.name for step in self if step.op in ops and type in (None, step.type)}

    @property
    def ops(self):
        return {step.op for step in self}


class Live:
    """Edit `config`, then call `up`. It skips the preview, so a refusal has to come from the update itself."""

    def __init__(self, project, cloud, stack=None, **description):
        self.cloud, self.stack = cloud, stack or cloud
        self.config = deepcopy({"cloud": cloud, "region": "frankfurt"} | description)
        self._project, self._sandbox = project, Sandbox(project)
        self._environment = self._sandbox.prepare()
        self.outputs = {}

    @property
    def groups(self):
        return self.config["instances"]

    @property
    def machines(self):
        return self.outputs["machines"]

    def pulumi(self, *arguments):
        write_stack(self._project, self.stack, **self.config)
        command = ["pulumi", *arguments, "--stack", self.stack, "--non-interactive"]
        return subprocess.run(command, env=self._environment, capture_output=True, text=True)

    def up(self, *options):
        return self._succeed("up", *options)

    def refresh(self):
        return self._succeed("refresh")

    def destroy(self):
        assert self.pulumi("state", "unprotect", "--all", "--yes").returncode == 0
        return self._succeed("destroy")

    def failure(self):
        """The errors of an `up` that must fail."""
        status, _, errors = self._run("up")
        assert status != 0, "the update went through"
        return errors

    def refusal(self):
        """The errors of an `up` that must fail and change nothing."""
        before = self.resources()
        errors = self.failure()
        assert self.resources() == before, errors
        assert "Traceback" not in errors
        return errors

    def resources(self, kind=None):
        """What is in the cloud, of a kind such as `ec2.Route`."""
        return [each for each in self._sandbox.resources() if kind in (None, each.kind)]

    def machine_steps(self, steps):
        return {step.name: step.op for step in steps if step.type == MACHINE[self.cloud]}

    def lost_volumes(self, steps):
        return steps.names("delete", "replace", type=VOLUME[self.cloud])

    def _succeed(self, *command):
        status, steps, errors = self._run(*command)
        assert status == 0, errors
        return steps

    def _run(self, *command):
        done = self.pulumi(*command, "--yes", "--skip-preview", "--json")
        steps, errors = set(), [done.stderr]
        for event in (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")):
            if event.get("diagnosticEvent", {}).get("severity") == "error":
                errors.append(event["diagnosticEvent"]["message"])
            step = event.get("resOutputsEvent", {}).get("metadata", {"type": "pulumi:"})
            if step["type"] == "pulumi:pulumi:Stack" and step.get("new"):
                self.outputs = step["new"]["outputs"]
            elif not step["type"].startswith(("pulumi:", "triptych:")) and step["op"] in _OPS:
                steps.add(Step(_OPS[step["op"]], step["type"], step["urn"].rpartition("::")[2]))
        return done.returncode, Steps(steps), "\n".join(errors)
