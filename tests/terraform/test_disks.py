"""What the real Google provider does to Hyperdisks, whose boot disk arguments mostly replace the machine."""

import pytest

from tests.rig import clouds
from tests.terraform.blueprints import triptych, write_stack

pytestmark = [pytest.mark.terraform, pytest.mark.thorough]

GROUP = {
    "size": "n4-standard-2",
    "disk": {"size": "50gb", "iops": 4000},
    "volumes": {"data": {"size": "100gb", "iops": 9000, "throughput": 1000}},
}
BLUEPRINT = {"region": "frankfurt", "tags": {"team": "data"}, "instances": {"db": GROUP}}


def test_performance_growth_and_labels_change_with_the_machine_running(tmp_path):
    def export(*edits):
        triptych("export", write_stack(tmp_path / "project", "gcp", *edits, blueprint=BLUEPRINT), "-o", out)

    def disk(ending):
        [found] = [each for at, each in server.resources.items() if "/disks/" in at and at.endswith(ending)]
        return (
            found["sizeGb"],
            found["provisionedIops"],
            found["provisionedThroughput"],
            found["labels"].get("team"),
        )

    out = tmp_path / "out"
    with clouds.cloud("gcp") as server:
        export()
        tofu = server.tofu(out).init()
        tofu.apply()
        assert disk("db-0") == ("50", "4000", "215", "data")

        export({"tags": None, "instances": {"db": {"disk": {"size": "200gb"}, "volumes": {"data": "100gb"}}}})
        tofu.apply()
        assert disk("db-0") == ("200", "4000", "215", None)
        assert disk("data-disk") == ("100", "3600", "290", None)
        assert not {"stop", "delete"} & {
            action for writes in server.requests.values() for action, _ in writes
        }
        assert tofu.plan().changes == {}
