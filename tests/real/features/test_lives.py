"""Scaled groups, names, IPv6 and joined networks go up, take edits and come down with the real providers.

The servers keep a count and note each roll. No group starts or heals a machine, and no name is resolved.
"""

from ipaddress import IPv4Address, IPv6Address

import pytest

from tests.real.features.stacks import TARGETS, beside_outsiders, sample

pytestmark = pytest.mark.real

FRANKFURT = {"region": "frankfurt", "channel": "beta"}
SITE = {"to": "web", "public": True, "allow": {"internet": 80}}


def test_the_company(stack_of, server):
    stack = stack_of(sample("company"))
    stack.deploy()
    stack.assert_settled()
    web, worker = stack.scaled("web"), stack.scaled("worker")
    assert (web["min"], web["max"], web["count"], worker["count"]) == (2, 10, 2, 3)
    databases = [stack.outputs["machines"][f"db-{index}"]["privateIp"] for index in range(3)]
    assert server.records()["db.shop.internal", "A"] == sorted(databases)
    assert server.records()["pg.shop.internal", "A"] == [stack.outputs["loadBalancers"]["pg"]["host"]]

    stack.edit(instances={"db": {"protect": False}}).deploy()
    stack.destroy()
    assert (server.scaled_groups(), server.records()) == ({}, {})


def test_every_feature_at_once(stack_of, server):
    stack = stack_of(beside_outsiders(server))
    outsiders = set(server.resources)
    stack.deploy()
    stack.assert_settled()
    machines, records = stack.outputs["machines"], server.records()
    edge = [machines["edge-0"], machines["edge-1"]]
    assert records["example.com", "A"] == sorted(each["publicIp"] for each in edge)
    assert list(map(IPv6Address, records["first.example.com", "AAAA"])) == [
        IPv6Address(edge[0]["publicIpv6"])
    ]
    assert records["www.example.com", "A"] == [stack.outputs["loadBalancers"]["site"]["host"]]
    assert machines["db-0"]["publicIpv6"] is None
    gateways = set(map(IPv4Address, stack.outputs["vpn"]["east"]["gateways"]))
    assert len(gateways) == (4 if server.name == "aws" else 2)
    assert stack.outputs["peers"]["hub"]["id"]
    assert "not_a_real_key" not in stack.printed

    without_hub = {"instances": {"db": {"allow": {"hub": None}}}, "network": {"peers": None}}
    stack.edit(**without_hub, dns={"records": {"www": "edge-1", "first": None}}).deploy()
    stack.assert_settled()
    assert stack.outputs["machines"] == machines
    assert server.records()["www.example.com", "A"] == [edge[1]["publicIp"]]
    assert ("first.example.com", "A") not in server.records()

    stack.destroy()
    left = [each for each in set(server.resources) - outsiders if "NetworkWatcherRG" not in each]
    assert (server.records(), [each for each in left if "/providers/" in each or "/" not in each]) == ({}, [])


def test_a_live_stack_gains_the_networks_features_and_keeps_its_machines(stack_of, server):
    stack = stack_of(FRANKFURT | {"instances": {"db": {}}})
    stack.deploy()
    before, everything = stack.outputs["machines"]["db-0"], beside_outsiders(server)
    writes = len(server.requests[before["id"]])
    network = everything["network"] | {"cidr": None, "subnets": None}
    stack.edit(network=network, secrets=everything["secrets"], dns={"private": "shop.internal"}).deploy()
    stack.assert_settled()
    assert stack.outputs["machines"]["db-0"] == before | {"dnsName": "db-0.shop.internal"}
    assert len(server.requests[before["id"]]) == writes


def test_a_scaled_group_keeps_its_count_and_rolls_only_for_an_edit(stack_of, server):
    web = {"scale": {"min": 2, "max": 8}, "userData": "#!/bin/sh\necho one\n"}
    stack = stack_of(FRANKFURT | {"instances": {"web": web}, "loadBalancers": {"site": SITE}})
    stack.deploy()
    identity = stack.outputs["groups"]["web"]["scale"]["id"]
    server.set_count(identity, 5)
    if server.name != "azure":  # There, the image's version is the word "latest".
        server.publish_newer_images()
    stack.deploy()
    assert stack.scaled("web") == {"min": 2, "max": 8, "count": 5, "rolls": 0}

    stack.edit(instances={"web": {"userData": "#!/bin/sh\necho two\n"}}).deploy()
    assert stack.scaled("web") == {"min": 2, "max": 8, "count": 5, "rolls": 1}
    stack.edit(instances={"web": {"size": "large"}}).deploy()
    assert stack.scaled("web") == {"min": 2, "max": 8, "count": 5, "rolls": 2}
    stack.edit(instances={"web": {"scale": {"max": 9, "cpu": 40}}}).deploy()
    assert stack.scaled("web") == {"min": 2, "max": 9, "count": 5, "rolls": 2}
    stack.edit(instances={"web": {"scale": 3}}).deploy()
    assert stack.scaled("web") == {"min": 3, "max": 3, "count": 3, "rolls": 2}
    assert stack.outputs["groups"]["web"]["scale"]["id"] == identity

    stack.edit(loadBalancers=None).deploy()
    assert stack.scaled("web")["count"] == 3
    stack.destroy()
    assert server.scaled_groups() == {}


def test_somebody_elses_record_is_left_alone(stack_of, server):
    zone = server.add_public_zone("example.com")
    server.add_record(zone, "www.example.com", "192.0.2.7")
    dns = {"public": {"name": "example.com", "existing": zone}, "records": {"www": "edge"}}
    stack = stack_of(FRANKFURT | {"dns": dns, "instances": {"edge": {"public": True}}})
    for _ in range(2):
        assert "www" in stack.failure()
        assert server.records() == {("www.example.com", "A"): ["192.0.2.7"]}

    stack.edit(dns={"records": {"www": None, "app": "edge"}}).deploy()
    assert server.records().keys() == {("www.example.com", "A"), ("app.example.com", "A")}
    stack.destroy()
    assert server.records() == {("www.example.com", "A"): ["192.0.2.7"]}


@pytest.mark.parametrize(
    "target", [TARGETS[name] for name in ("aws-opentofu", "aws-bridge")], ids=["tofu", "bridge"]
)
def test_the_zone_of_another_domain_gets_no_record(stack_of, server):
    zone = {"name": "example.com", "existing": server.add_public_zone("example.org")}
    dns = {"public": zone, "records": {"www": "edge"}}
    stack = stack_of(FRANKFURT | {"dns": dns, "instances": {"edge": {"public": True}}})
    assert "is not the zone of example.com" in stack.failure()
    assert server.records() == {}
