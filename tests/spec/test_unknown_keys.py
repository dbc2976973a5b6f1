"""A key that a description cannot have gets a way on, and a secret in plain text gets a warning."""

import json
from pathlib import Path

import pytest

import triptych
from tests.support import ROOT, check, refusal, write_stack
from triptych.spec import unknown_keys
from triptych.spec.models import Spec
from triptych.spec.shapes import Shape
from triptych.testing import run

SITE = {"to": "web", "allow": {"network": 80}}


def refused(place, key):
    sections = {
        "top": {key: 1},
        "network": {"network": {key: 1}},
        "group": {"instances": {"web": {key: 1}}},
        "balancer": {"loadBalancers": {"site": SITE | {key: 1}}},
    }
    return refusal("aws", **{"instances": {"web": {}}} | sections[place])


@pytest.mark.parametrize(
    ("place", "key", "way_on"),
    [
        ("balancer", "tls", "Pass port 443 through"),
        ("group", "certificate", "Pass port 443 through"),
        ("balancer", "paths", "nginx"),
        ("group", "egress", "`access: isolated`"),
        ("network", "deny", "Narrow the sources"),
        ("top", "databases", "`triptych.program()`"),
        ("group", "instance_type", "Use `size`. A named size"),
        ("group", "securityGroups", "Use `allow`."),
        ("network", "peering", "Use `peers`."),
        ("balancer", "healthCheck", "Use `health`."),
        ("top", "vpc", "Use `network`."),
        ("top", "sshKeys", "it belongs in a group"),
        ("group", "snapshots", "it belongs in a volume"),
        ("group", "hibernation", "under `native`"),
        ("top", "monitoring", "`triptych.program()`"),
    ],
)
def test_an_unknown_key_gets_a_way_on_and_no_long_list(place, key, way_on):
    remedy = refused(place, key)["remedy"]
    assert way_on in remedy
    assert "Use one of" not in remedy


def test_every_key_that_is_advised_exists():
    for place, shape in unknown_keys._shapes(Shape(Spec)).items():
        assert set(unknown_keys._OTHER_NAMES.get(place, {}).values()) <= set(shape.fields)


def test_a_key_under_another_name_is_not_also_reported_as_missing():
    site = {"target": "web", "allow": {"network": 80}}
    assert "Use `to`." in refusal("aws", instances={"web": {}}, loadBalancers={"site": site})["remedy"]


def test_check_notes_a_secret_in_plain_text(here):
    [note] = check(ROOT / "examples/cluster.yaml", None, "--cloud", "gcp")["notes"]
    assert "'joinToken' is not encrypted in cluster.yaml" in note
    Path("a.json").write_text(
        json.dumps(
            {"include": str(ROOT / "examples/cluster.yaml"), "secrets": {"joinToken": {"secure": "v1:a"}}}
        )
    )
    assert check("a.json", None, "--cloud", "gcp")["notes"] == []


def test_a_deployment_warns_of_a_secret_in_plain_text_and_not_of_one_that_was_decrypted(
    new_project, caplog, monkeypatch
):
    config = {"cloud": "gcp", "region": "tokyo"}
    write_stack(new_project, "dev", **config, secrets={"typed": "hunter2", "sealed": {"secure": "v1:a"}})
    monkeypatch.chdir("stacks")
    secrets = {"secrets": {"typed": "hunter2", "sealed": "swordfish"}}
    run(triptych.program, config=config, secrets=secrets, project=new_project.name, stack="dev")
    [warning] = caplog.messages
    assert "'typed' is not encrypted in Pulumi.dev.yaml" in warning
    assert "hunter2" not in warning
