"""Validates what `triptych operator` prints against the operator's own schema, unknown fields included.

    python benchmarks/operator_schema.py PATH/pulumi.com_stacks.yaml

The file is `deploy/crds/pulumi.com_stacks.yaml` in github.com/pulumi/pulumi-kubernetes-operator.

All 432 generated Stacks passed that of 2026-08-21.
"""

import contextlib
import copy
import itertools
import re
import sys
import tempfile
from pathlib import Path

import jsonschema
import yaml
from typer.testing import CliRunner

from triptych.cli import app

SOURCES = [
    "--repo https://example.com/acme/infra.git --branch main",
    "--repo https://example.com/acme/infra.git --branch 1.10 --git-secret git --repo-dir a/b",
    f"--repo git@example.com:acme/infra.git --commit {'1' * 40}",
]
BACKENDS = ["", "--backend s3://state", "--backend gs://state", "--backend azblob://state"]
LOGINS = ["", "--workload-identity --service-account deployer", "--cloud-secret a --cloud-secret b"]
OTHERS = ["", "--namespace infra --image example.com/pulumi:3 --resync-seconds 60 --create-stack"]


def closed(schema):
    """Kubernetes drops the fields that it does not know, so a misspelt one would pass in silence."""
    schema = dict(schema)
    if "properties" in schema:
        schema["properties"] = {name: closed(inner) for name, inner in schema["properties"].items()}
        schema.setdefault("additionalProperties", schema.get("x-kubernetes-preserve-unknown-fields", False))
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            schema[key] = closed(schema[key])
    return schema


def validator(definition):
    [schema] = [v["schema"]["openAPIV3Schema"] for v in definition["spec"]["versions"] if v["name"] == "v1"]
    # The one rule that is written in CEL. Should it change, this fails rather than pass it over.
    [rule] = schema["x-kubernetes-validations"]
    longest = int(re.fullmatch(r"size\(self\.metadata\.name\) <= (\d+)", rule["rule"])[1])
    schema["properties"]["metadata"]["properties"] = {"name": {"maxLength": longest}, "namespace": {}}
    schema["properties"]["apiVersion"]["enum"] = [f"{definition['spec']['group']}/v1"]
    return jsonschema.Draft4Validator(closed(schema))


def triptych(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    if result.exit_code:
        sys.exit(result.output)
    return result.stdout


def stacks():
    for project in ("shop", "9 Lives_of.a-project-with-a-name-that-goes-on-and-on"):
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            triptych("init", project)
            with contextlib.chdir(project):
                for options in itertools.product(SOURCES, BACKENDS, LOGINS, OTHERS):
                    printed = triptych("operator", "aws", "gcp", "acme/azure", *" ".join(options).split())
                    yield from (each for each in yaml.safe_load_all(printed) if each["kind"] == "Stack")


def damaged(stack):
    """Mistakes that the schema must catch, or its passing means nothing."""
    for damage in (
        lambda s: s["spec"].update(refesh=True),
        lambda s: s["spec"].update(resyncFrequencySeconds="60"),
        lambda s: s["spec"]["workspaceTemplate"]["spec"].update(envFrom=[{"secretref": {}}]),
        lambda s: s["spec"]["envRefs"].update(A={"type": "Secret", "secret": {"name": "no-key"}}),
        lambda s: s["metadata"].update(name="a" * 43),
    ):
        damage(broken := copy.deepcopy(stack))
        yield broken


def main(path):
    schema, manifests = validator(yaml.safe_load(Path(path).read_text())), list(stacks())
    errors = {
        f"{error.json_path}: {error.message}" for each in manifests for error in schema.iter_errors(each)
    }
    caught = [not schema.is_valid(each) for each in damaged(manifests[0])]
    print(*sorted(errors), f"{len(manifests)} Stacks, {len(errors)} errors", sep="\n")
    print(f"{sum(caught)} of {len(caught)} planted mistakes caught")
    return 1 if errors or not all(caught) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
