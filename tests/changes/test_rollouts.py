"""Rollouts under plain `pulumi up`, judged by the engine's own events."""

import pytest

from tests.changes.live import Live
from tests.changes.outage import most_down, order
from tests.support import first_on
from triptych.sandbox import Console, Sandbox

pytestmark = pytest.mark.engine
THREE = ["db-0", "db-1", "db-2"]


def cluster(project, cloud, *, balanced=True, **fields):
    live = Live(
        project,
        cloud,
        instances={"db": {"count": 3, "volumes": {"data": "20gb"}, **fields}},
        loadBalancers={"sql": {"to": "db", "allow": {"network": 5432}}} if balanced else {},
    )
    live.up()
    return live


def set_health(live, machine, is_healthy):
    Console(Sandbox(live.project), live.stack).set(machine, {"healthy": is_healthy})


@first_on("aws")
def test_machines_go_down_one_at_a_time_with_no_setting(new_project, cloud):
    live = cluster(new_project, cloud)
    for edit, op in (({"image": "debian-12"}, "replace"), ({"size": "large"}, "update")):
        live.groups["db"] |= edit
        steps = live.up()
        assert live.machine_steps(steps) == dict.fromkeys(THREE, op)
        assert (most_down(steps.events, "db"), order(steps.events, "db")) == (1, THREE)
        assert not live.lost_volumes(steps)
    assert not live.preview()
    for resource in live.state():  # A chain of dependencies would have `--target` follow it.
        peers = [name for name in THREE if name not in resource["name"]]
        if resource["name"] in THREE:
            assert not [urn for urn in resource["dependencies"] for name in peers if name in urn]


@first_on("aws")
def test_a_bad_image_stops_at_one_machine_and_is_not_passed_by(new_project, cloud):
    live = cluster(new_project, cloud)
    set_health(live, "new", False)
    live.groups["db"]["image"] = "debian-12"
    errors = live.failure()
    assert "db-0 is not healthy. It has not touched db-1, db-2" in errors
    assert "Traceback" not in errors
    assert order(live.steps.events, "db") == ["db-0"]

    assert "db-0 is not healthy" in live.refusal()

    live.groups["db"]["image"] = "debian-13"  # Another bad one must not take a second machine.
    live.failure()
    assert order(live.steps.events, "db") == ["db-0"]

    set_health(live, "new", True)
    del live.groups["db"]["image"]
    assert live.machine_steps(live.up()) == {"db-0": "replace"}


@pytest.mark.thorough
def test_the_next_update_goes_on_once_the_machine_is_healthy(new_project):
    live = cluster(new_project, "gcp")
    set_health(live, "new", False)
    live.groups["db"]["rebuild"] = 1
    live.failure()
    for machine in ("new", "db-0"):
        set_health(live, machine, True)
    steps = live.up()
    assert (most_down(steps.events, "db"), order(steps.events, "db")) == (1, ["db-1", "db-2"])


@pytest.mark.thorough
def test_a_machine_that_is_down_already_goes_first_and_need_not_recover(new_project):
    live = cluster(new_project, "azure")
    set_health(live, "db-1", False)
    live.groups["db"]["size"] = "large"
    assert order(live.up().events, "db") == ["db-1", "db-0", "db-2"]


def test_the_batch_is_the_most_that_are_down(new_project):
    live = cluster(new_project, "gcp", balanced=False, count=8, rollout={"batch": "25%"})
    live.groups["db"]["rebuild"] = 1
    assert most_down(live.up().events, "db") <= 2
    assert live.notes[1:] == [f"db: pausing 2m after db-{first}, db-{first + 1}" for first in (0, 2, 4)]


@pytest.mark.thorough
def test_on_aws_a_volume_comes_off_one_machine_at_a_time_and_each_runs_afterwards(new_project):
    volumes = {"data": "20gb", "logs": "20gb", "old": "20gb"}
    live = cluster(new_project, "aws", volumes=volumes, protect=False)
    set_health(live, "db-0", False)
    live.groups["db"]["volumes"] = {"data": "20gb"}
    steps = live.up()
    assert (most_down(steps.events, "db"), order(steps.events, "db")) == (1, THREE)
    assert live.machine_steps(steps) == {}
    assert [each.computed["instanceState"] for each in live.resources("ec2.Instance")] == ["running"] * 3
    assert (len(live.resources("ebs.Volume")), len(live.resources("ec2.VolumeAttachment"))) == (3, 3)
    assert not live.preview()


@pytest.mark.thorough
def test_on_aws_a_removal_that_was_not_targeted_is_mended_by_its_remedy(new_project):
    live = cluster(new_project, "aws", protect=False)
    volumes = live.groups["db"].pop("volumes")
    # This is what an engine does with an aliased resource that it does not target. The sandbox's fails instead.
    state = live.pulumi("stack", "export").stdout.replace(
        "aws:ec2/volumeAttachment:VolumeAttachment", "aws:ec2transitgateway/instanceState:InstanceState"
    )
    (new_project / "state.json").write_text(state)
    assert live.pulumi("stack", "import", "--file", "state.json").returncode == 0
    assert "Put it back for one update" in live.refusal()
    live.groups["db"]["volumes"] = volumes
    assert not live.up()
    for edit in ({"volumes": {}}, {"volumes": volumes}, {"volumes": {}}, {"rebuild": 1}):
        live.groups["db"] |= edit
        steps = live.up()
        assert edit.get("volumes") or most_down(steps.events, "db") == 1
        assert not live.preview()
    assert not live.resources("ebs.Volume")


@pytest.mark.thorough
def test_on_gcp_the_identity_that_roles_made_is_not_taken_for_an_edit(new_project):
    live = cluster(new_project, "gcp", balanced=False, roles=["roles/compute.viewer"])
    assert not live.up()
    assert live.notes == []
