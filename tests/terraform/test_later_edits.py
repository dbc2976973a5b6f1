"""Edits of the shop, judged by the real provider's own plan against the applied state."""

import json
import re
import shutil

import pytest

from tests.rig.tofu import TofuError
from tests.terraform.addresses import address
from tests.terraform.blueprints import (
    MACHINE_TYPES,
    SECRETS,
    SHOP,
    VOLUME_TYPES,
    contents,
    triptych,
    write_stack,
)
from tests.terraform.caller import copy_state, in_the_cloud, within, write_caller

pytestmark = pytest.mark.terraform

REPLACE = ["delete", "create"]
NO_ROUTES = {"network": {"routes": None}}


def groups(**edits):
    return {"instances": edits}


def front(*ports):
    return {"loadBalancers": {"front": {"allow": {"internet": list(ports)}}}}


# These also give the machines that must be replaced first. Those of different groups share a plan.
REBUILDS = {
    "image": (groups(db={"image": "debian-12"}), ["db-0"]),
    "user_data": (groups(web={"userData": "#cloud-config\npackages: [caddy]\n"}), ["web-0"]),
    "rebuild": (groups(db={"rebuild": 1}, web={"replicas": {"web-1": {"rebuild": 1}}}), ["db-0", "web-1"]),
}
EDITS = {name: edit for name, (edit, _) in REBUILDS.items()} | {
    "nothing": {},
    "additions": groups(web={"count": 5}, db={"volumes": {"wal": "50gb"}}, cache={"subnet": "more"})
    | {"network": {"subnets": {"more": {"cidr": "10.0.48.0/20"}}}},
    "disabled": groups(web={"replicas": {"web-0": {"enabled": False}}}),
    "rules": groups(db={"allow": {"office": 5432}}, web={"allow": {"internet": [443]}}),
    "growth": groups(db={"size": "8cpu-32gb", "disk": "60gb", "volumes": {"data": {"size": "600gb"}}}),
    "ports": front(443, "udp/443", 8443),
    "switches": groups(db={"forwarding": True})
    | {"loadBalancers": {"front": {"health": "tcp:80"}, "inner": {"health": "http:5432/up"}}},
    "settings": {},
}
SETTINGS = {"tags": {"owner": "ops"}, "groups": {"web": {"size": "micro", "tags": {"tier": "edge"}}}}


def plan_edits(folder, cloud, server, applied, edits, *options):
    """Each edit is exported over the shop as a module of one root, and has its own copy of the applied state."""
    triptych("export", write_stack(folder / "project", cloud), "--child", "-o", folder / "shop")
    for name, edit in edits.items():
        shutil.copytree(folder / "shop", folder / name)
        triptych("export", write_stack(folder / "project", cloud, edit), "-o", folder / name, *options)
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


def planned(edit, day_two):
    return in_the_cloud(within(edit, day_two.changes))


def having(actions, changes):
    return {at for at, each in changes.items() if each == actions}


def test_reordering_changes_no_byte(cloud, applied, tmp_path):
    def backwards(value):
        if isinstance(value, dict):
            return {key: backwards(each) for key, each in reversed(value.items())}
        return value[::-1] if isinstance(value, list) else value

    triptych(
        "export", write_stack(tmp_path / "project", cloud, blueprint=backwards(SHOP)), "-o", tmp_path / "out"
    )
    assert contents(tmp_path / "out") == applied.files


def test_a_newer_image_changes_nothing(cloud, applied, day_two):
    assert within("nothing", day_two.resources).keys() == applied.second_plan.resources.keys()
    assert within("nothing", day_two.changes) == {}
    if cloud == "aws":
        rebuilt = within("rebuild", day_two.resources)['aws_instance.db["db-0"]']
        assert rebuilt["after"]["ami"] != rebuilt["before"]["ami"]


def test_additions_replace_nothing_though_a_peers_user_data_lists_the_group(cloud, day_two):
    changes = planned("additions", day_two)
    created = having(["create"], changes)
    assert created >= {address(MACHINE_TYPES[cloud], name) for name in ("web-2", "web-4", "cache-0")}
    assert address(VOLUME_TYPES[cloud], "db-0-wal") in created
    joining = {
        "aws": "aws_lb_target_group_attachment.",
        "gcp": "google_compute_instance_group_membership.",
        "azure": "azurerm_network_interface_backend_address_pool_association.",
    }
    assert [at for at in created if at.startswith(joining[cloud]) and "web-4" in at]
    assert changes.keys() - created == having(["update"], changes)


def test_disabling_a_machine_deletes_only_that_one(cloud, day_two):
    changes = planned("disabled", day_two)
    assert changes[address(MACHINE_TYPES[cloud], "web-0")] == ["delete"]
    others = {at: actions for at, actions in changes.items() if actions != ["delete"] or "web-0" not in at}
    # On GCP it was alone in its zone, whose instance group and spread policy go too.
    emptied = {
        'google_compute_instance_group.web_in_public["1"]': ["delete"],
        'google_compute_resource_policy.web_spread["1"]': ["delete"],
        "google_compute_region_backend_service.front_lb_tcp": ["update"],
        "google_compute_region_backend_service.front_lb_udp": ["update"],
    }
    assert others == (emptied if cloud == "gcp" else {})


