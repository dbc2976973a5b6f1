"""The stand-in providers' rules for balancers, identities and trees, and for what exists outside the sandbox."""

import re

import pulumi
import pytest

from tests.sandbox.raw_resources import (
    GROUP,
    ZONE,
    aws_subnet,
    azure_group,
    gcp_machine,
    gcp_subnet,
    make,
    outputs_by_kind,
)
from tests.support import on_each_cloud
from triptych import TriptychError
from triptych.testing import run

REGION = {"region": "europe-west3"}
NETWORK = f"{GROUP}/providers/Microsoft.Network"
MANAGEMENT_GROUPS = "/providers/Microsoft.Management/managementGroups/"
READER = "/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"


def aws_listeners(*protocols, internal=True, name="api"):
    balancer = make(
        "aws.lb.LoadBalancer",
        name=name,
        loadBalancerType="network",
        internal=internal,
        subnets=[aws_subnet().id],
    )
    group = make("aws.lb.TargetGroup", protocol="TCP", port=53)
    forward = [{"type": "forward", "targetGroupArn": group.id}]
    for protocol in protocols:
        make(
            "aws.lb.Listener",
            protocol,
            loadBalancerArn=balancer.id,
            port=53,
            protocol=protocol,
            defaultActions=forward,
        )


def two_aws_listeners_on_one_port():
    balancer = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/net/api/0"
    for protocol in ("TCP", "UDP"):
        make(
            "aws.lb.Listener",
            protocol,
            loadBalancerArn=balancer,
            port=53,
            protocol=protocol,
            defaultActions=[],
        )


def aws_spread(count):
    group, subnet = make("aws.ec2.PlacementGroup", strategy="spread"), aws_subnet()
    for index in range(count):
        make("aws.ec2.Instance", str(index), subnetId=subnet.id, placementGroup=group.id)


def gcp_service(name, groups=(), **inputs):
    backends = [{"group": group.id, "balancingMode": "CONNECTION"} for group in groups]
    check = make("gcp.compute.RegionHealthCheck", name, **REGION)
    inputs = {"protocol": "TCP", "backends": backends, "healthChecks": check.id} | inputs
    return make("gcp.compute.RegionBackendService", name, **REGION, **inputs)


def a_gcp_machine_in_two_balanced_groups():
    machine = gcp_machine("a", {"network": "default"})
    for name in "ab":
        gcp_service(name, [make("gcp.compute.InstanceGroup", name, zone=ZONE, instances=[machine.id])])


def gcp_rules(*ports, purpose="SHARED_LOADBALANCER_VIP", protocol="TCP"):
    inside = REGION | {"subnetwork": gcp_subnet().id}
    address = make("gcp.compute.Address", addressType="INTERNAL", purpose=purpose, **inside)
    inside |= {"backendService": gcp_service("api").id, "ipAddress": address.address, "ipProtocol": protocol}
    for index, port in enumerate(ports):
        make(
            "gcp.compute.ForwardingRule", f"r{index}", loadBalancingScheme="INTERNAL", ports=[port], **inside
        )


def azure_balancer(name, group, **inputs):
    frontend = {"name": "front", "subnet": {"id": f"{NETWORK}/virtualNetworks/theirs/subnets/a"}}
    inputs |= {"frontendIPConfigurations": [frontend], "backendAddressPools": [{"name": "pool"}]}
    return make(
        "azure-native.network.LoadBalancer", name, resourceGroupName=group, loadBalancerName=name, **inputs
    )


def azure_interface_in_pools(*pools):
    balancers = [azure_balancer(name, "rg") for name in "ab"]
    configuration = {
        "name": "primary",
        "loadBalancerBackendAddressPools": [{"id": f"{NETWORK}/loadBalancers/{pool}"} for pool in pools],
    }
    make(
        "azure-native.network.NetworkInterface",
        after=balancers,
        resourceGroupName="rg",
        ipConfigurations=[configuration],
    )


def azure_assignments(*roles):
    identity = make("azure-native.managedidentity.UserAssignedIdentity", resourceGroupName=azure_group())
    for index, role in enumerate(roles):
        inputs = {"scope": GROUP, "principalId": identity.principalId, "roleDefinitionId": role}
        make("azure-native.authorization.RoleAssignment", str(index), **inputs)


def a_name_used_before_it_is_made():
    rule = make("gcp.compute.Firewall", network="late", sourceRanges=["10.0.0.0/8"])
    make("gcp.compute.Network", name="late", after=[rule])


