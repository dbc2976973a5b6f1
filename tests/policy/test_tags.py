"""`requiredTags` goes by the tags that machines will get, from their group and from its template."""

import pytest

from tests.policy.test_engine import pulumi_up, write_program
from tests.policy.test_plans import plan_of, report_on
from triptych.sandbox import Sandbox

REQUIRED = "{requiredTags: [team], levels: {imdsv2: disabled, encryptedDisks: disabled}}"
TEAM = {"team": "web"}
OURS, THEIRS = [{"id": "lt-ours"}], [{"id": "lt-theirs"}]


def template(tags=None, on="instance", **more):
    specifications = [{"resource_type": on, "tags": tags}]
    return "aws_launch_template", {"id": "lt-ours", "tag_specifications": specifications} | more


def group(propagates=None, **source):
    tags = [{"key": "team", "value": "web", "propagate_at_launch": propagates}] * (propagates is not None)
    return "aws_autoscaling_group", {"tag": tags} | (source or {"launch_template": OURS})


def fleet(kind, **more):
    configs = [{"launch_template_specification": [{"launch_template_id": "lt-ours"}]}]
    return kind, {"tags": TEAM, "tags_all": TEAM} | (more or {"launch_template_config": configs})


def gcp_template(labels=None):
    return "google_compute_instance_template", {
        "id": "projects/p/global/instanceTemplates/t",
        "labels": labels,
    }


def managed_group(labels=None):
    versions = [{"instance_template": "https://compute/v1/projects/p/global/instanceTemplates/t?uniqueId=1"}]
    arguments = {"version": versions, "all_instances_config": [{"labels": labels}]}
    return "google_compute_instance_group_manager", arguments


MIXED = {
    "launch_template_specification": [{"launch_template_id": "lt-ours"}],
    "override": [{"launch_template_specification": [{"launch_template_id": "lt-theirs"}]}],
}
CASES = {
    "propagated": ([template(), group(True)], []),
    "not-propagated": ([template(), group(False)], [1]),
    "from-the-template": ([template(TEAM), group(False)], []),
    "on-the-template-itself": ([template(tags_all=TEAM), group()], [1]),
    "on-its-volumes": ([template(TEAM, on="volume"), group()], [1]),
    "one-group-of-two": ([template(), group(True), group()], [2]),
    "its-own-template": (
        [template(), template(TEAM, id="lt-theirs"), group(), group(launch_template=THEIRS)],
        [2],
    ),
    "another-stacks-template": ([template(TEAM), group(launch_template=THEIRS)], [1]),
    "an-override": ([template(TEAM), group(mixed_instances_policy=[{"launch_template": [MIXED]}])], [1]),
    "unused-template": ([template(), group(True, launch_template=THEIRS)], [0]),
    "configuration": ([template(TEAM), group(launch_configuration="old")], [1]),
    "configuration-propagated": ([group(True, launch_configuration="old")], []),
    "unknown-propagation": ([template(), group(...)], [1]),
    "instance": ([template(TEAM), ("aws_instance", {"launch_template": OURS})], []),
    "tagged-instance": ([template(), ("aws_instance", {"launch_template": OURS, "tags": TEAM})], []),
    "spot-request": ([("aws_spot_instance_request", {"tags": TEAM})], [0]),
    "fleet": ([template(), fleet("aws_ec2_fleet")], [1]),
    "fleet-from-the-template": ([template(TEAM), fleet("aws_ec2_fleet")], []),
    "spot-fleet": ([fleet("aws_spot_fleet_request", launch_specification=[{"tags": TEAM}, {}])], [0]),
    "spot-fleet-tagged": ([fleet("aws_spot_fleet_request", launch_specification=[{"tags": TEAM}])], []),
    "managed-group": ([gcp_template(), managed_group()], [1]),
    "managed-group-labelled": ([gcp_template(), managed_group(TEAM)], []),
    "managed-group-from-the-template": ([gcp_template(TEAM), managed_group()], []),
    "managed-group-alone": ([managed_group()], [0]),
    "from-template": (
        [gcp_template(TEAM), ("google_compute_instance_from_template", {"source_instance_template": "t"})],
        [],
    ),
    "scale-set": ([("azurerm_linux_virtual_machine_scale_set", {"sku": "Standard_B2s"})], [0]),
    "scale-set-tagged": (
        [("azurerm_linux_virtual_machine_scale_set", {"sku": "Standard_B2s", "tags": TEAM})],
        [],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_tags_are_judged_as_the_machines_get_them(case, planned):
    resources, at_fault = CASES[case]
    found = [(each["resource"].partition(".")[2], each["level"]) for each in planned(REQUIRED, *resources)]
    assert found == [(f"r{index}", "mandatory") for index in at_fault]


def test_a_group_and_its_template_may_each_give_some_tags(planned):
    resources = template({"owner": "me"}), group(True)
    assert planned(REQUIRED.replace("team", "team, owner"), *resources) == []
    [violation] = planned(REQUIRED.replace("team", "team, owner, stage"), *resources)
    assert violation["remedy"] == "Add stage to its tags, with `propagate_at_launch`."


def test_templates_that_have_no_id_yet_are_told_apart_by_their_references(here):
    plan = plan_of(template(id=None), template(TEAM, id=None), *[group(launch_template=[{}])] * 2)
    blocks = []
    for index, entry in enumerate(plan["resource_changes"]):
        entry["change"]["after_unknown"] = {"id": True, "launch_template": [{"id": True}] * (index > 1)}
        address = f"aws_launch_template.r{index % 2}"
        written = {"launch_template": [{"id": {"references": [f"{address}.id", address]}}]}
        blocks.append({"address": entry["address"], "expressions": written if index > 1 else {}})
    report = report_on(plan | {"configuration": {"root_module": {"resources": blocks}}}, REQUIRED)
    assert [each["resource"] for each in report["violations"]] == ["aws_autoscaling_group.r2"]


PROGRAM = """
import pulumi_aws as aws
import pulumi_gcp as gcp

def template(name, tags):
    return aws.ec2.LaunchTemplate(name, tag_specifications=[{"resource_type": "instance", "tags": tags}])

def group(name, template, propagates):
    tags = [{"key": "team", "value": "web", "propagate_at_launch": propagates}]
    aws.autoscaling.Group(name, min_size=1, max_size=2, launch_template={"id": template.id}, tags=tags)

bare, tagged = template("bare", {"stage": "test"}), template("tagged", {"team": "web"})
template("unused", {"stage": "test"})
group("propagated", bare, True)
group("from-the-template", tagged, False)
group("untagged", bare, False)

labelling = pulumi.ResourceOptions(provider=gcp.Provider("labelling", default_labels={"team": "web"}))
gcp.compute.InstanceTemplate("by-default", machine_type="e2-small", disks=[{"boot": True}], opts=labelling)
"""


@pytest.mark.engine
def test_the_pack_pairs_groups_with_their_templates(new_project):
    write_program(new_project, "aws", f"import pulumi\n{PROGRAM}", REQUIRED)
    status, text, verdicts = pulumi_up("aws", "--policy-pack", "policies")
    assert verdicts == {"mandatory": {"untagged": {"requiredTags"}, "unused": {"requiredTags"}}}, text
    assert (bool(status), Sandbox().resources()) == (True, [])
