"""Edits an exported group, and follows what its plans say, as an operator would."""

import json
import re
import shlex
import time

from tests.rig.tofu import Tofu
from tests.terraform.blueprints import triptych, write_stack

_STAND_IN = """
resource "terraform_data" "web" {{
  for_each = local.web_machines

  input = {{ name = local.name_prefix, type = {type}, tags = {{ triptych-build = {build} }} }}

  provisioner "local-exec" {{
    command = "test ! -e broken"
  }}

  lifecycle {{
    ignore_changes       = [{ignored}]
    replace_triggered_by = {triggers}
  }}
}}
"""


def next_flags(printed, module="module.shop"):
    """The options that a plan says to apply with next, as a shell would read them."""
    lines = re.findall(r"^ +(-(?:replace|target)=.*)$", printed, re.MULTILINE)
    return [flag for line in dict.fromkeys(lines) for flag in shlex.split(line.replace("$MODULE", module))]


def touched(printed, kind, block=r"\w+"):
    """{machine: fate} of the deployed machines that an apply changed, from the plan that it printed."""
    found = re.findall(
        rf'# (?:module\.\w+\.)?{kind}\.{block}\["(.+?)"\] (will be updated|.* be replaced)', printed
    )
    return {name: "restart" if "updated" in verb else "replace" for name, verb in found}


class StandIn:
    """An export for AWS with a `terraform_data` for each machine, and no provider, so that a run is short."""

    def __init__(self, folder, *, child=False, secrets=None, **group):
        self.project, self.exported, self.root = folder / "project", folder / "exported", folder / "root"
        self.module = self.root / "shop" if child else self.root
        self.module.mkdir(parents=True)
        self.group, self._secrets = group, secrets or {}
        self.export()
        if child:
            (self.root / "main.tf").write_text('module "shop" {\n  source = "./shop"\n}\n')
        self.tofu = Tofu(self.root).init()
        self._second = 0

    def export(self, *options, status=0, **edit):
        group = {name: value for name, value in (self.group | edit).items() if value is not None}
        file = write_stack(
            self.project,
            "aws",
            blueprint={"region": "frankfurt", "secrets": self._secrets, "instances": {"web": group}},
        )
        printed = triptych("export", file, "-o", self.exported, *options, status=status)
        if status == 0:
            self.group = group
            self._copy()
        return printed

    def _copy(self):
        (self.module / "upgrade.tf").unlink(missing_ok=True)
        moves = [file.name for file in self.exported.glob("upgrade.tf")]
        for name in ("variables.tf", "locals.tf", "tables.tf", "rollout.tf", *moves):
            text = (self.exported / name).read_text()
            text = re.sub(r'(?ms)^resource "aws_.*?^}', "", text)
            text = re.sub(r"(?s)depends_on += \[.*?\]", "", text)
            text = re.sub(r"moved \{\s+from = aws_(?!instance\.)[^}]*\}", "", text)
            text = re.sub(r"aws_instance\.web\[name\]\.tags", "terraform_data.web[name].input.tags", text)
            (self.module / name).write_text(text.replace("aws_instance.", "terraform_data."))
        body = (self.exported / "machines.tf").read_text().partition('resource "aws_instance" "web"')[2]
        machines = _STAND_IN.format(
            type=re.search(r"instance_type += (.*)", body)[1],
            build=re.search(r"triptych-build += (.*)", body)[1],
            ignored="input.tags" if 'tags["triptych-build"]' in body else "",
            triggers=re.search(r"(?ms)replace_triggered_by += (\[.*?\])$", body)[1],
        )
        (self.module / "machines.tf").write_text(machines)

    def forget_the_rollouts(self):
        """Leaves the manifest and the state as 0.2.0 had them, with no rollouts and a block for each machine."""
        file = self.exported / ".triptych.json"
        manifest = json.loads(file.read_text())
        del manifest["rollouts"]
        file.write_text(json.dumps(manifest | {"format": 1}))
        file = self.root / "terraform.tfstate"
        state = json.loads(file.read_text())
        blocks = {each["name"]: each for each in state["resources"]}
        state["resources"] = [blocks["web_build"]] + [
            blocks["web"] | {"name": each.pop("index_key").replace("-", "_"), "instances": [each]}
            for each in blocks["web"]["instances"]
        ]
        for each in state["resources"]:
            each["instances"][0].pop("dependencies", None)
            each["instances"][0]["attributes"]["triggers_replace"] = None
        file.write_text(json.dumps(state))

    def apply(self, *options, variables=None):
        """Returns the machines that went down. The module tells plans apart by their second, so it waits for one."""
        time.sleep(max(0, self._second + 1 - time.time()))
        try:
            self.printed = self.tofu.apply(*options, variables=variables)
        finally:
            self._second = int(time.time())
        self.next = next_flags(self.printed)
        return touched(self.printed, "terraform_data", "web")

    def finish(self, variables=None):
        """Applies as the last plan said to, until none says more, and lists the machines down at each step."""
        steps = []
        while self.next and len(steps) < 10:
            steps.append(sorted(self.apply(*self.next, variables=variables)))
        return steps

    def is_settled(self, variables=None):
        printed = self.tofu.run("plan", variables=variables)
        return "No changes." in printed and "Warning" not in printed