def test_a_rule_that_comes_or_goes_touches_only_the_firewall(cloud, day_two):
    firewalls = {
        "aws": ["aws_security_group.db_rules", "aws_security_group.web_rules"],
        "gcp": ["google_compute_firewall.db_from_office", "google_compute_firewall.web_from_internet"],
        "azure": ["azurerm_network_security_group.db_rules", "azurerm_network_security_group.web_rules"],
    }
    assert planned("rules", day_two) == {at: ["update"] for at in firewalls[cloud]}


def test_a_larger_size_and_larger_disks_are_updates(cloud, day_two):
    grown = [address(MACHINE_TYPES[cloud], "db-0"), address(VOLUME_TYPES[cloud], "db-0-data")]
    assert planned("growth", day_two) == {at: ["update"] for at in grown}


@pytest.mark.parametrize("edit", REBUILDS)
def test_a_deliberate_change_replaces_those_machines_and_their_attachments(cloud, day_two, edit):
    (_, machines), changes = REBUILDS[edit], planned(edit, day_two)
    attachments = [
        at for at in changes if re.search(rf"_(attachment|membership)\..*({'|'.join(machines)})", at)
    ]
    replaced = [*(address(MACHINE_TYPES[cloud], name) for name in machines), *attachments]
    assert changes == dict.fromkeys(replaced, REPLACE)


def test_a_balancer_gains_and_loses_a_port_and_its_other_ports_are_not_touched(day_two):
    changes = planned("ports", day_two)
    created, deleted = having(["create"], changes), having(["delete"], changes)
    assert created and {at.replace("8443", "80") for at in created} == deleted
    for at in changes.keys() - created - deleted:
        assert changes[at] == ["update"] and re.search(r"(security_group|firewall)\.", at), at


def test_forwarding_and_the_kind_of_health_check_change_in_place(cloud, day_two):
    holder = {
        "aws": "aws_network_interface",
        "gcp": "google_compute_instance",
        "azure": "azurerm_network_interface",
    }
    checks = {
        "aws": [
            f"aws_lb_target_group.{name}"
            for name in ("front_lb_tcp_80", "front_lb_tcp_udp_443", "inner_lb_tcp_5432", "inner_lb_udp_53")
        ],
        "gcp": ["google_compute_region_health_check.front_lb", "google_compute_region_health_check.inner_lb"],
        "azure": ["azurerm_lb_probe.front_lb", "azurerm_lb_probe.inner_lb"],
    }
    assert planned("switches", day_two) == {
        at: ["update"] for at in [address(holder[cloud], "db-0"), *checks[cloud]]
    }


def test_settings_change_size_and_tags_in_place(cloud, day_two, tmp_path):
    assert {tuple(actions) for actions in planned("settings", day_two).values()} == {("update",)}
    size, tags = {
        "aws": ("instance_type", "tags"),
        "gcp": ("machine_type", "labels"),
        "azure": ("size", "tags"),
    }[cloud]
    web, db = (
        within("settings", day_two.resources)[address(MACHINE_TYPES[cloud], name)]
        for name in ("web-0", "db-0")
    )
    micro = write_stack(tmp_path, cloud, groups(web={"size": "micro"}))
    wanted = json.loads(triptych("check", micro, "--json"))["machines"]["web-0"]["type"]
    assert web["before"][size] != web["after"][size] == wanted
    assert db["before"][size] == db["after"][size]
    assert web["after"][tags] == web["before"][tags] | {"owner": "ops", "tier": "edge"}
    assert db["after"][tags] == db["before"][tags] | {"owner": "ops"}


def test_what_is_protected_cannot_be_replaced_even_if_the_export_is_forced(cloud, server, applied, tmp_path):
    edits = {"forced": groups(store={"rebuild": 1}, db={"zone": 3})}
    with pytest.raises(TofuError, match="prevent_destroy") as refusal:
        plan_edits(tmp_path, cloud, server, applied, edits, "--force")
    assert f"module.forced.{address(MACHINE_TYPES[cloud], 'store-0')}" in str(refusal.value)
    assert f"module.forced.{address(VOLUME_TYPES[cloud], 'db-0-data')}" in str(refusal.value)


def test_an_edit_that_would_do_damage_is_refused_before_terraform_sees_it(cloud, applied):
    before = contents(applied.tofu.folder)
    project = applied.tofu.folder.parent / "project"
    for edit, options, cause in [
        (groups(db={"volumes": {"data": {"size": "400gb"}}}), [], "shrink"),
        (groups(db={"zone": 3}), [], "zone"),
        (
            groups(gate={"enabled": False}, heir={"privateIp": "10.0.16.10"}) | NO_ROUTES,
            [],
            "still belongs to gate-0",
        ),
        ({}, ["--region", "oregon"], "region"),
        ({}, ["--cloud", "aws" if cloud == "gcp" else "gcp"], "cloud"),
    ]:
        printed = triptych(
            "export", write_stack(project, cloud, edit), "-o", applied.tofu.folder, *options, status=1
        )
        assert cause in printed and "--force" in printed
    assert contents(applied.tofu.folder) == before
