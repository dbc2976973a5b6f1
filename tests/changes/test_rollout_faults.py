"""A rollout that is cut short at each of a machine's steps, and the `up` that follows."""

import os
import signal
import subprocess

import pytest

from tests.changes import wiring
from tests.changes.outage import most_down, order
from tests.changes.test_rollouts import cluster
from tests.support import MACHINE
from triptych.sandbox import Console, Sandbox

pytestmark = pytest.mark.engine

STEPS = [
    ("aws", "db-1", MACHINE["aws"]),
    ("aws", "db-1-data", "aws:ec2/volumeAttachment:VolumeAttachment"),
    ("aws", "sql-lb-tcp-5432-db-1", "aws:lb/targetGroupAttachment:TargetGroupAttachment"),
    ("gcp", "db-1", MACHINE["gcp"]),
    ("gcp", "db-1", "gcp:compute/instanceGroupMembership:InstanceGroupMembership"),
    ("azure", "db-1", MACHINE["azure"]),
]
at_each_step = pytest.mark.parametrize(
    ("cloud", "name", "token"),
    [STEPS[0], *(pytest.param(*each, marks=pytest.mark.thorough) for each in STEPS[1:])],
)


def rebuilding(project, cloud):
    live = cluster(project, cloud)
    live.environment.pop("PULUMI_SKIP_CHECKPOINTS", None)
    live.groups["db"]["rebuild"] = 1
    return live, Console(Sandbox(project), live.stack), wiring.attached_volumes(live)


def assert_goes_on(live, console, volumes):
    """The machine that was cut short must be whole and healthy before the last one is touched."""
    console.set("new", {"healthy": False})
    if "db-1" in {
        each["name"]
        for each in live.state()
        if each["type"] == MACHINE[live.cloud] and not each.get("pendingReplacement")
    }:
        console.set("db-1", {"healthy": False})
    assert "db-1 is not healthy" in live.failure()
    assert "db-2" not in order(live.steps.events, "db")
    for machine in ("new", "db-1"):
        console.set(machine, {"healthy": True})
    assert live.machine_steps(live.up()) == {"db-2": "replace"}
    assert wiring.attached_volumes(live) == volumes
    assert not live.preview()


@at_each_step
@pytest.mark.parametrize("options", [(), pytest.param(("--continue-on-error",), marks=pytest.mark.thorough)])
def test_a_step_that_fails_leaves_the_rest_untouched(new_project, cloud, name, token, options):
    live, console, volumes = rebuilding(new_project, cloud)
    console.fail_create(name, token)
    assert "as this rehearsal asked" in live.failure(*options)
    assert (most_down(live.steps.events, "db"), order(live.steps.events, "db")) == (1, ["db-0", "db-1"])
    assert_goes_on(live, console, volumes)


@pytest.mark.thorough
@pytest.mark.parametrize(("cloud", "name", "token"), [STEPS[1], STEPS[3], STEPS[5]])
def test_ctrl_c_lets_the_step_finish_and_touches_no_other(new_project, cloud, name, token):
    live, console, volumes = rebuilding(new_project, cloud)
    live.pulumi("stack")  # This writes the edit.
    with console.stall_create(name, token) as wait:
        process = start_up(live)
        wait()
        os.killpg(process.pid, signal.SIGINT)
        assert any("^C received" in line for line in process.stdout)
    process.communicate()
    assert process.returncode != 0
    assert_goes_on(live, console, volumes)


def start_up(live):
    command = ["pulumi", "up", "--yes", "--skip-preview", "--stack", live.stack, "--non-interactive"]
    return subprocess.Popen(
        command,
        cwd=live.project,
        env=live.environment,
        start_new_session=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
