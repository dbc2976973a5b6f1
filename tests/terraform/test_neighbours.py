"""A module that version 0.1.0 exported is upgraded, and a second one moves into its network."""

import re
import shutil
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from tests.rig import clouds, tools
from tests.rig.documents import merge_patch
from tests.terraform.addresses import address
from tests.terraform.blueprints import MACHINE_TYPES, triptych, write_stack
from tests.terraform.caller import in_the_cloud
from tests.terraform.deployments import deploy, export_and_apply
from tests.terraform.evidence import DIFFERENCES, differences, twins
from tests.terraform.handover import as_the_server_knows_them
from triptych.core.driver import get_driver

pytestmark = [pytest.mark.terraform, pytest.mark.engine]

RELEASED = Path(__file__).parent / "released"
# An upgrade states each volume's baseline, which moto does not fill in.
UPDATED_IN_PLACE = {
    "aws": {address("aws_ebs_volume", name): ["update"] for name in ("app-0-data", "app-1-data")},
    "gcp": {},
    "azure": {},
}
APPLIED_ELSEWHERE = {
    "aws_availability_zone",  # An example plans this lookup.
    "aws_ebs_volumes",  # tests/real/test_disk_sources.py
    "aws_ec2_instance_state",  # tests/real/test_export_rollouts.py
    "azurerm_virtual_machine_run_command",  # tests/real/test_key_changes.py
    "google_secret_manager_secret_iam_member",  # tests/real/test_keys_and_secrets.py
}


@pytest.fixture(scope="module")
def office(cloud, tmp_path_factory):
    """The released export, applied on a server of its own, along with an address and an identity to lend."""
    folder = tmp_path_factory.mktemp("office") / "module"
    shutil.copytree(RELEASED / cloud, folder)
    shutil.copy(Path(__file__).parent / "lent" / f"{cloud}.tf", folder / "lent.tf")
    tools.install()
    with clouds.cloud(cloud) as server:
        tofu = server.tofu(folder).init()
        tofu.apply()
        yield SimpleNamespace(server=server, tofu=tofu, lent=tofu.output()["lent"])


def plan_again(cloud, office, tmp_path, edit, refresh):
    blueprint = merge_patch(yaml.safe_load((RELEASED / "office.yaml").read_text()), edit)
    (tmp_path / "office.yaml").write_text(yaml.safe_dump(blueprint))
    shutil.copytree(office.tofu.folder, tmp_path / "module", symlinks=True)
    triptych("export", tmp_path / "office.yaml", "--cloud", cloud, "-o", tmp_path / "module")
    own = tmp_path / "module/lent.tf"  # A user's own files must follow the new addresses.
    text = re.sub(r"\.main_public_(\d)", r'.main["public-\1"]', own.read_text())
    own.write_text(text.replace(".main_public.", '.main["public"].'))
    return office.server.tofu(tmp_path / "module").plan(refresh=refresh).changes


def test_upgrading_replaces_nothing(cloud, office, tmp_path):
    assert in_the_cloud(plan_again(cloud, office, tmp_path, {}, refresh=True)) == UPDATED_IN_PLACE[cloud]


def test_the_first_export_after_upgrading_can_rebuild_one_machine(cloud, office, tmp_path):
    edit = {"instances": {"app": {"replicas": {"app-1": {"rebuild": 1}}}}}
    changes = in_the_cloud(plan_again(cloud, office, tmp_path, edit, refresh=False))
    attachments = [at for at in changes if at.endswith('_attachment.app_data["app-1"]')]
    replaced = {at: ["delete", "create"] for at in [address(MACHINE_TYPES[cloud], "app-1"), *attachments]}
    assert changes == UPDATED_IN_PLACE[cloud] | replaced


@pytest.fixture(scope="module")
def guest(cloud, office, sandbox_home, tmp_path_factory):
    lent, server, folder = office.lent, office.server, tmp_path_factory.mktemp("guest")
    blueprint = {
        "region": "frankfurt",
        "network": {"existing": lent["network"], "subnets": {"public": {"existing": lent["subnet"]}}},
        "instances": {
            "guest": {
                "public": True,
                "publicIp": lent["address"],
                "identity": lent["identity"],
                "privateIp": "10.0.0.100",
                "allow": {"internet": 443},
            }
        },
        "loadBalancers": {"inner": {"to": "guest", "subnet": "public", "allow": {"instances": 8080}}},
    }
    file = write_stack(folder / "project", cloud, blueprint=blueprint)
    before = deepcopy((server.resources, server.requests))
    stack, applied = deploy(file), export_and_apply(file, folder / "module", server)
    triptych("export", file, "-o", folder / "heir", "--import", "dev", "--sandbox")
    with as_the_server_knows_them(folder / "heir" / "imports.tf", stack.resources, applied):
        import_plan = server.tofu(folder / "heir").init().plan()
    applied.tofu.destroy("-refresh=false")
    return SimpleNamespace(before=before, stack=stack, import_plan=import_plan, **vars(applied))


@pytest.mark.thorough
def test_a_guest_has_the_address_and_the_identity_that_it_was_lent(office, guest):
    machine = guest.outputs["machines"]["guest-0"]
    assert (machine["publicIp"], machine["privateIp"]) == (office.lent["ip"], "10.0.0.100")
    assert office.lent["identity"] in str(office.server.requests[machine["id"]][0].body)
    assert guest.second_plan.changes == {}


@pytest.mark.thorough
def test_a_guest_comes_and_goes_without_changing_what_existed(office, guest):
    resources, requests = guest.before
    assert office.server.resources == resources
    later = {
        write.action
        for key, writes in requests.items()
        for write in office.server.requests[key][len(writes) :]
    }
    assert later == ({"AssociateAddress"} if office.server.name == "aws" else set())


@pytest.mark.thorough
def test_a_guests_inputs_reach_the_provider(cloud, guest):
    pairs = twins(guest.stack, guest)
    found = {path for twin in pairs for path in differences(twin.inputs, twin.values, twin.type)}
    looked_up = {"EipAssociation.allocationId"} if cloud == "aws" else set()  # in each tool's own store
    assert found - DIFFERENCES[cloud].keys() == looked_up


@pytest.mark.thorough
def test_a_guest_is_handed_over_with_nothing_replaced(guest):
    assert guest.import_plan.imports.keys() == in_the_cloud(guest.first_plan.changes).keys()
    assert all(actions == ["update"] for actions in in_the_cloud(guest.import_plan.changes).values())


@pytest.mark.thorough
def test_the_shop_and_the_guest_apply_every_type_that_can_be_exported(cloud, applied, guest):
    """But for those of a tree, of snapshot schedules and of `tests/real/features`, which have tests of their own."""
    wanted = {
        each.terraform
        for each in get_driver(cloud).types
        if each.feature not in ("organization", "snapshots", "scale", "dns", "tunnel", "peers", "vpn")
    }
    applied_types = {each["type"] for seen in (applied, guest) for each in seen.state["resources"]}
    assert wanted - APPLIED_ELSEWHERE <= applied_types
