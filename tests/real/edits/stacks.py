"""One description, deployed with each tool, and what was seen of each update."""

import json
import re
import shutil
from dataclasses import dataclass, field
from functools import partial

import pytest
import yaml

from tests.changes.disks import ServedDisks, snapshot_id
from tests.changes.live import Live
from tests.real.edits.scenarios import chosen, groups
from tests.real.edits.table import START, TEMPLATE
from tests.real.edits.views import view_of
from tests.rig.bridge.live import Bridged
from tests.rig.documents import merge_patch
from tests.rig.tofu import TofuError
from tests.support import cli, write_stack
from tests.terraform.addresses import address, name_of
from tests.terraform.rolling import next_flags
from triptych.sandbox import Console, Sandbox


@dataclass
class Outcome:
    errors: str = ""
    steps: set = field(default_factory=set)  # (op, type, name), in the tool's own words
    left_to_do: set = field(default_factory=set)  # OpenTofu's next plan
    before: dict = field(default_factory=dict)
    after: dict = field(default_factory=dict)
    requests: dict = field(default_factory=dict)  # of this update, by machine


class _Stack:
    """Each kind adds `outputs` and `_deploy(expects_refusal)`, which returns an Outcome."""

    def __init__(self, folder, target, server):
        self.project, self.target, self.name = folder / "shop", target, "dev"
        self._server, self._view = server, server and view_of(server)
        self._description, self._errors = {"cloud": target.cloud} | START, ""
        assert cli("init", self.project).exit_code == 0
        shutil.rmtree(self.project / "policies")  # They allow no native image.
        (self.project / "stacks/peers.sh").write_text(TEMPLATE)

    def update(self, scenarios):
        for scenario in scenarios:
            if scenario.first:
                scenario.first(self)
        edited, expects_refusal = self._description, any(each.refused for each in scenarios)
        for scenario in scenarios:
            edited = merge_patch(edited, self._with_outputs(scenario.edit))
        self._write(edited)
        if not expects_refusal:
            self._description = edited
        outcome = self._watch(expects_refusal) if self._view else self._deploy(expects_refusal)
        self._errors = outcome.errors
        return outcome

    def reverse_everything(self):
        self._description = _backwards(self._description)

    def publish_newer_images(self):
        self._server.publish_newer_images()

    def name_a_snapshot(self):
        """Puts a snapshot that exists under `from`, for db-0's volume."""
        snapshot = (
            ServedDisks(self._server).add_snapshot(10) if self._server else snapshot_id(self.target.cloud)
        )
        edit = groups(db={"volumes": {"data": {"from": {"db-0": snapshot}}}})
        self._description = merge_patch(self._description, edit)

    def paste(self, key):
        """Adds the line that the last error gave."""
        self._description |= {key: re.search(rf"`{key}: (\S+)`", self._errors)[1]}

    def _watch(self, expects_refusal):
        before, earlier = self._view.facts(), self._view.history()
        outcome = self._deploy(expects_refusal)
        outcome.before, outcome.after = before, self._view.facts()
        news = ((name, each[len(earlier.get(name, ())) :]) for name, each in self._view.history().items())
        outcome.requests = {name: each for name, each in news if each}
        return outcome

    def _with_outputs(self, edit):
        if isinstance(edit, dict):
            return {key: self._with_outputs(each) for key, each in edit.items()}
        return edit(self.outputs) if callable(edit) else edit

    def _write(self, description):
        cloud = chosen(description["cloud"], self.target)
        blueprint = chosen(description, self.target._replace(cloud=cloud))
        del blueprint["cloud"]
        self._config = {"cloud": cloud, "region": blueprint.pop("region"), "include": "shop.yaml"}
        (self.project / "stacks/shop.yaml").write_text(yaml.safe_dump(blueprint, sort_keys=False))


