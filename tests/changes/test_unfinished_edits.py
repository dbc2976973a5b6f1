"""What follows an update that failed half way through an edit."""

import json

import pytest

from tests.changes.outage import most_down, order
from tests.changes.ssh_keys import ANN, BOB
from tests.changes.test_rollouts import THREE, cluster, set_health
from tests.changes.test_targets import STOPS_IT, deployed, is_open, up_only
from tests.support import MACHINE
from triptych.sandbox import Console, Sandbox

pytestmark = pytest.mark.engine
ATTACHMENT = "aws:ec2/volumeAttachment:VolumeAttachment"
PUBLIC_PROGRAM = """\
import pulumi
from triptych import Instance, Network

native = pulumi.Config().require_object("instances")["db"].get("native", {})
network = Network("net", cloud="aws", region="frankfurt")
rollout = {"health": lambda machine: machine.public_ip.count(".") == 3}
Instance("db", network=network, count=3, public=True, native=native, rollout=rollout)
"""


def console(live):
    return Console(Sandbox(live.project), live.stack)


def pauses(live):
    return [note.removeprefix("db: pausing 2m after ") for note in live.notes if "pausing" in note]


@pytest.mark.thorough
def test_a_native_edit_passes_no_sick_machine_by_and_is_taken_back_a_batch_at_a_time(new_project):
    live = cluster(new_project, "gcp")
    live.groups["db"]["native"] = {"gcp": STOPS_IT["gcp"]}
    console(live).fail_update("db-2")
    live.failure()
    set_health(live, "db-1", False)
    assert "db-1 is not healthy" in live.refusal()

    set_health(live, "db-1", True)
    del live.groups["db"]["native"]
    steps = live.up()
    assert (most_down(steps.events, "db"), pauses(live)[:1]) == (1, ["db-0"])
    assert "restart" not in live.pulumi("preview", "--expect-no-changes").stdout


@pytest.mark.thorough
def test_a_port_that_a_failed_update_opened_closes_when_the_edit_is_taken_back(new_project):
    live = deployed(new_project, "aws", allow={"office": 443}, ignoreDrift=["allow"])
    before = live.groups["db"]
    live.groups["db"] = before | {"allow": {"office": [443, 54321]}, "count": 2}
    console(live).fail_create("db-1")
    live.failure("--continue-on-error")
    assert is_open(live, 54321)
    live.groups["db"] = before
    up_only(live, "web-0")
    assert is_open(live, 54321)
    live.up()
    assert not is_open(live, 54321)

    console(live).set("db-0", {"allow.203.0.113.0/24": "54321"})
    live.up("--refresh")
    assert is_open(live, 54321)


@pytest.mark.thorough
def test_first_keys_that_no_record_has_outlast_a_failed_change_of_keys(new_project):
    live = cluster(new_project, "gcp", balanced=False, count=1, sshKeys=[ANN])
    state = json.loads(live.pulumi("stack", "export").stdout)
    for resource in state["deployment"]["resources"]:
        for key in ("firstKeys", "sshKeys"):  # Version 0.2.0 recorded neither.
            resource.get("outputs", {}).get("deployed", {}).pop(key, None)
    (new_project / "state.json").write_text(json.dumps(state))
    assert live.pulumi("stack", "import", "--file", "state.json").returncode == 0

    live.groups["db"] |= {"sshKeys": [BOB], "count": 2}
    console(live).fail_create("db-1")
    live.failure("--continue-on-error")
    assert live.machine_steps(live.steps) == {"db-0": "update"}
    assert live.machine_steps(live.up()) == {"db-1": "create"}
    assert not live.preview()


@pytest.mark.thorough
def test_with_no_health_the_machine_that_was_cut_short_is_taken_back_first(new_project):
    live = cluster(new_project, "aws", balanced=False)
    live.groups["db"]["rebuild"] = 1
    console(live).fail_create("db-1-data", ATTACHMENT)
    live.failure()
    del live.groups["db"]["rebuild"]
    assert order(live.up().events, "db") == ["db-1", "db-0"]


@pytest.mark.thorough
def test_a_machine_that_is_sick_once_it_is_taken_back_is_not_passed_by(new_project):
    live = cluster(new_project, "gcp")
    live.groups["db"]["rebuild"] = 1
    console(live).fail_create("db-1", "gcp:compute/instanceGroupMembership:InstanceGroupMembership")
    live.failure()
    del live.groups["db"]["rebuild"]
    for machine in ("new", "db-1"):
        set_health(live, machine, False)
    assert "db-1 is not healthy" in live.failure()
    assert "db-1 is not healthy" in live.refusal()


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("cloud", "argument"), [("aws", {"description": "x"}), ("azure", {"enable_accelerated_networking": True})]
)
def test_an_edit_of_interfaces_rolls(new_project, cloud, argument):
    if cloud == "aws":  # There a public address waits for its interface, and the health function gets it.
        (new_project / "stacks/__main__.py").write_text(PUBLIC_PROGRAM)
    live = cluster(new_project, cloud)
    live.groups["db"]["native"] = {cloud: {"interface": argument}}
    events = [each for each in live.up().events if each.type != MACHINE[cloud]]
    assert [each.name for each in events] == sorted(THREE * 2)
    assert pauses(live) == ["db-0", "db-1"]
