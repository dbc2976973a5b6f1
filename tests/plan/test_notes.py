"""`check` names each default quota, and each difference between the clouds, that a description meets."""

import json

import pytest

from tests.support import check, cli, on_each_cloud

BALANCED = {
    "instances": {"db": {}, "app": {}},
    "loadBalancers": {"inner": {"to": "db", "allow": {"app": 5432}}},
}


def notes(cloud, **description):
    report = check("shop.json", json.dumps({"cloud": cloud, "region": "frankfurt"} | description))
    assert report["ok"], report
    return "\n".join(report["notes"])


@pytest.mark.parametrize(("public", "nat", "total"), [(9, "none", 9), (3, "per-zone", 6), (5, "single", 6)])
def test_elastic_ips_are_counted_against_the_default_quota(here, public, nat, total):
    def said(count):
        return notes("aws", network={"nat": nat}, instances={"web": {"count": count, "public": True}})

    assert f"{total} Elastic IPs in eu-central-1, and AWS's default quota is 5" in said(public)
    assert "Elastic IPs" not in said(public - (total - 5))


def test_roles_are_counted_against_the_default_quota(here):
    roles = [f"Policy{number}" for number in range(11)]
    assert "'app' has 11 roles" in notes("aws", instances={"app": {"roles": roles}})
    assert "roles" not in notes("aws", instances={"app": {"roles": roles[1:]}})


@on_each_cloud
def test_only_azures_balancers_can_be_passed_by(here, cloud):
    assert ("on the machines' own addresses: inner" in notes(cloud, **BALANCED)) == (cloud == "azure")


@on_each_cloud
@pytest.mark.parametrize("source", ["self", "db", "instances", "network", "app"])
def test_a_group_that_may_reach_itself_through_its_balancer_is_named(here, cloud, source):
    balancers = {"inner": {"to": "db", "allow": {source: 5432}}}
    said = notes(cloud, instances=BALANCED["instances"], loadBalancers=balancers)
    assert ("'db' cannot rely on reaching itself through 'inner'" in said) == (source != "app")


def test_notes_are_printed_and_do_not_fail_the_check(here):
    notes("azure", **BALANCED)
    result = cli("check", "shop.json")
    assert result.exit_code == 0
    assert "Note: On Azure a load balancer's clients" in result.stdout