class Exported(_Stack):
    """Under OpenTofu, with the real provider."""

    def __init__(self, folder, target, server):
        super().__init__(folder, target, server)
        self._tofu = server.tofu(folder / "module")

    @property
    def outputs(self):
        return self._tofu.output()

    def rename(self, name):
        self.name = name

    def lose_volume(self, name):
        """Also accepts an empty one, as the manual says to once the plan has refused."""
        self._view.lose_volume(name)
        guard = address("terraform_data", f"{name}-must-exist")
        with pytest.raises(TofuError, match=re.escape(guard)):
            self._tofu.run("plan", "-parallelism=64", variables=self._variables)
        self._tofu.run("state", "rm", guard)

    @property
    def _variables(self):
        return {f"secret_{name}": value for name, value in self._description["secrets"].items()}

    def _deploy(self, expects_refusal):
        write_stack(self.project, self.name, **self._config)
        exported = cli("export", self.project / f"stacks/Pulumi.{self.name}.yaml", "-o", self._tofu.folder)
        if exported.exit_code or expects_refusal:
            return Outcome(errors=exported.stderr if exported.exit_code else "")
        if not (self._tofu.folder / ".terraform").exists():
            self._tofu.init()
        try:
            printed = self._apply()
        except TofuError as error:
            return Outcome(errors="\n".join(re.findall(r'.*"@level":"error".*', str(error))) or str(error))
        planned = self._tofu.run("plan", "-json", "-parallelism=64", variables=self._variables)
        steps = {step for step in _changes(printed) if step[1] != "terraform_data"}
        return Outcome(steps=steps, left_to_do=set(_changes(planned)))

    def _apply(self):
        """Makes a restored disk first, if the plan says to."""
        apply = partial(self._tofu.apply, "-json", variables=self._variables)
        try:
            return apply()
        except TofuError as error:
            messages = (json.loads(line) for line in str(error).splitlines() if line.startswith("{"))
            details = [each["diagnostic"]["detail"] for each in messages if each["type"] == "diagnostic"]
            if not (first := next_flags("\n".join(each for each in details if "restored disk" in each))):
                raise
        return apply(*first) + apply()


class _OnTheEngine(_Stack):
    @property
    def outputs(self):
        return self._live.outputs

    def rename(self, name):
        renamed = self._live.pulumi("stack", "rename", name)
        assert renamed.returncode == 0, renamed.stderr
        self._live.stack = self.name = name

    def _deploy(self, expects_refusal):
        self._live.config = self._config
        try:
            return Outcome(steps=set(self._live.up()))
        except AssertionError as error:
            return Outcome(errors=str(error), steps=set(self._live.steps))


class OnTheBridge(_OnTheEngine):
    """Under Pulumi, with the real provider. It skips the preview, so a refusal must come from the update."""

    def __init__(self, folder, target, server):
        super().__init__(folder, target, server)
        self._live = Bridged(self.project, server, self.name)

    def rename(self, name):
        super().rename(name)
        self._live.file = self._live.file.with_name(f"Pulumi.{name}.yaml")

    def lose_volume(self, name):
        self._view.lose_volume(name)
        self._live.refresh()


class InTheSandbox(_OnTheEngine):
    """Under Pulumi, with the stand-in and no server. Here a refusal must come from the preview."""

    def __init__(self, folder, target, server):
        super().__init__(folder, target, server)
        self._live = Live(self.project, target.cloud, self.name)

    def publish_newer_images(self):
        """The stand-ins have one release of each image."""

    def lose_volume(self, name):
        Console(Sandbox(self.project), self.name).delete(name)
        self._live.refresh()

    def _deploy(self, expects_refusal):
        if not expects_refusal:
            return super()._deploy(expects_refusal)
        self._live.config = self._config
        done = self._live.pulumi("preview")
        return Outcome(errors=done.stdout + done.stderr if done.returncode else "")


def _backwards(value):
    if isinstance(value, dict):
        return {key: _backwards(each) for key, each in reversed(value.items())}
    return value[::-1] if isinstance(value, list) else value


def _changes(printed):
    """What OpenTofu planned to do, with names spelt as Pulumi's are."""
    messages = map(json.loads, printed.splitlines())
    for change in (each["change"] for each in messages if each["type"] == "planned_change"):
        resource = change["resource"]
        if change["action"] not in ("read", "move"):
            name = name_of(resource["resource_name"], resource["resource_key"])
            yield change["action"], resource["resource_type"], name
