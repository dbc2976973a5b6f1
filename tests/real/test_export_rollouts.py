"""Rollouts of an export on the real providers. What goes down is read from their plans."""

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
    {"userData": "#!/bin/sh\necho new\n"},
    {"image": "rocky-9"},
    {"replicas": {"web-2": {"rebuild": 1}}},
    {"size": "large"},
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

        predicted = export(cloud, tmp_path, *APPLIED[:1]) + export(cloud, tmp_path, *APPLIED)
        assert [len(batch) for batch in predicted] == [2, 1, 2, 1]
        steps = []
        for count in (1, 2):
            export(cloud, tmp_path, *APPLIED[:count])
            flags = []
            for _ in range(2):
                printed = tofu.apply(*flags)
                steps.append(touched(printed, kind))
                flags = next_flags(printed)
                assert server.balanced_machines() == {
                    each["id"] for each in tofu.output()["machines"].values()
                }
            assert flags == []
        assert steps == predicted
        printed = tofu.run("plan")
        assert "No changes." in printed and "not done" not in printed
