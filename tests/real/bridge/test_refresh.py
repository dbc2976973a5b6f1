"""Changes made by hand are seen through the real providers, so an empty report in the other tests means something."""

import pytest

from tests.real.bridge.commands import report
from tests.rig.bridge.live import Bridged

pytestmark = pytest.mark.real

WEB = {"public": True, "allow": {"internet": 443}, "tags": {"team": "shop"}}


def forwards(live):
    machine = live.machines["web-0"]["id"]
    if live.cloud == "gcp":
        return live.server.resources[machine].get("canIpForward", False)
    [found] = live.server.client("ec2", "eu-central-1").describe_instances()["Reservations"]
    return not found["Instances"][0]["SourceDestCheck"]


def tamper_on_aws(server, machine):
    ec2 = server.client("ec2", "eu-central-1")
    ec2.create_tags(Resources=[machine], Tags=[{"Key": "team", "Value": "other"}])
    [group] = [
        each for each in ec2.describe_security_groups()["SecurityGroups"] if "web-rules" in each["GroupName"]
    ]
    ec2.authorize_security_group_ingress(
        GroupId=group["GroupId"], IpProtocol="tcp", FromPort=22, ToPort=22, CidrIp="0.0.0.0/0"
    )
    [interface] = ec2.describe_network_interfaces()["NetworkInterfaces"]
    ec2.modify_network_interface_attribute(
        NetworkInterfaceId=interface["NetworkInterfaceId"], SourceDestCheck={"Value": False}
    )


def tamper_on_gcp(server, machine):
    server.resources[machine]["labels"]["team"] = "other"
    server.resources[machine]["canIpForward"] = True
    [rule] = [each for each in server.resources.values() if each.get("sourceRanges") and "allowed" in each]
    rule["allowed"][0]["ports"].append("22")


def test_a_tag_a_port_and_forwarding_are_found_and_put_back(cloud, new_project, server):
    live = Bridged(new_project, server, instances={"web": WEB})
    live.up()
    {"aws": tamper_on_aws, "gcp": tamper_on_gcp}[cloud](server, live.machines["web-0"]["id"])

    drift = report(live, "drift", status=3)["drift"]
    found = {each["field"]: (each["expected"], each["actual"]) for each in drift}
    assert found.pop("tags.team") == ("shop", "other")
    assert found.pop("allow") == (
        ["tcp/443 from 0.0.0.0/0"],
        ["tcp/22 from 0.0.0.0/0", "tcp/443 from 0.0.0.0/0"],
    )
    assert found.keys() == {{"aws": "sourceDestCheck", "gcp": "canIpForward"}[cloud]}

    assert "web-0" in live.refresh().names("update")
    assert live.up().ops == {"update"}
    assert not forwards(live)
    assert report(live, "drift")["drift"] == []


def test_forwarding_goes_off_after_a_refresh(new_project, server):
    """The bridge then takes an argument's last value for its default, so leaving it out would not reset it."""
    live = Bridged(new_project, server, instances={"web": WEB | {"forwarding": True}})
    live.up()
    assert forwards(live)

    live.refresh()
    del live.groups["web"]["forwarding"]
    steps = live.up()
    assert not forwards(live)
    assert steps.ops == {"update"}


@pytest.mark.parametrize("cloud", ["gcp"])
def test_moved_disks_are_found_and_put_back_though_a_refresh_masks_them(new_project, server):
    def attached():
        return {name: sorted(disk["source"] for disk in disks_of(name)) for name in live.machines}

    def disks_of(name):
        return server.resources[live.machines[name]["id"]]["disks"]

    group = {"public": True, "count": 3, "zone": 1, "volumes": {"data": "10gb", "log": "10gb"}}
    live = Bridged(new_project, server, instances={"db": group})
    live.up()
    before = attached()
    disks_of("db-0").pop()
    other = {"deviceName": "other", "source": before["db-1"][0].replace("db-1", "other")}
    disks_of("db-1").append(disks_of("db-1")[-1] | other)

    drift = report(live, "drift", status=3)["drift"]
    found = {each["resource"]: each["actual"] for each in drift if each["field"] == "attachedDisks"}
    assert (len(drift), found["db-1"]) == (2, "[changed]")
    assert [disk["deviceName"] for disk in found["db-0"]] == ["data"]

    report(live, "reconcile", "--yes")
    assert attached() == before
