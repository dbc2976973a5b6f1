"""Rollouts of an export on the real providers. What goes down is read from their plans."""

import re

import pytest

from tests.rig import clouds
from tests.support import KEY, on_each_cloud
from tests.terraform.blueprints import MACHINE_TYPES, triptych, write_stack
from tests.terraform.rolling import next_flags, touched
from triptych.changes.records import read_records
from triptych.changes.transition import transition
from triptych.plan import make_plan
from triptych.spec.reading.stack_file import from_target
from triptych.terraform.folder import read_manifest

pytestmark = [pytest.mark.real, pytest.mark.terraform]

BLUEPRINT = {
    "region": "frankfurt",
    "instances": {
        "web": {
            "count": 3,
            "public": True,
            "sshKeys": [KEY],
            "volumes": {"data": "10gb"},
            "rollout": {"batch": 2},
        }
    },
    "loadBalancers": {"front": {"to": "web", "public": True, "allow": {"internet": 80}}},
}
# Each is planned against the first apply. Rocky's image has a purchase plan and no Secure Boot on Azure.
SAMPLE = [
    {"image": "rocky-9", "userData": "#!/bin/sh\necho new\n"},
    {"replicas": {"web-2": {"rebuild": 1}}},
]
APPLIED = [{"image": "debian-13"}, {"size": "large"}]


def export(cloud, folder, *edits):
    """Exports the edits, and returns the batches that `transition` predicts, each as {machine: fate}."""
    edits = [{"instances": {"web": edit}} for edit in edits]
    file, old = (
        write_stack(folder / "project", cloud, *edits, blueprint=BLUEPRINT),
        read_manifest(folder / "out"),
    )
    triptych("export", file, "-o", folder / "out")
    if not old:
        return []
    deployed = read_records(old.network, old.groups, old.balancers, None, lambda key: False)
    web = transition(deployed, make_plan(from_target(file)), under_pulumi=False).groups["web"]
    return [{name: web.machines[name].fate for name in batch} for batch in web.batches()]


@on_each_cloud
def test_each_apply_takes_down_the_batch_that_was_predicted(cloud, tmp_path):
    kind = MACHINE_TYPES[cloud]
    with clouds.cloud(cloud) as server:
        export(cloud, tmp_path)
        tofu = server.tofu(tmp_path / "out").init()
        tofu.apply()

        for edit in SAMPLE:
            predicted = export(cloud, tmp_path, edit)
            printed = tofu.run("plan", "-refresh=false")
            assert touched(printed, kind) == predicted[0], edit
            assert len(next_flags(printed)) == sum(map(len, predicted[1:])), edit
            export(cloud, tmp_path)

        for count in (1, 2):
            flags = []
            predicted = export(cloud, tmp_path, *APPLIED[:count])
            assert [len(batch) for batch in predicted] == [2, 1]
            for batch in predicted:
                printed = tofu.apply("-refresh=false", *flags)
                assert touched(printed, kind) == batch
                flags = next_flags(printed)
                machines = tofu.output()["machines"].values()
                assert server.balanced_machines() == {each["id"] for each in machines}
            assert flags == []
        printed = tofu.run("plan")
        assert "No changes." in printed and "not done" not in printed


def test_a_machine_on_aws_runs_again_after_each_volume_that_it_loses(tmp_path):
    def export_with(*volumes):
        web = {"public": True, "protect": False, "volumes": dict.fromkeys(volumes, "10gb")}
        blueprint = {"region": "frankfurt", "instances": {"web": web}}
        triptych(
            "export", write_stack(tmp_path / "project", "aws", blueprint=blueprint), "-o", tmp_path / "out"
        )

    with clouds.cloud("aws") as server:
        export_with("data", "logs")
        tofu = server.tofu(tmp_path / "out").init()
        tofu.apply()
        for volumes in (["data"], []):
            export_with(*volumes)
            printed = tofu.apply("-refresh=false")
            detached = re.search(r"aws_volume_attachment\S+ Destruction complete", printed)
            assert detached.start() < printed.index('aws_ec2_instance_state.web["web-0"]: Creating')
            [found] = server.client("ec2", "eu-central-1").describe_instances()["Reservations"]
            assert found["Instances"][0]["State"]["Name"] == "running"