def node(cloud, name, parent=None, logical_name=None):
    if cloud == "aws":
        return make(
            "aws.organizations.OrganizationalUnit",
            logical_name or name,
            name=name,
            parentId=parent or "r-ab12",
        )
    if cloud == "gcp":
        return make(
            "gcp.organizations.Folder",
            logical_name or name,
            displayName=name,
            parent=parent or "organizations/1",
        )
    details = {"parent": {"id": parent or f"{MANAGEMENT_GROUPS}root"}}
    return make(
        "azure-native.management.ManagementGroup", logical_name or name, groupId=name, details=details
    )


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        (lambda: aws_listeners("UDP"), "a UDP listener cannot forward to a TCP target group"),
        (lambda: aws_listeners(internal=False), "has no internet gateway"),
        (lambda: aws_listeners(name="a" * 33), "over 32 characters"),
        (two_aws_listeners_on_one_port, "port 53 is already taken"),
        (lambda: aws_spread(8), "at most 7 instances in a zone"),
        (
            lambda: make("aws.iam.RolePolicyAttachment", role="a", policyArn="ReadOnlyAccess"),
            "no policy's ARN",
        ),
        (lambda: gcp_rules("80", "443", purpose="GCE_ENDPOINT"), "addresses/.* is already taken"),
        (lambda: gcp_rules("80", "80"), "addresses/.* is already taken"),
        (lambda: gcp_rules("53", protocol="UDP"), "is not UDP"),
        (lambda: gcp_service("a", [make("gcp.compute.InstanceGroup", zone=ZONE)]), "names no network"),
        (a_gcp_machine_in_two_balanced_groups, "at most one load-balanced instance group"),
        (lambda: gcp_machine("a", {}, scheduling={"provisioningModel": "SPOT"}), "must be preemptible"),
        (lambda: make("gcp.serviceaccount.Account", accountId="a" * 31), "6 to 30"),
        (a_name_used_before_it_is_made, "does not wait for it"),
        (lambda: azure_interface_in_pools("a/backendAddressPools/other"), "Pools/other does not exist"),
        (
            lambda: azure_interface_in_pools("a/backendAddressPools/pool", "b/backendAddressPools/pool"),
            "at most one public load balancer and one internal",
        ),
        (
            lambda: azure_balancer("a", "rg", probes=[{"name": "p", "port": 80, "protocol": "Http"}]),
            "requestPath",
        ),
        (lambda: azure_assignments("Reader"), "not the id of a role definition"),
        (lambda: azure_assignments(READER, READER), "already taken"),
        (lambda: [node("aws", "a", logical_name=each) for each in "xy"], "the name 'a' .* already taken"),
        (lambda: [node("gcp", "ops", logical_name=each) for each in "xy"], "the name 'ops' .* already taken"),
    ],
)
def test_the_cloud_refuses(program, reason):
    with pytest.raises(TriptychError, match=reason):
        run(program)


def test_ids_and_outputs_have_their_real_forms():
    def program():
        aws_listeners("TCP")
        make(
            "aws.iam.InstanceProfile",
            name="web",
            role=make("aws.iam.Role", name="web", assumeRolePolicy="{}").id,
        )
        make("gcp.serviceaccount.Account", accountId="workers")
        azure_assignments(READER)
        for cloud in ("aws", "gcp", "azure"):
            node(cloud, "platform")

    made = outputs_by_kind(program)
    assert made["Role"]["id"] == made["InstanceProfile"]["id"] == "web"
    assert re.fullmatch(
        r"arn:aws:elasticloadbalancing:us-east-1:\d{12}:listener/net/api/\w{16}/\w{16}",
        made["Listener"]["id"],
    )
    assert re.fullmatch(r"api-\w{16}\.elb\.us-east-1\.amazonaws\.com", made["LoadBalancer"]["dnsName"])
    assert made["Account"]["member"] == "serviceAccount:workers@sandbox.iam.gserviceaccount.com"
    assert re.fullmatch(
        rf"{GROUP}/providers/Microsoft.Authorization/roleAssignments/[-\w]{{36}}",
        made["RoleAssignment"]["id"],
    )
    assert re.fullmatch(r"ou-ab12-\w{8}", made["OrganizationalUnit"]["id"])
    assert made["Folder"]["id"] == f"folders/{made['Folder']['folderId']}"
    assert made["ManagementGroup"]["id"] == f"{MANAGEMENT_GROUPS}platform"


@on_each_cloud
def test_a_tree_goes_exactly_as_deep_as_the_cloud_allows(cloud):
    def chain(levels):
        parent = None
        for level in range(levels):
            parent = node(cloud, f"level-{level}", parent).id

    most = {"aws": 5, "gcp": 10, "azure": 6}[cloud]
    assert len(run(lambda: chain(most)).resources) == most
    with pytest.raises(TriptychError, match=f"would have {most + 1} levels"):
        run(lambda: chain(most + 1))


@pytest.mark.parametrize("cloud", ["aws", "gcp"])
def test_names_need_differ_only_among_siblings_and_case_counts(cloud):
    def program():
        node(cloud, "prod", node(cloud, "Prod").id, "inner")
        node(cloud, "prod")

    assert len(run(program).resources) == 3


def test_lookups_take_what_is_outside_on_trust_and_tell_the_same_each_time():
    def look_up(function, **arguments):
        return pulumi.runtime.invoke(f"aws:ec2/{function}:{function}", arguments).value

    def program():
        subnets = [f"subnet-0123456789abcdef{digit}" for digit in "0120"]
        pulumi.export("zones", [look_up("getSubnet", id=each)["availabilityZone"] for each in subnets])
        owned = look_up("getElasticIp", publicIp="203.0.113.7")
        make("aws.ec2.EipAssociation", allocationId=owned["id"])
        image = look_up("getAmi", owners=["099720109477"])["id"]
        pulumi.export(
            "owner", look_up("getAmi", filters=[{"name": "image-id", "values": [image]}])["ownerId"]
        )

    result = run(program)
    first, second, third, again = result.outputs["zones"]
    assert (len({first, second, third}), again, result.outputs["owner"]) == (3, first, "099720109477")
    assert result.resources[0].outputs["publicIp"] == "203.0.113.7"
