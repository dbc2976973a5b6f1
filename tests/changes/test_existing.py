"""What a stack only uses is never changed or deleted."""

import pytest

from tests.changes import wiring
from tests.changes.live import Live
from tests.support import LEFT_BY_DESTROY, SUBNET, deploy, on_each_cloud

NETWORK = {"aws": "ec2.Vpc", "gcp": "compute.Network", "azure": "network.VirtualNetwork"}
_AZURE = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/theirs/providers/Microsoft."
OUTSIDE = {
    "aws": {
        "network": "vpc-0123456789abcdef0",
        "subnet": {f"zone{number}": f"subnet-0123456789abcdef{number}" for number in (1, 2, 3)},
        "identity": "their-profile",
        "publicIp": "203.0.113.7",
    },
    "gcp": {
        "network": "projects/theirs/global/networks/shared",
        "subnet": "projects/theirs/regions/europe-west3/subnetworks/shared",
        "identity": "app@theirs.iam.gserviceaccount.com",
        "publicIp": "203.0.113.7",
    },
    "azure": {
        "network": f"{_AZURE}Network/virtualNetworks/shared",
        "subnet": f"{_AZURE}Network/virtualNetworks/shared/subnets/shared",
        "identity": f"{_AZURE}ManagedIdentity/userAssignedIdentities/app",
        "publicIp": f"{_AZURE}Network/publicIPAddresses/app",
    },
}


@on_each_cloud
def test_things_outside_need_no_preparation(cloud):
    theirs = OUTSIDE[cloud]
    result = deploy(
        cloud,
        network={"existing": theirs["network"], "subnets": {"public": {"existing": theirs["subnet"]}}},
        instances={"app": {"public": True, "identity": theirs["identity"], "publicIp": theirs["publicIp"]}},
        loadBalancers={"front": {"to": "app", "public": True, "allow": {"internet": 443}}},
    )
    address = result.outputs["machines"]["app-0"]["publicIp"]
    assert address.startswith("192.0.2.") if cloud == "azure" else address == theirs["publicIp"]
    assert result.of_type(SUBNET[cloud]) == []


@pytest.mark.engine
@on_each_cloud
@pytest.mark.thorough
def test_another_stacks_network_is_left_as_it_was(cloud, new_project):
    owner = Live(new_project, cloud, "owner", network={"nat": "single"})
    owner.up()
    theirs = owner.resources()
    private = [
        each
        for each in theirs
        if each.type == SUBNET[cloud] and "private" in str([each.id, each.inputs.get("tags")])
    ]
    by_zone = sorted(private, key=lambda each: each.computed.get("availabilityZone"))
    subnet = {f"zone{n}": each.id for n, each in enumerate(by_zone, 1)} if cloud == "aws" else private[0].id
    tenant = Live(
        new_project,
        cloud,
        network={
            "existing": owner.resources(NETWORK[cloud])[0].id,
            "subnets": {"private": {"existing": subnet}},
        },
        instances={"db": {"count": 2, "volumes": {"data": "20gb"}, "allow": {"self": 7000}}},
        loadBalancers={"inside": {"to": "db", "allow": {"self": 5432}}},
        tags={"team": "tenant"},
    )
    tenant.up()
    assert wiring.backends(tenant) == {"tcp/5432": {"db-0", "db-1"}}
    assert all(each in tenant.resources() for each in theirs)
    tenant.destroy()
    assert all(each in owner.resources() for each in theirs)
    assert [each.kind for each in owner.resources() if each not in theirs] == LEFT_BY_DESTROY[cloud]

    owner.destroy()
    assert "does not exist any more" in tenant.failure()
