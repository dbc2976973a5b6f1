"""What the stand-in providers refuse of networks and balancers, and what they tell of them."""

import re
from ipaddress import IPv6Network

import pytest

from tests.changes.live import Live
from tests.sandbox.raw_resources import aws_subnet, azure_group, make, outputs_by_kind
from tests.support import on_each_cloud
from triptych import TriptychError
from triptych.clouds.azure.standin import network as azure_network
from triptych.testing import run


def azure(kind, logical_name="it", **inputs):
    return make(f"azure-native.network.{kind}", logical_name, **inputs)


def subnets(cloud, *ranges):
    if cloud == "aws":
        vpc = make("aws.ec2.Vpc")
        for cidr in ranges:
            make("aws.ec2.Subnet", cidr, vpcId=vpc.id, cidrBlock=cidr)
    elif cloud == "gcp":
        where = {"network": make("gcp.compute.Network", name="net").name, "region": "europe-west3"}
        for index, cidr in enumerate(ranges):
            make("gcp.compute.Subnetwork", f"s{index}", ipCidrRange=cidr, **where)
    else:
        where = {"resourceGroupName": azure_group()}
        where["virtualNetworkName"] = azure("VirtualNetwork", **where, virtualNetworkName="net").name
        for index, cidr in enumerate(ranges):
            azure("Subnet", f"s{index}", addressPrefix=cidr, **where)


@on_each_cloud
def test_subnets_may_not_overlap(cloud):
    run(lambda: subnets(cloud, "10.0.0.0/24", "10.0.1.0/24"))
    with pytest.raises(TriptychError, match="overlaps"):
        run(lambda: subnets(cloud, "10.0.0.0/23", "10.0.1.0/24"))


def aws_balancer(**inputs):
    subnet = aws_subnet()
    make(
        "aws.lb.LoadBalancer",
        name="api",
        loadBalancerType="network",
        internal=True,
        subnets=[subnet.id],
        **inputs,
    )


def azure_balancer(**parts):
    azure("LoadBalancer", resourceGroupName=azure_group(), **parts)


def flow_log_under_another_watcher():
    watcher = azure("NetworkWatcher", resourceGroupName=azure_group(), networkWatcherName="eyes")
    default = {"resourceGroupName": "NetworkWatcherRG", "networkWatcherName": "NetworkWatcher_uksouth"}
    azure("FlowLog", after=[watcher], location="uksouth", storageId="a", targetResourceId="b", **default)


ODD = {"owners": "ann, bob"}
REFUSED = {
    "a balancer's tag": (lambda: aws_balancer(tags=ODD), "the tag 'owners'"),
    "a target group's tag": (lambda: make("aws.lb.TargetGroup", tags=ODD), "the tag 'owners'"),
    "a role's tag": (lambda: make("aws.iam.Role", assumeRolePolicy="{}", tags=ODD), "the tag 'owners'"),
    "a log group's tag": (lambda: make("aws.cloudwatch.LogGroup", tags={"a?": "b"}), "the tag 'a"),
    "the last port": (
        lambda: azure_balancer(loadBalancingRules=[{"name": "a", "protocol": "Tcp", "frontendPort": 65535}]),
        "65534",
    ),
    "a barred probe": (
        lambda: azure_balancer(probes=[{"name": "a", "protocol": "Http", "port": 25, "requestPath": "/"}]),
        "cannot use port 25",
    ),
    "a missing gateway": (
        lambda: azure(
            "NatGateway", resourceGroupName=azure_group(), location="qatarcentral", sku={"name": "StandardV2"}
        ),
        "no StandardV2",
    ),
    "another watcher": (flow_log_under_another_watcher, "networkWatchers/eyes"),
}


@pytest.mark.parametrize(("program", "says"), REFUSED.values(), ids=REFUSED)
def test_what_the_cloud_refuses_is_refused(program, says):
    with pytest.raises(TriptychError, match=says):
        run(program)


def test_an_application_security_group_fills_up(monkeypatch):
    monkeypatch.setattr(azure_network, "_MAX_MEMBERS", 3)

    def members(count):
        where = {"resourceGroupName": azure_group()}
        groups = [{"id": azure("ApplicationSecurityGroup", **where).id}]
        for index in range(count):
            configuration = {"name": "primary", "applicationSecurityGroups": groups}
            azure("NetworkInterface", f"n{index}", ipConfigurations=[configuration], **where)

    run(lambda: members(3))
    with pytest.raises(TriptychError, match="already holds 3"):
        run(lambda: members(4))


def test_an_aws_balancer_tells_what_a_dns_alias_and_an_alarm_need():
    outputs = outputs_by_kind(aws_balancer)
    balancer = outputs["LoadBalancer"]
    assert re.fullmatch("Z[0-9A-Z]{13}", balancer["zoneId"])
    assert re.fullmatch("net/api/[0-9a-f]{16}", balancer["arnSuffix"])
    assert balancer["vpcId"] == outputs["Vpc"]["id"]
    assert outputs["Vpc"]["defaultSecurityGroupId"].startswith("sg-")


def test_a_vpc_that_asks_for_ipv6_gets_a_range_to_divide():
    outputs = outputs_by_kind(lambda: make("aws.ec2.Vpc", assignGeneratedIpv6CidrBlock=True))
    assert IPv6Network(outputs["Vpc"]["ipv6CidrBlock"]).prefixlen == 56


@pytest.mark.engine
def test_destroying_all_but_a_protected_volume_takes_an_aws_balancer(new_project):
    stack = Live(
        new_project,
        "aws",
        instances={"web": {"volumes": {"data": "10gb"}}},
        loadBalancers={"site": {"to": "web", "allow": {"network": 80}}},
    )
    stack.up()
    done = stack.pulumi("destroy", "--yes", "--skip-preview", "--exclude-protected")
    assert done.returncode == 0, done.stderr
    assert [each.kind for each in stack.resources()] == ["ebs.Volume"]
