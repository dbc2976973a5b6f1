"""An edit that `--target` leaves out is still to do, and is done as it would have been."""

import json
import re

import pytest

from tests.changes.live import Live
from tests.changes.outage import most_down, order
from tests.support import MACHINE, on_each_cloud
from triptych.sandbox import Console, Sandbox

pytestmark = pytest.mark.engine

STOPS_IT = {
    "aws": {"instance": {"monitoring": True}},
    "gcp": {"instance": {"enable_display": True}},
    "azure": {"instance": {"license_type": "RHEL_BYOS"}},
}


def deployed(project, cloud, **db):
    live = Live(project, cloud, addresses={"office": "203.0.113.0/24"}, instances={"web": {}, "db": db})
    live.up()
    return live


def up_only(live, machine):
    return live.up("--target", f"**${MACHINE[live.cloud]}::{machine}")


def is_open(live, port):
    return any(re.search(rf"\b{port}\b", str(each.inputs)) for each in live.resources())


@on_each_cloud
@pytest.mark.thorough
def test_a_port_closes_under_ignore_drift_after_an_update_that_left_its_group_out(new_project, cloud):
    live = deployed(new_project, cloud, allow={"office": [443, 54321]}, ignoreDrift=["allow"])
    live.groups["db"]["allow"]["office"] = [443]
    assert not up_only(live, "web-0")
    assert is_open(live, 54321)
    live.up()
    assert not is_open(live, 54321)


@pytest.mark.thorough
@on_each_cloud
def test_an_edit_that_only_states_what_is_there_is_done_and_the_field_is_ignored_again(new_project, cloud):
    live = deployed(
        new_project, cloud, allow={"office": 443}, volumes={"data": "20gb"}, ignoreDrift=["allow", "volumes"]
    )
    console = Console(Sandbox(), cloud)
    live.config["addresses"] = {"desk": "203.0.113.0/24"}
    live.groups["db"] |= {"allow": {"desk": 443}, "volumes": {"data": "30gb"}}
    console.set("db-0", {"volumes.data": "30gb"})
    live.refresh()
    live.up()
    console.set("db-0", {"volumes.data": "40gb", "allow.203.0.113.0/24": "54321"})
    live.up("--refresh")
    assert is_open(live, 54321)


@pytest.mark.thorough
def test_taking_back_an_edit_that_reached_one_machine_undoes_it(new_project):
    live = deployed(new_project, "gcp", count=2, ignoreDrift=["size"])
    live.groups["db"]["size"] = "large"
    up_only(live, "db-0")
    del live.groups["db"]["size"]
    assert live.machine_steps(live.up()) == {"db-0": "update"}


@pytest.mark.thorough
@pytest.mark.parametrize("then", ["on", "back"])
def test_new_volumes_and_machines_that_were_left_out_can_be_made_or_taken_back(new_project, then):
    live = deployed(new_project, "aws", volumes={"data": "20gb"})
    before = live.groups["db"]
    live.groups["db"] = {"count": 2, "volumes": {"data": "20gb", "log": "10gb"}}
    assert not up_only(live, "web-0")
    if then == "back":
        live.groups["db"] = before
    made = live.up().names("create", type="aws:ebs/volume:Volume")
    assert made == ({"db-0-log", "db-1-data", "db-1-log"} if then == "on" else set())


@pytest.mark.thorough
@on_each_cloud
def test_a_native_edit_that_was_left_out_or_half_done_still_rolls(new_project, cloud):
    live = deployed(new_project, cloud, count=3)
    live.groups["db"]["native"] = {cloud: STOPS_IT[cloud]}
    assert not up_only(live, "web-0")
    live.up(*(f"--target=**${MACHINE[cloud]}::db-{index}" for index in (0, 1)))
    assert (most_down(live.steps.events, "db"), order(live.steps.events, "db")) == (1, ["db-0", "db-1"])
    del live.groups["db"]["native"]
    assert "restart db-0, db-1, db-2, because of native" in live.pulumi("preview").stdout
    assert most_down(live.up().events, "db") <= 1
    assert "restart" not in live.pulumi("preview").stdout


@pytest.mark.thorough
def test_volumes_stay_guarded_after_a_rollout_that_left_a_new_machine_out(new_project):
    live = deployed(new_project, "gcp", volumes={"data": "20gb"})
    live.groups["db"] |= {"count": 2, "rebuild": 1}
    assert live.machine_steps(up_only(live, "db-0")) == {"db-0": "replace"}
    del live.groups["db"]["volumes"]
    assert "the protected volume 'data'" in live.refusal()


@pytest.mark.thorough
def test_a_move_goes_on_after_an_update_that_made_only_its_new_volume(new_project):
    live = deployed(new_project, "azure")
    live.groups["db"] |= {"zone": 2, "volumes": {"data": "20gb"}}
    assert live.up("--target", "**::db-0-data").names("create") == {"db-0-data"}
    steps = live.up()
    assert (live.machine_steps(steps), live.lost_volumes(steps)) == ({"db-0": "replace"}, set())


@pytest.mark.thorough
def test_what_was_left_out_has_no_id_in_the_outputs(new_project):
    live = Live(new_project, "aws", instances={"web": {"public": True}})
    live.up()
    live.groups["db"] = {}
    up_only(live, "web-0")
    outputs = json.loads(live.pulumi("stack", "output", "--json").stdout)
    assert outputs["groups"]["web"]["source"].startswith("sg-")
    assert (outputs["groups"]["db"].get("source"), outputs["machines"]["db-0"].get("id")) == (None, None)
    assert not any(outputs["network"]["natAddresses"])
