"""Edits of a live disk's performance and size."""

import pytest

from tests.changes.live import Live
from tests.plan.test_disks import SIZE, performance
from tests.support import on_each_cloud
from triptych.sandbox.provider.values import overlay

pytestmark = pytest.mark.engine

KINDS = {
    "aws": ("ec2.Instance", "ebs.Volume"),
    "gcp": ("compute.Instance", "compute.Disk"),
    "azure": ("compute.VirtualMachine", "compute.Disk"),
}
UNCHECKED = "from triptych.changes import machines\nmachines.MachineEdit.refusals = lambda edit: ()\n"


def held(live, kind):
    """What the cloud has of the one resource of a kind, leaving aside Azure's OS disk."""
    [record] = [each for each in live.resources(kind) if each.computed]
    return overlay(record.computed, record.inputs)


@on_each_cloud
@pytest.mark.thorough
def test_a_disk_returns_to_the_baseline(cloud, new_project):
    data = {"size": "100gb", "iops": 9000, "throughput": 1000}
    boot = {} if cloud == "azure" else {"iops": 4000}
    live = Live(
        new_project, cloud, instances={"db": {"size": SIZE[cloud], "disk": boot, "volumes": {"data": data}}}
    )
    db, (machine, volume) = live.groups["db"], KINDS[cloud]
    live.up()

    db["volumes"]["data"] = {"size": "100gb", "iops": 3000} if cloud == "azure" else "100gb"
    db["disk"] = {"size": "200gb", "iops": 4000} if cloud == "gcp" else {}
    db["tags"] = {"team": "data"}
    assert live.up().ops == {"update"}
    assert performance(cloud, held(live, volume)) == ((3600, 290) if cloud == "gcp" else (3000, 125))
    if cloud == "aws":
        assert held(live, machine)["rootBlockDevice"]["iops"] == 3000
    if cloud == "gcp":
        # The boot disk grew and kept its throughput. A new one must not inherit that, which is too low for it.
        grown = held(live, machine)["bootDisk"]["initializeParams"]
        assert (grown["size"], grown["labels"]["team"], performance(cloud, grown)) == (
            200,
            "data",
            (4000, 185),
        )
        db |= {"rebuild": 1, "disk": {"size": "200gb", "iops": 90_000}}
        live.up()
        assert performance(cloud, held(live, machine)["bootDisk"]["initializeParams"]) == (90_000, 440)


@pytest.mark.thorough
@pytest.mark.parametrize("cloud", KINDS)
def test_the_stand_ins_keep_a_value_whose_argument_is_absent(cloud, new_project):
    names = {"aws": "iops", "gcp": "provisioned_iops", "azure": "disk_iops_read_write"}
    data = {"size": "100gb", "iops": 9000}
    live = Live(new_project, cloud, instances={"db": {"size": SIZE[cloud], "volumes": {"data": data}}})
    live.up()
    live.groups["db"] |= {"tags": {"team": "data"}, "native": {cloud: {"volume": {names[cloud]: None}}}}
    live.up()
    assert performance(cloud, held(live, KINDS[cloud][1]))[0] == 9000


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("native", "says"),
    [
        ({"volume": {"disk_size_gb": 4096}}, "detach it first"),
        ({"instance": {"storage_profile": {"os_disk": {"disk_size_gb": 60}}}}, "deallocated"),
    ],
)
def test_azures_stand_in_refuses_growth_that_needs_a_stop(new_project, native, says):
    live = Live(new_project, "azure", instances={"db": {"volumes": {"data": "2tb"}}})
    live.up()
    live.groups["db"]["native"] = {"azure": native}
    assert "Azure cannot grow" in live.refusal()
    main = new_project / "stacks/__main__.py"
    main.write_text(UNCHECKED + main.read_text())
    assert says in live.failure()


@pytest.mark.thorough
def test_gcps_stand_in_does_not_stop_a_machine_with_local_ssd(new_project):
    live = Live(new_project, "gcp", channel="beta", instances={"db": {"size": "4cpu-32gb", "localSsd": True}})
    live.up()
    shielded = {"shielded_instance_config": {"enable_secure_boot": False}}
    live.groups["db"]["native"] = {"gcp": {"instance": shielded}}
    assert "local SSD forbids" in live.failure()
