"""Deploys a stack file with each tool, and keeps what was seen."""

import json
import subprocess
from copy import deepcopy
from types import SimpleNamespace

from tests.terraform.blueprints import contents, triptych
from triptych.automation import Stack
from triptych.sandbox import Sandbox


def deploy(file):
    """With the Pulumi engine. `resources` is the engine's own record, with secrets shown."""
    project = file.parent
    outputs = Stack("dev", project, sandbox=True, policies=False).up().outputs
    command = ["pulumi", "stack", "export", "--show-secrets", "--stack", "dev"]
    state = subprocess.check_output(command, cwd=project, env=Sandbox(project).prepare())
    entries = json.loads(state)["deployment"]["resources"]
    rows = json.loads(triptych("compare", file, "--cloud", outputs["cloud"], "--json"))["resources"]
    listed = {(row["type"], row["name"]): row["terraform"] for row in rows}
    named = (entry | {"name": entry["urn"].rpartition("::")[2]} for entry in entries)
    resources = [
        entry | {"listed_as": listed.get((entry["type"], entry["name"]))}
        for entry in named
        if not entry["type"].startswith("pulumi:")
    ]
    return SimpleNamespace(
        project=project,
        file=file,
        outputs=outputs,
        components=[each for each in resources if not each["custom"]],
        resources=[each for each in resources if each["custom"]],
    )


def _instances(state):
    for block in state["resources"]:
        name = f"{'data.' * (block['mode'] == 'data')}{block['type']}.{block['name']}"
        for each in block["instances"]:
            yield name + (f"[{json.dumps(each['index_key'])}]" if "index_key" in each else ""), each


def export_and_apply(file, folder, server, variables=None):
    triptych("export", file, "-o", folder)
    files = contents(folder)
    tofu = server.tofu(folder).init()
    first_plan = tofu.plan(variables=variables)
    tofu.apply(variables=variables)
    state = json.loads((folder / "terraform.tfstate").read_text())
    return SimpleNamespace(
        tofu=tofu,
        files=files,
        balanced=server.balanced_machines(),
        first_plan=first_plan,
        second_plan=tofu.plan(variables=variables),
        state=state,
        instances=dict(_instances(state)),
        outputs={name: output["value"] for name, output in state["outputs"].items()},
        requests=deepcopy(server.requests),
        objects=deepcopy(server.resources),
    )
