"""A schedule is switched on, edited and removed with the real providers, under OpenTofu and under the engine.

No rig takes a snapshot. Azure's templates are evaluated by the rig and typed by the SDK's classes, and no provider
checks their contents.
"""

import json

import pytest

from tests.real.bridge.commands import report
from tests.rig import clouds
from tests.rig.azure.deployments import missing_roles
from tests.rig.bridge.live import Bridged
from tests.support import VOLUME, cli, on_each_cloud
from tests.terraform.blueprints import triptych, write_stack

pytestmark = pytest.mark.real

REGION = "eu-central-1"
GROUP = {"public": True, "protect": False, "volumes": {"data": {"size": "20gb"}}}


def schedule(server):
    """What the cloud itself holds: how often its one disk gets a snapshot, and for how many days that is kept."""
    everything = server.resources
    if server.name == "aws":
        for policy_id in (each for each in everything if each.startswith("policy-")):
            policy = server.client("dlm", REGION).get_lifecycle_policy(PolicyId=policy_id)["Policy"]
            [target], [rules] = policy["PolicyDetails"]["TargetTags"], policy["PolicyDetails"]["Schedules"]
            volumes = [each["tags"] for key, each in everything.items() if key.startswith("vol-")]
            if policy["State"] == "ENABLED" and any(
                each.get(target["Key"]) == target["Value"] for each in volumes
            ):
                return rules["CreateRule"]["Interval"], rules["RetainRule"]["Interval"]
    for key, each in everything.items():
        if "/disks/" in key and each.get("resourcePolicies"):
            rules = everything[each["resourcePolicies"][0].partition("/v1/")[2]]["snapshotSchedulePolicy"]
            [cycle] = rules["schedule"].values()
            return cycle.get("hoursInCycle") or 24 * cycle["daysInCycle"], rules["retentionPolicy"][
                "maxRetentionDays"
            ]
        if "/backupInstances/" in key and not missing_roles(everything, key, each):
            taking, keeping = everything[each["properties"]["policyInfo"]["policyId"]]["properties"][
                "policyRules"
            ]
            period = taking["trigger"]["schedule"]["repeatingTimeIntervals"][0].rpartition("/")[2]
            return {"P1D": 24, "PT4H": 4}[period], int(
                keeping["lifecycles"][0]["deleteAfter"]["duration"][1:-1]
            )
    return None


@on_each_cloud
def test_under_opentofu(cloud, here):
    def apply(snapshots):
        """Returns the plan, and the changes to all but the schedule's own resources."""
        edit = {"instances": {"db": {"volumes": {"data": {"snapshots": snapshots}}}}}
        blueprint = {"region": "frankfurt", "tags": {"team": "data"}, "instances": {"db": GROUP}}
        triptych("export", write_stack(here / "project", cloud, edit, blueprint=blueprint), "-o", "out")
        if not (here / "out/.terraform").exists():
            tofu.init()
        tofu.run("plan", "-out=plan")
        plan = json.loads(tofu.run("show", "-json", "plan"))
        tofu.run("apply", "plan")
        changes = {each["address"]: each["change"]["actions"] for each in plan["resource_changes"]}
        return plan, {at: ops for at, ops in changes.items() if ops != ["no-op"] and "snapshots" not in at}

    def violations(plan):
        (here / "plan.json").write_text(json.dumps(plan))
        (here / "rules.yaml").write_text("requiredSnapshots: true")
        found = json.loads(
            cli("check", "--plan", "plan.json", "--conventions", "rules.yaml", "--json").stdout
        )
        return [each["rule"] for each in found["violations"]]

    def backup_instances():
        return [key for key in server.resources if "/backupInstances/" in key]

    tagging = {'aws_ebs_volume.db_data["db-0"]': ["update"]} if cloud == "aws" else {}
    with clouds.cloud(cloud) as server:
        tofu = server.tofu(here / "out")
        plan, _ = apply(True)
        tofu.check_format()
        assert (schedule(server), violations(plan)) == ((24, 7), [])
        assert tofu.plan().changes == {}
        first = backup_instances()
        assert len(first) == (cloud == "azure")

        plan, others = apply(False)
        assert (schedule(server), others, violations(plan)) == (None, tagging, ["requiredSnapshots"])
        assert backup_instances() == first
        assert (apply(True)[1], schedule(server)) == (tagging, (24, 7))
        assert (apply({"every": "4h", "keep": "30d"})[1], schedule(server)) == ({}, (4, 30))

        tofu.destroy()
        assert (schedule(server), backup_instances()) == (None, first)
        left = [key for key in server.resources if "snapshots" in key or key.startswith("policy-")]
        assert [key for key in left if "-db-snapshots-" not in key or "/roleAssignments/" in key] == []


@pytest.mark.parametrize("cloud", ["aws", "gcp"])
def test_under_the_engine(cloud, new_project):
    def others(steps):
        return {(each.op, each.type) for each in steps if not each.name.endswith("-snapshots")}

    with clouds.cloud(cloud) as server:
        live = Bridged(new_project, server, instances={"db": GROUP})
        volume = live.groups["db"]["volumes"]["data"]
        live.up()
        volume["snapshots"] = True
        assert others(live.up()) == ({("update", VOLUME["aws"])} if cloud == "aws" else set())
        assert schedule(server) == (24, 7)

        volume["snapshots"] = {"every": "4h", "keep": "30d"}
        assert (others(live.up()), schedule(server)) == (set(), (4, 30))
        volume["snapshots"]["keep"] = "9d"
        assert (live.up().ops, schedule(server)) == ({"update"}, (4, 9))
        judged = report(live, "drift")
        assert (judged["drift"], judged["pending"]) == ([], [])

        if cloud == "aws":
            [policy] = (each for each in server.resources if each.startswith("policy-"))
            server.client("dlm", REGION).update_lifecycle_policy(PolicyId=policy, State="DISABLED")
            expected = ("db-data-snapshots", "snapshots", "DISABLED")
        else:
            server.resources[live.machines["db-0"]["volumes"]["data"]]["resourcePolicies"] = []
            expected = ("db-0-data-snapshots", "resource", "deleted")
        assert schedule(server) is None
        repaired = report(live, "reconcile", "--yes")["repaired"]
        assert [(each["resource"], each["field"], each["actual"]) for each in repaired] == [expected]
        assert schedule(server) == (4, 9)

        live.destroy()
        assert not [key for key in server.resources if "snapshots" in key or key.startswith("policy-")]
