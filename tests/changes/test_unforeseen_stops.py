"""Updates that stop machines for a cause that is neither in the description nor in the saved state."""

import json

import pytest

from tests.changes.live import Live
from tests.changes.outage import most_down, order
from tests.changes.test_rollouts import THREE, cluster, set_health
from tests.changes.test_targets import STOPS_IT, deployed, up_only
from tests.changes.test_unfinished_edits import console, pauses
from tests.support import MACHINE, on_each_cloud

pytestmark = pytest.mark.engine
PROGRAM = """\
import pulumi
from triptych import Instance, Network

given = pulumi.Config().require_object("instances")["db"]["native"]["aws"]
late = {part: {name: pulumi.Output.secret(value) for name, value in each.items()} for part, each in given.items()}
network = Network("net", cloud="aws", region="frankfurt")
Instance("db", network=network, count=3, native={"aws": late}, rollout={"health": lambda machine: True})
"""


def assert_rolled(live):
    assert (most_down(live.steps.events, "db"), order(live.steps.events, "db")) == (1, THREE)
    assert pauses(live) == ["db-0", "db-1"]


@on_each_cloud
@pytest.mark.thorough
def test_up_with_a_refresh_undoes_resizes_by_hand_a_batch_at_a_time(new_project, cloud):
    live = cluster(new_project, cloud)
    del live.environment["PULUMI_SKIP_CHECKPOINTS"]
    for machine in THREE:
        console(live).set(machine, {"size": "large"})
    live.up("--refresh")
    assert_rolled(live)
    assert "restart db-0, db-1, db-2, because of size" in live.notes[0]


@pytest.mark.thorough
def test_machines_that_are_replaced_by_name_roll_and_pass_no_sick_one_by(new_project):
    live = cluster(new_project, "aws")
    replace = [f"--replace={each['urn']}" for each in live.state() if each["type"] == MACHINE["aws"]]
    live.up(*replace)
    assert_rolled(live)

    set_health(live, "new", False)
    assert "db-0 is not healthy. It has not touched db-1, db-2" in live.failure(*replace)
    assert "db-0 is not healthy" in live.failure(*(each for each in replace if "db-0" not in each))
    assert order(live.steps.events, "db") == []


@pytest.mark.thorough
def test_replacing_by_name_again_after_a_failure_still_rolls(new_project):
    live = cluster(new_project, "aws")
    replace = [f"--replace={each['urn']}" for each in live.state() if each["type"] == MACHINE["aws"]]
    console(live).fail_create("db-2", MACHINE["aws"])
    live.failure(*replace)
    live.up(*replace)
    assert_rolled(live)


@pytest.mark.thorough
def test_a_new_value_of_an_output_under_native_rolls_and_passes_no_sick_machine_by(new_project):
    (new_project / "stacks/__main__.py").write_text(PROGRAM)
    native = {"instance": {"monitoring": False}, "interface": {"description": "old"}}
    live = Live(new_project, "aws", instances={"db": {"native": {"aws": native}}})
    live.up()
    native = live.groups["db"]["native"]["aws"]
    native["interface"]["description"] = "new"
    started = [each.name for each in live.up().events if each.phase == "done"]
    assert (started, pauses(live)) == (THREE, ["db-0", "db-1"])
    assert not live.up()
    assert live.notes == []

    native["instance"]["monitoring"] = True
    set_health(live, "db-0", False)
    assert "db-0 is not healthy. It has not touched db-1, db-2" in live.failure()
    assert "db-0 is not healthy" in live.refusal()
    set_health(live, "db-0", True)
    assert order(live.up().events, "db") == ["db-1", "db-2"]
    assert "restart" not in live.pulumi("preview", "--expect-no-changes").stdout


@pytest.mark.thorough
def test_an_argument_whose_removal_was_left_out_still_rolls(new_project):
    live = deployed(new_project, "gcp", count=3, native={"gcp": STOPS_IT["gcp"]})
    del live.groups["db"]["native"]
    assert not up_only(live, "web-0")
    live.up()
    assert_rolled(live)


@pytest.mark.thorough
def test_a_native_edit_rolls_if_the_record_is_too_old_to_show_it(new_project):
    live = deployed(new_project, "azure", count=3)
    state = json.loads(live.pulumi("stack", "export").stdout)
    [group] = [each for each in state["deployment"]["resources"] if each["urn"].endswith("Instance::db")]
    del group["outputs"]["deployed"]["native"]
    (new_project / "state.json").write_text(json.dumps(state))
    assert live.pulumi("stack", "import", "--file", "state.json").returncode == 0
    live.groups["db"]["native"] = {"azure": STOPS_IT["azure"]}
    live.up()
    assert_rolled(live)


@pytest.mark.thorough
@on_each_cloud
def test_with_no_health_another_edit_first_remakes_the_machine_that_a_failure_lost(new_project, cloud):
    live = cluster(new_project, cloud, balanced=False)
    live.groups["db"]["rebuild"] = 1
    console(live).fail_create("db-1", MACHINE[cloud])
    live.failure()
    live.groups["db"]["size"] = "large"
    assert order(live.up().events, "db") == ["db-1", "db-0", "db-2"]


@pytest.mark.thorough
def test_a_new_tag_takes_no_pause(new_project):
    live = deployed(new_project, "gcp", count=3, native={"gcp": STOPS_IT["gcp"]})
    live.groups["db"]["tags"] = {"team": "data"}
    assert live.machine_steps(live.up()) == dict.fromkeys(THREE, "update")
    assert pauses(live) == []
