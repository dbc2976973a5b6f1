"""Plays the parts of Crossplane and the operator that no binary is at hand for. It imports nothing of Triptych's.

Each function names the source that it follows: crossplane-runtime and pulumi-kubernetes-operator of August 2026,
and function-go-templating 0.12.
"""

import copy
import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from tests.rig.kubernetes import BIN

_TEXT = {"type": "string"}
_LABELS = {"type": "object", "additionalProperties": _TEXT}
_MACHINERY = {
    "compositionRef": {"type": "object", "properties": {"name": _TEXT}},
    "compositionRevisionRef": {"type": "object", "properties": {"name": _TEXT}},
    "compositionRevisionSelector": {"type": "object", "properties": {"matchLabels": _LABELS}},
    "compositionUpdatePolicy": {"type": "string", "enum": ["Automatic", "Manual"], "default": "Automatic"},
}
_RULES = "x-kubernetes-validations"
_ANNOTATION = "gotemplating.fn.crossplane.io/"


def crd_of(xrd, *, before_2_2=False):
    """`ForCompositeResource` in pkg/xcrd/crd.go, which keeps only these parts of a schema's top.

    Before Crossplane 2.2, it dropped the top's rules too.
    """
    spec, [version] = xrd["spec"], xrd["spec"]["versions"]
    given = copy.deepcopy(version["schema"]["openAPIV3Schema"])
    own = {part: given["properties"][part]["properties"] for part in ("spec", "status")}
    own["spec"]["crossplane"] = {"type": "object", "properties": _MACHINERY}
    rules = {"spec": given["properties"]["spec"].get(_RULES, []), "status": []}
    schema = {
        "type": "object",
        "required": ["spec"],
        _RULES: [] if before_2_2 else given[_RULES],
        "properties": {
            "metadata": {"type": "object", "properties": {"name": _TEXT | {"maxLength": 63}}},
            **{part: {"type": "object", "properties": own[part], _RULES: rules[part]} for part in own},
        },
    }
    served = {
        "name": version["name"],
        "served": version["served"],
        "storage": version["referenceable"],
        "additionalPrinterColumns": version["additionalPrinterColumns"],
        "schema": {"openAPIV3Schema": schema},
        "subresources": {"status": {}},
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": xrd["metadata"],
        "spec": {
            "group": spec["group"],
            "names": spec["names"],
            "scope": spec["scope"],
            "versions": [served],
        },
    }


def compose(composition, resource, stack=None):
    """Returns the Stack, whether it is ready, and the resource's status, as `RunFunction` in fn.go would.

    Helm runs the template. Like the function, it is Go's text/template with Sprig.
    """
    [step] = composition["spec"]["pipeline"]
    observed = {"composite": {"resource": resource}}
    if stack:
        observed["resources"] = {"stack": {"resource": stack}}
    with TemporaryDirectory() as folder:
        chart = Path(folder)
        (chart / "templates").mkdir()
        (chart / "Chart.yaml").write_text("{apiVersion: v2, name: function, version: 1.0.0}")
        (chart / "templates/_input.tpl").write_text(step["input"]["inline"]["template"])
        call = '{{ include "function/templates/_input.tpl" (.Files.Get "request.json" | fromJson) }}'
        (chart / "templates/output.yaml").write_text(call)
        (chart / "request.json").write_text(json.dumps({"observed": observed}))
        done = subprocess.run([BIN / "helm", "template", chart], capture_output=True, env={"HOME": folder})
    assert done.returncode == 0, done.stderr.decode()
    made = {each["kind"]: each for each in yaml.safe_load_all(done.stdout) if each}
    desired, composite = made.pop("Stack"), made.pop(resource["kind"])
    annotations = desired["metadata"].pop("annotations")
    assert not made and composite["apiVersion"] == resource["apiVersion"]
    assert annotations[f"{_ANNOTATION}composition-resource-name"] == "stack"
    desired["metadata"]["namespace"] = resource["metadata"]["namespace"]
    return desired, {"True": True, "False": False}[annotations[f"{_ANNOTATION}ready"]], composite["status"]


def after_update(stack, *, outputs=None, failure=None, generation=1):
    """The Stack after `markStackSucceeded` or `markStackFailed` in stack_controller.go."""
    last = {"generation": generation, "type": "up", "state": "failed" if failure else "succeeded"}
    status = {"lastUpdate": last | ({"message": failure} if failure else {}), "outputs": outputs or {}}
    return stack | {"metadata": stack["metadata"] | {"generation": generation}, "status": status}


def with_condition(stack, kind, reason, message):
    condition = {"type": kind, "status": "True", "reason": reason, "message": message}
    condition["lastTransitionTime"] = "2026-01-01T00:00:00Z"
    return stack | {"status": stack.get("status", {}) | {"conditions": [condition]}}


def workspace_commands(stack):
    """What the agent runs in a new workspace, for config that is all text: `SetAllConfig` in server.go."""
    name, pairs = stack["spec"]["stack"], []
    for key, value in stack["spec"]["config"].items():
        namespace, _, short = key.partition(":")
        pairs += ["--plaintext", f'{namespace}:["{short}"]={value}']
    return [["stack", "select", "--create", name], ["config", "set-all", "--stack", name, "--path", *pairs]]
