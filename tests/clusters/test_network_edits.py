"""Edits of a live network in which the order of creating and deleting matters, and ids that azurerm is strict about."""

import json
from ipaddress import ip_address, ip_network

import pytest

from tests.rig import clouds
from tests.rig.azure import SUBSCRIPTION
from tests.support import cli, on_each_cloud

OLD = {"old": {"cidr": "10.0.32.0/20"}}


def export(folder, cloud, *options, **description):
    (folder / "a.json").write_text(json.dumps({"cloud": cloud, "region": "frankfurt"} | description))
    return cli("export", folder / "a.json", "-o", folder / "out", *options)


def export_errors(folder, cloud, **description):
    """A child module always counts as applied."""
    result = export(folder, cloud, "--child", **description)
    return result.stderr if result.exit_code else ""


@on_each_cloud
@pytest.mark.parametrize("cidr", ["10.0.32.0/20", "10.0.40.0/24", "10.0.32.0/19"])
def test_a_new_subnet_takes_the_range_of_an_old_one_only_once_that_is_gone(here, cloud, cidr):
    renamed = {"subnets": {"new": {"cidr": cidr}}}
    assert not export_errors(here, cloud, network={"subnets": OLD})
    assert "overlaps 'old'" in export_errors(here, cloud, network=renamed)
    assert not export_errors(here, cloud, network={"subnets": {"next": {"cidr": "10.0.64.0/20"}}})
    assert not export_errors(here, cloud, network=renamed)


@pytest.mark.terraform
@pytest.mark.parametrize("cloud", ["azure", pytest.param("gcp", marks=pytest.mark.thorough)])
def test_terraform_deletes_an_address_and_a_subnet_after_their_users_let_go(here, cloud):
    """NAT changes too: its links to the subnets that stay must still be deleted before they are made again."""
    spare = {"spare": {"cidr": "10.0.48.0/20"}}
    before = {
        "network": {"subnets": OLD | spare},
        "instances": {"web": {"public": True}, "app": {"subnet": "old"}},
    }
    after = {"network": {"subnets": spare, "nat": "per-zone"}, "instances": {"web": {}, "app": {}}}
    with clouds.cloud(cloud) as server:
        tofu = server.tofu(here / "out")
        for description in (before, after):
            assert export(here, cloud, **description).exit_code == 0
            tofu.init().apply()
        assert [key for key in server.resources if key.endswith("old")] == []
        web, app = map(tofu.output()["machines"].get, ("web-0", "app-0"))
    assert web["publicIp"] is None
    assert ip_address(app["privateIp"]) in ip_network("10.0.16.0/20")


@pytest.mark.terraform
def test_azurerm_takes_ids_in_whatever_case_they_were_typed(here):
    theirs = f"/subscriptions/{SUBSCRIPTION}/resourcegroups/Images/PROVIDERS/microsoft."
    network = f"{theirs}network/virtualnetworks/Subnets"
    group = {
        "public": True,
        "publicIp": f"{theirs}network/publicipaddresses/a",
        "identity": f"{theirs}managedidentity/userassignedidentities/Disks",
        "image": f"{theirs}compute/Galleries/g/Images/i/Versions/1.0.0",
    }
    existing = {"existing": network, "subnets": {"public": {"existing": f"{network}/Subnets/a"}}}
    assert export(here, "azure", network=existing, instances={"app": group}).exit_code == 0
    with clouds.cloud("azure") as server:
        assert server.tofu(here / "out").init().validate() == []
    identity = "/resourceGroups/Images/providers/Microsoft.ManagedIdentity/userAssignedIdentities/Disks"
    assert identity in (here / "out/machines.tf").read_text()
