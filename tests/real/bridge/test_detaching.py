"""Removing volumes on AWS, judged by the requests that the real provider makes."""

from itertools import groupby

import pytest

from tests.real.bridge.commands import assert_settled
from tests.rig.bridge.live import Bridged

pytestmark = pytest.mark.real

WORDS = {"StopInstances": "stop", "DetachVolume": "detach", "StartInstances": "start"}


@pytest.mark.parametrize("cloud", ["aws"])
def test_a_volume_comes_off_one_stopped_machine_at_a_time(new_project, server):
    volumes = dict.fromkeys(["data", "logs", "spool"], "10gb")
    db = {"count": 2, "public": True, "protect": False, "volumes": volumes, "rollout": {"pause": "0s"}}
    live = Bridged(new_project, server, instances={"db": db})
    live.up()
    names = {machine["id"]: name for name, machine in live.machines.items()}
    ec2 = server.client("ec2", "eu-central-1")

    for leaving in (["data"], ["logs", "spool"]):
        earlier = len(server.journal)
        for volume in leaving:
            del live.groups["db"]["volumes"][volume]
        live.up()

        requests = [
            (names[id], WORDS.get(action, action)) for id, action in server.journal[earlier:] if id in names
        ]
        turns = [(name, [word for _, word in each]) for name, each in groupby(requests, lambda each: each[0])]
        assert turns == [(name, ["stop", "detach", "start"] * len(leaving)) for name in ("db-0", "db-1")]
        found = [each for group in ec2.describe_instances()["Reservations"] for each in group["Instances"]]
        states = {each["InstanceId"]: each["State"]["Name"] for each in found}
        assert states == dict.fromkeys(names, "running")
        assert live.preview() == set()

    assert_settled(live)
    live.destroy()
    assert server.resources == {}
