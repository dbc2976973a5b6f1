"""Apply, rebuild and destroy with the real providers."""

import re
from base64 import b64encode

import pytest

from tests.terraform.blueprints import CANARY, MACHINE_TYPES

pytestmark = pytest.mark.terraform


def test_the_module_is_formatted_and_valid(applied):
    applied.tofu.check_format()
    assert applied.tofu.validate() == []


def test_the_second_plan_is_empty(applied):
    assert applied.first_plan.changes.keys() == applied.second_plan.resources.keys()
    assert applied.second_plan.changes == {}
    assert {check["status"] for check in applied.second_plan.json["checks"]} == {"pass"}


def test_the_secret_is_not_in_the_export(applied):
    assert [name for name, content in applied.files.items() if b"secret_token" in content]
    for content in applied.files.values():
        assert CANARY.encode() not in content
        assert not any(spelling in content for spelling in in_base64(CANARY.encode()))


def in_base64(secret):
    """The part of its encoding that does not depend on its neighbours, at each of the three offsets."""
    return [b64encode(b"\0" * offset + secret)[4:-4] for offset in range(3)]


def test_fixed_addresses_and_device_paths_reach_the_outputs(cloud, applied):
    machines, db = applied.outputs["machines"], applied.outputs["machines"]["db-0"]
    assert [machines[name]["privateIp"] for name in ("gate-0", "gate-1")] == ["10.0.16.10", "10.0.20.10"]
    wanted = {
        "aws": f"/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_{db['volumes']['data'].replace('-', '')}",
        "gcp": "/dev/disk/by-id/google-data",
        "azure": r"/dev/disk/azure/(scsi1/lun|data/by-lun/)17",
    }
    assert re.fullmatch(wanted[cloud], db["devices"]["data"])
    assert applied.outputs["loadBalancers"]["inner"]["host"] == "10.0.16.50"


def test_each_balancer_holds_the_machines_of_its_group(applied):
    ids = {name: machine["id"] for name, machine in applied.outputs["machines"].items()}
    assert applied.balanced == {ids["web-0"], ids["web-1"], ids["db-0"]}


@pytest.mark.engine
def test_a_rebuilt_machine_is_behind_its_balancer_again(edited):
    assert edited.balanced == {edited.outputs["machines"][name]["id"] for name in ("web-0", "web-1", "db-0")}


@pytest.mark.engine
def test_a_rebuilt_machine_keeps_its_address_and_volume(cloud, applied, edited):
    assert f'{MACHINE_TYPES[cloud]}.db["db-0"]: Creation complete' in edited.printed
    before, after = (seen.outputs["machines"] for seen in (applied, edited))
    assert after["db-0"] | {"id": None} == before["db-0"] | {"id": None}
    assert after["web-0"] == before["web-0"]


@pytest.mark.engine
def test_a_group_that_a_rule_named_can_go_and_its_protected_volume_stays(applied, edited):
    batch = applied.outputs["machines"]["batch-0"]
    left = [key for key, found in edited.objects.items() if "-batch" in key + str(found.get("tags"))]
    assert left == [batch["volumes"]["scratch"]]


@pytest.mark.engine
def test_destroy_refuses_while_a_volume_is_protected_and_then_leaves_nothing(cloud, edited, destroyed):
    assert "prevent_destroy" in destroyed.refusal and 'db_data_must_exist["db-0"]' in destroyed.refusal
    assert destroyed.after_refusal == edited.objects
    assert [key for key in destroyed.objects if "NetworkWatcherRG" not in key or "/flowLogs/" in key] == []
