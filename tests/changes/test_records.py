"""The guards hold when a record is gone or damaged, and losing data takes two updates by every path."""

import json

import pytest

from tests.changes.live import Live
from tests.support import first_on

pytestmark = pytest.mark.engine

NEW_KEY = {"kms_key_id": "arn:aws:kms:eu-central-1:123456789012:key/1"}
PROGRAM = """
import pulumi
from triptych import Instance, Network

config = pulumi.Config()


def add_input(made):
    if made.type_.startswith("triptych:"):
        opts = pulumi.ResourceOptions() if config.get("transform") == "rudely" else made.opts
        return pulumi.ResourceTransformationResult({**made.props, "team": config.get("transform")}, opts)


if config.get("transform"):
    pulumi.runtime.register_stack_transformation(add_input)
network = Network(config.get("name") or "app", cidr=config.get("cidr"))
Instance("db", network=network, volumes={"data": config.get("data") or "100gb"}, protect=config.get_bool("guard"))
"""


def destroy_but_for_volumes(live):
    assert live.pulumi("destroy", "--yes", "--skip-preview", "--exclude-protected").returncode == 0


def edit_records(live, kind, edit):
    state = json.loads(live.pulumi("stack", "export").stdout)
    for resource in state["deployment"]["resources"]:
        if resource["type"] == f"triptych:index:{kind}":
            edit(resource["outputs"])
    (file := live.project / "state.json").write_text(json.dumps(state))
    assert live.pulumi("stack", "import", "--file", str(file)).returncode == 0


def python_stack(project):
    (project / "stacks/__main__.py").write_text(PROGRAM)
    live = Live(project, "gcp")
    live.up()
    return live


@first_on("gcp")
def test_a_volume_that_destroy_kept_is_guarded_like_a_live_one(new_project, cloud):
    live = Live(new_project, cloud, instances={"db": {"volumes": {"data": "100gb"}}})
    live.up()
    volumes = live.machines["db-0"]["volumes"]
    destroy_but_for_volumes(live)
    live.groups["db"] = {"volumes": {"data": "50gb"}, "protect": False}
    assert "cannot shrink from 100gb to 50gb" in live.refusal()
    live.groups["db"]["volumes"]["data"], live.config["region"] = "100gb", "tokyo"
    assert "Put it back" in live.refusal()
    live.config["region"] = "frankfurt"
    assert live.machine_steps(live.up()) == {"db-0": "create"}
    assert live.machines["db-0"]["volumes"] == volumes


@pytest.mark.thorough
def test_the_update_that_unprotects_a_volume_cannot_replace_it(new_project):
    live = Live(new_project, "aws", instances={"db": {"volumes": {"data": "100gb"}}})
    live.up()
    edit_records(
        live, "Instance", lambda outputs: outputs["deployed"].pop("volumeNative")
    )  # as 0.2.0 left it
    live.groups["db"] |= {"protect": False, "native": {"aws": {"volume": NEW_KEY}}}
    assert "may not be replaced" in live.refusal()
    native = live.groups["db"].pop("native")
    live.up()
    live.groups["db"]["native"] = native
    assert live.lost_volumes(live.up()) == {"db-0-data"}


@pytest.mark.thorough
def test_a_python_network_keeps_its_guards_through_a_transformation_and_a_new_name(new_project):
    live = python_stack(new_project)
    live.config |= {"transform": "politely", "cidr": "10.8.0.0/16"}
    assert "would delete everything" in live.refusal()
    live.config = {"cloud": "gcp", "region": "frankfurt", "name": "core", "guard": False}
    errors = live.failure()
    assert "'db' is deployed in the network" in errors
    assert "Traceback" not in errors
    assert not [step for step in live.steps if "db" in step.name or step.op != "create"]


@pytest.mark.thorough
def test_a_python_program_with_no_exports_fails_closed(new_project):
    live = python_stack(new_project)
    destroy_but_for_volumes(live)
    live.config |= {"data": "50gb", "guard": False}
    assert "cannot shrink from 100gb to 50gb" in live.failure()
    assert not live.lost_volumes(live.steps)
    del live.config["data"]
    live.up()
    edit_records(live, "Network", dict.clear)
    assert "the network 'app' has no record" in live.refusal()


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("kind", "damage", "says"),
    [
        ("Network", dict.clear, "'db' has machines, but the network 'main' has no record"),
        ("Instance", lambda outputs: outputs["deployed"].pop("zones"), "'db' is damaged, at `zones`"),
    ],
)
def test_a_lost_or_damaged_record_is_an_error_with_a_way_on(new_project, kind, damage, says):
    live = Live(new_project, "gcp", instances={"db": {}})
    live.up()
    edit_records(live, kind, damage)
    assert says in live.refusal()
    live.environment["TRIPTYCH_REWRITE_RECORDS"] = "1"
    assert not live.up()
    del live.environment["TRIPTYCH_REWRITE_RECORDS"]
    live.config["region"] = "tokyo"
    assert "would delete everything" in live.refusal()
