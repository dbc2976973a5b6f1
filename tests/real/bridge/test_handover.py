"""The steps of "From Pulumi to Terraform", on what the engine made with the real providers.

The bridge cannot serve Azure. In tests/terraform/test_import.py its ids are the engine's, but an earlier Terraform
apply made the objects.
"""

import shutil
from copy import deepcopy

import pytest

from tests.changes.disks import ServedDisks, group
from tests.real.bridge.commands import report
from tests.real.features.stacks import OnTheBridge, beside_outsiders
from tests.rig.bridge.live import Bridged
from tests.support import ROOT
from tests.terraform.blueprints import CANARY, MACHINE_TYPES, SECRETS, write_stack
from tests.terraform.handover import UPDATED_IN_STATE

pytestmark = pytest.mark.real

# Settings of GCP's folders and projects that only Terraform's state holds.
UPDATED_IN_A_TREE = {"aws": set(), "gcp": {"auto_create_network", "deletion_policy", "deletion_protection"}}


def export(live, folder, *options):
    done = live.triptych("export", live.stack, "-o", folder, *options)
    assert done.returncode == 0, done.stdout + done.stderr


def hand_over(live, folder, variables=None, left=()):
    """Returns OpenTofu's driver, the attributes that its plan updated, and the writes that its apply made."""
    server, made = live.server, live.state()
    export(live, folder, "--import", live.stack)
    tofu = server.tofu(folder).init()
    plan = tofu.plan(variables=variables)
    assert len(plan.imports) == len([each for each in made if each["id"] not in left])
    triggers = {at: ["create"] for at in plan.resources if at.startswith("terraform_data.")}
    assert {at: actions for at, actions in plan.changes.items() if actions != ["update"]} == triggers
    changes = [plan.resources[at] for at in plan.imports]
    updated = {
        name for each in changes for name, old in each["before"].items() if each["after"].get(name) != old
    }

    before = deepcopy(server.requests)
    assert CANARY not in tofu.apply(variables=variables)
    writes = [write for key, each in server.requests.items() for write in each[len(before.get(key, ())) :]]
    assert live.pulumi("stack", "rm", "--force", "--preserve-config", "--yes").returncode == 0
    export(live, folder)
    assert not (folder / "imports.tf").exists()
    assert tofu.plan(variables=variables).changes == {}
    return tofu, updated, writes


def test_a_stack_with_one_of_everything(cloud, server, tmp_path):
    live = Bridged(write_stack(tmp_path / "shop", cloud).parent, server, "dev", include="blueprint.yaml")
    report(live, "up", "--yes")
    machines = {each["id"] for each in live.state() if each["type"].endswith(":Instance")}
    objects = deepcopy(server.resources)
    server.publish_newer_images()

    tofu, updated, writes = hand_over(live, tmp_path / "module", SECRETS)
    assert (updated, writes) == (UPDATED_IN_STATE[cloud], [])
    assert server.resources == objects
    assert {
        each["id"] for at, each in tofu.state().items() if at.startswith(f"{MACHINE_TYPES[cloud]}.")
    } == machines


def test_the_organization(cloud, new_project, server, tmp_path):
    shutil.copy(ROOT / "examples/organization.yaml", new_project / "stacks")
    live = Bridged(new_project, server, include="organization.yaml")
    del live.config["region"]
    live.up()
    members = deepcopy(server.hierarchy)

    _, updated, writes = hand_over(live, tmp_path / "module")
    assert (updated, writes) == (UPDATED_IN_A_TREE[cloud], [])
    assert server.hierarchy == members


def test_restored_and_adopted_disks_with_schedules(cloud, new_project, server, tmp_path):
    """db-0 has an adopted disk, and db-1 a restored one beside the disk that it followed. No line says so any more."""
    disks, live = ServedDisks(server), Bridged(new_project, server, instances={})
    live.groups["db"] = group(snapshots=True, existing={"db-0": disks.add_volume(10, zone=1)})
    live.up()
    kept, restored = live.machines["db-1"]["volumes"]["data"], {"snapshots": True, "generation": {"db-1": 2}}
    live.groups["db"] = group(**restored, **{"from": {"db-1": disks.add_snapshot(10)}})
    live.up()
    live.groups["db"] = group(**restored)
    live.up()
    objects = deepcopy(server.resources)

    _, updated, writes = hand_over(live, tmp_path / "module", left=[kept])
    assert (updated - UPDATED_IN_STATE[cloud], writes) == (set(), [])
    assert server.resources == objects


def test_scaled_groups_names_and_joined_networks(server, here):
    stack = OnTheBridge(here, server, beside_outsiders(server))
    stack.deploy()
    server.set_count(stack.outputs["groups"]["web"]["scale"]["id"], 5)
    before = (server.scaled_groups(), server.records())

    _, _, writes = hand_over(stack.live, here / "module", {"secret_eastKey": "not_a_real_key"})
    assert (server.scaled_groups(), server.records()) == before
    # AWS's provider sends a group's own values again when it adds `instance_refresh` to the state.
    assert [each for each in writes if each.action != "UpdateAutoScalingGroup"] == []
