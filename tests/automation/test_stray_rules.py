"""Firewall rules that are added beside a GCP stack's own, which no refresh sees."""

from functools import partial
from types import SimpleNamespace

import pytest
import requests

from tests.automation.stacks import Rehearsal, in_cloud
from tests.rig import clouds
from triptych.core.driver import get_driver
from triptych.engine.provider_access import ProviderAccess
from triptych.plan.model import NetworkPlan

FIREWALL = "gcp:compute/firewall:Firewall"
NETWORKS = "projects/sandbox/global/networks"
WEB = {
    "tags": ["shop-web-members", "shop-net-all", "http-server"],
    "serviceAccount": {"email": "web@sandbox"},
}
SSH = {"sourceRanges": ["0.0.0.0/0"], "allowed": [{"IPProtocol": "tcp", "ports": ["22"]}]}


def network(is_ours):
    return SimpleNamespace(
        name_prefix="shop",
        existing=None if is_ours else f"{NETWORKS}/main",
        members_name=partial(NetworkPlan.members_name, SimpleNamespace(name="net")),
    )


@pytest.mark.engine
@pytest.mark.thorough
def test_a_port_opened_in_the_console_is_reported_and_closed(new_project):
    live = Rehearsal(
        new_project, "gcp", {"db": {"allow": {"network": 5432}}, "lab": {"ignoreDrift": ["allow"]}}
    )
    live.stack.up()
    live.console.set("db-0", {"allow.internet": "22"})
    live.console.set("lab-0", {"allow.internet": "8080"})
    [found] = live.stack.drift().drift
    assert (found.field, found.actual) == ("allow", ["tcp/22 from 0.0.0.0/0"])
    unasked = live.stack.reconcile()
    assert (unasked.unrepaired, unasked.changes) == ([found], [])
    assert "--allow-destructive" in unasked.warnings[-1]
    assert live.stack.reconcile(allow_destructive=True).repaired == [found]
    assert [rule["name"] for rule in in_cloud(FIREWALL).values() if rule.get("disabled")] == [found.resource]
    assert live.stack.drift().drift == []


@pytest.mark.parametrize(
    ("rule", "is_our_network", "can_be_disabled"),
    [
        ({"targetTags": ["shop-web-members"]}, False, True),
        ({"targetTags": ["shop-web-members", "shop-db-members"]}, True, True),
        ({}, True, False),
        ({"targetTags": ["shop-web-members", "shop-eu-web-members"]}, False, False),
        ({"targetTags": ["shop-web-members", "shop-lab-members"]}, True, False),
        ({"targetTags": ["shop-net-all"]}, True, False),
        ({"targetTags": ["shop-web-members", "theirs"]}, True, False),
        ({"targetServiceAccounts": ["web@sandbox"]}, True, False),
        ({}, False, None),
        ({"targetTags": ["shop-db-members"]}, True, None),
        ({"targetTags": ["http-server"]}, True, None),
        ({"disabled": True}, True, None),
        ({"direction": "EGRESS"}, True, None),
        ({"allowed": None, "denied": [{"IPProtocol": "all"}]}, True, None),
    ],
)
def test_only_a_rule_that_serves_nobody_else_can_be_disabled(rule, is_our_network, can_be_disabled):
    rule = SSH | {"selfLink": "https://host/v1/projects/sandbox/global/firewalls/ssh"} | rule
    stray = get_driver("gcp").drift.strays.reaching(rule, [WEB], network(is_our_network), ["web", "db"])
    assert (stray and stray.can_be_disabled) == can_be_disabled


def test_the_api_is_asked_for_one_networks_rules_and_disables_one():
    strays = get_driver("gcp").drift.strays
    with clouds.cloud("gcp") as server, requests.Session() as console:
        endpoint, console.trust_env = server.environment["GOOGLE_COMPUTE_CUSTOM_ENDPOINT"], False
        for name in ("main", "other"):
            console.post(endpoint + NETWORKS, json={"name": name}).raise_for_status()
            rule = SSH | {"name": f"ssh-{name}", "network": f"{NETWORKS}/{name}"}
            console.post(f"{endpoint}projects/sandbox/global/firewalls", json=rule).raise_for_status()
        provider = ProviderAccess({"computeCustomEndpoint": endpoint}, lambda _: {"accessToken": "dummy"})
        [rule] = strays.list_rules(provider, f"{NETWORKS}/main")
        stray = strays.reaching(rule, [WEB], network(is_ours=True), ["web"])
        assert stray.lines == ["tcp/22 from 0.0.0.0/0"]
        strays.disable(provider, stray.id)
        disabled = [each["name"] for each in server.resources.values() if each.get("disabled")]
    assert disabled == ["ssh-main"]
