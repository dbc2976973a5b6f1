"""Apply, edit and destroy with the real providers."""

import json

import pytest

from tests.rig.tofu import TofuError
from tests.support import KEY
from tests.terraform.blueprints import MACHINE_TYPES, SECRETS, VOLUME_TYPES, triptych, write_stack
from tests.terraform.caller import copy_state, within, write_caller

pytestmark = pytest.mark.terraform

REPLACE = ["delete", "create"]
# Each edit of the shop's groups. Those that rebuild also give the machines that must be replaced.
REBUILDS = {
    "image": ({"db": {"image": "debian-12"}}, ["db_0"]),
    "user_data": ({"web": {"userData": "#cloud-config\npackages: [caddy]\n"}}, ["web_0", "web_1"]),
    "ssh_keys": ({"batch": {"sshKeys": [KEY]}}, ["batch_0"]),
    "rebuild": ({"db": {"rebuild": 1}}, ["db_0"]),
}
EDITS = {name: groups for name, (groups, _) in REBUILDS.items()} | {
    "nothing": {},
    "rule": {"db": {"allow": {"office": 5432}}},
    "count": {"web": {"count": 3}},
    "settings": {},
}
SETTINGS = {"tags": {"owner": "ops"}, "groups": {"web": {"size": "micro", "tags": {"tier": "edge"}}}}


def plan_edits(folder, cloud, server, applied, edits):
    """Each edit is a module of one root, and starts from its own copy of the applied state."""
    for name, groups in edits.items():
        file = write_stack(folder / "project", cloud, {"instances": groups})
        triptych("export", file, "--child", "-o", folder / name)
    write_caller(
        folder,
        cloud,
        {name: SECRETS | {"settings": SETTINGS if name == "settings" else {}} for name in edits},
    )
    copy_state(applied.state, folder, edits)
    return server.tofu(folder).init().plan(refresh=False)


@pytest.fixture(scope="session")
def day_two(cloud, server, applied, tmp_path_factory):
    return plan_edits(tmp_path_factory.mktemp("day-two"), cloud, server, applied, EDITS)


def test_the_module_is_formatted_and_valid(applied):
    applied.tofu.check_format()
    assert applied.tofu.validate() == []


def test_the_second_plan_is_empty(applied):
    assert applied.first_plan.changes.keys() == applied.second_plan.resources.keys()
    assert applied.second_plan.changes == {}
    assert {check["status"] for check in applied.second_plan.json["checks"]} == {"pass"}


def test_a_newer_image_changes_nothing(cloud, applied, day_two):
    assert within("nothing", day_two.resources).keys() == applied.second_plan.resources.keys()
    assert within("nothing", day_two.changes) == {}
    if cloud == "aws":
        rebuilt = within("rebuild", day_two.resources)["aws_instance.db_0"]
        assert rebuilt["after"]["ami"] != rebuilt["before"]["ami"]


@pytest.mark.parametrize("edit", REBUILDS)
def test_a_deliberate_change_replaces_that_groups_machines_and_nothing_else(cloud, day_two, edit):
    (groups, machines), changes = REBUILDS[edit], within(edit, day_two.changes)
    attachments = [
        at for at in changes if "_attachment." in at and at.split(".")[1].startswith(tuple(machines))
    ]
    replaced = [*(f"{MACHINE_TYPES[cloud]}.{name}" for name in machines), *attachments]
    triggers = {f"terraform_data.{group}_build": ["update"] for group in groups}
    assert changes == dict.fromkeys(replaced, REPLACE) | triggers


def test_a_new_rule_touches_only_the_firewall(cloud, day_two):
    assert (
        within("rule", day_two.changes)
        == {
            "aws": {"aws_security_group.db_rules": ["update"]},
            "gcp": {"google_compute_firewall.db_from_office": ["update"]},
            "azure": {"azurerm_network_security_group.db_rules": ["update"]},
        }[cloud]
    )


def test_a_higher_count_only_creates_though_a_peers_user_data_lists_the_group(cloud, day_two):
    changes = within("count", day_two.changes)
    assert f"{MACHINE_TYPES[cloud]}.web_2" in changes
    assert changes == {at: ["create"] for at in changes if ".web_2" in at}


def test_settings_change_size_and_tags_in_place(cloud, day_two, tmp_path):
    assert {tuple(actions) for actions in within("settings", day_two.changes).values()} == {("update",)}
    size, tags = {
        "aws": ("instance_type", "tags"),
        "gcp": ("machine_type", "labels"),
        "azure": ("size", "tags"),
    }[cloud]
    web, db = (
        within("settings", day_two.resources)[f"{MACHINE_TYPES[cloud]}.{name}_0"] for name in ("web", "db")
    )
    micro = write_stack(tmp_path, cloud, {"instances": {"web": {"size": "micro"}}})
    wanted = json.loads(triptych("check", micro, "--json"))["machines"]["web-0"]["type"]
    assert web["before"][size] != web["after"][size] == wanted
    assert db["before"][size] == db["after"][size]
    assert web["after"][tags] == web["before"][tags] | {"owner": "ops", "tier": "edge"}
    assert db["after"][tags] == db["before"][tags] | {"owner": "ops"}


def test_what_is_protected_cannot_be_replaced(cloud, server, applied, tmp_path):
    edits = {"machine": {"store": {"rebuild": 1}}, "volume": {"db": {"zone": 3}}}
    with pytest.raises(TofuError, match="prevent_destroy") as refusal:
        plan_edits(tmp_path, cloud, server, applied, edits)
    assert f"module.machine.{MACHINE_TYPES[cloud]}.store_0" in str(refusal.value)
    assert f"module.volume.{VOLUME_TYPES[cloud]}.db_0_data" in str(refusal.value)


@pytest.mark.engine
def test_a_rebuilt_machine_keeps_its_address_and_volume(cloud, applied, edited):
    assert f"{MACHINE_TYPES[cloud]}.db_0: Creation complete" in edited.printed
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
    assert "prevent_destroy" in destroyed.refusal and f"{VOLUME_TYPES[cloud]}.db_0_data" in destroyed.refusal
    assert destroyed.after_refusal == edited.objects
    assert [key for key in destroyed.objects if "NetworkWatcherRG" not in key or "/flowLogs/" in key] == []
