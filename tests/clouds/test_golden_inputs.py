"""Everything that each example sends to the engine, so that no change to it goes unseen."""

import os
from dataclasses import asdict

import pytest
import yaml

from tests.support import EXAMPLES, ROOT, deploy, on_each_cloud


def as_sent(resource):
    """Its inputs and options. A component's outputs are kept too, because they hold its record."""
    fields = asdict(resource)
    left_out = {"urn", "type", "name", "id", "parent"}
    if not resource.type.startswith("triptych:"):
        left_out.add("outputs")
    elif "firstSecrets" in fields["outputs"]:  # Its salt is random.
        fields["outputs"] = fields["outputs"] | {"firstSecrets": sorted(fields["outputs"]["firstSecrets"])}
    fields["dependencies"] = [short(urn) for urn in resource.dependencies]
    fields["provider"] = resource.provider and short(resource.provider)
    return {name: value for name, value in fields.items() if value and name not in left_out}


def short(urn):
    """Its class and name. Its parents are in its own heading."""
    kind, name = urn.split("::", 3)[2:]
    return f"{kind.rpartition(':')[2]} {name}"


@on_each_cloud
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda file: file.stem)
@pytest.mark.slow
def test_golden_inputs(cloud, example):
    result = deploy(cloud, region=None, include=str(example))
    sent = {resource.urn.split("::", 2)[2]: as_sent(resource) for resource in result.resources}
    text = yaml.dump(sent, Dumper=yaml.CSafeDumper, default_flow_style=None, width=200)
    golden = ROOT / "tests/golden" / f"{example.stem}.{cloud}.yaml"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(text)
    assert text == golden.read_text(), (
        "Users' resources would change. If that is meant, and replaces none: UPDATE_GOLDEN=1"
    )
