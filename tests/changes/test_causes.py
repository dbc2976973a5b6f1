"""What a failed update has left behind is in no record, and its deletion is put down to that update."""

import json

from triptych.changes.deployed import Deployed, DeployedGroup, DeployedMachine, DeployedVolume
from triptych.changes.outline import GroupChange
from triptych.changes.records import group_record, read_group
from triptych.changes.transition import transition
from triptych.plan import make_plan
from triptych.spec.reading.stack_file import from_target


def test_what_no_record_has_is_not_put_down_to_count(here):
    (here / "a.json").write_text(json.dumps({"cloud": "gcp", "region": "tokyo", "instances": {"db": {}}}))
    plan = make_plan(from_target("a.json"))
    recorded = read_group("db", group_record(plan.network, plan.groups[0])).machines["db-0"]
    found = {"db-0": recorded._replace(volumes={"scratch": DeployedVolume(10)}), "db-1": DeployedMachine()}
    change = transition(Deployed(groups={"db": DeployedGroup(found)}), plan, under_pulumi=True).groups["db"]
    assert GroupChange.of(change).causes == {
        name: ["an update that failed"] for name in ("db-0-scratch", "db-1")
    }
