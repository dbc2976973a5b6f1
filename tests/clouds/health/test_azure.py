"""Reading health on Azure."""

import pytest

from tests.clouds.health.reading import CLOSED_PORT, answering, reader, refusal
from tests.rig import clouds
from tests.rig.azure import SUBSCRIPTION
from triptych import LiveMachine
from triptych.core.graph import Key

TOKEN = "lent-by-the-provider"
NETWORK = f"/subscriptions/{SUBSCRIPTION}/resourceGroups/shop/providers/Microsoft.Network"
BALANCER = f"{NETWORK}/loadBalancers/sql"
MACHINES = [LiveMachine(f"db-{n}", "", f"10.0.0.{4 + n}", None) for n in range(3)]
PARTS = {
    "probe": {"id": f"{BALANCER}/probes/health"},
    "backendAddressPool": {"id": f"{BALANCER}/backendAddressPools/all"},
}
ONE_RULE = 200, {"properties": {"loadBalancingRules": [{"name": "tcp-80", "properties": PARTS}]}}


def read(**settings):
    functions = {"azure-native:authorization:getClientToken": {"token": TOKEN}}
    return reader("azure", settings, functions)(
        {Key("azure.network.LoadBalancer", "sql"): {"id": BALANCER}}, MACHINES
    )


@pytest.fixture
def server(monkeypatch):
    """Has three machines behind two rules."""
    with clouds.cloud("azure") as server:
        for name in ("SSL_CERT_FILE", "ARM_METADATA_HOSTNAME"):
            monkeypatch.setenv(name, server.environment[name])
        server.add_balancer(BALANCER, [machine.private_ip for machine in MACHINES])
        yield server


def test_it_asks_one_rule_and_waits_for_the_result(server):
    server.probes.sicken("10.0.0.5")
    assert read() == {"db-0", "db-2"}
    directory, *calls = server.calls
    assert "Authorization" not in directory.headers
    assert {call.headers["Authorization"] for call in calls} == {f"Bearer {TOKEN}"}
    ends = [(call.method, call.path.rpartition("/")[2]) for call in calls]
    assert ends == [("GET", "sql"), ("POST", "health"), ("GET", "0"), ("GET", "0")]


def test_a_machine_that_is_up_whatever_its_probe_says_does_not_pass(server):
    reasons = ["Up_Admin", "Up_Probe_AllDownIsUp", "Up_Probe_ApproachingUnhealthyThreshold"]
    server.health_reasons.update(zip((machine.private_ip for machine in MACHINES), reasons, strict=True))
    assert read() == {"db-2"}


def test_a_machine_that_is_turned_off_has_empty_values():
    backends = [{}, {"ipAddress": "10.0.0.5", "state": None}, {"ipAddress": "10.0.0.6", "state": "Up"}]
    with answering(ONE_RULE, (200, {"loadBalancerBackendAddresses": backends})) as api:
        assert read(resourceManagerEndpoint=api.url) == {"db-2"}


def test_a_denial_names_the_permission(server):
    server.probes.deny()
    assert "Microsoft.Network/loadBalancers/loadBalancingRules/health/action" in refusal(read)


def test_a_certificate_that_is_not_trusted_gets_no_token(server, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "its certificate is not trusted" in refusal(read)
    assert not server.calls


def test_a_setting_comes_before_the_environment(server):
    assert f"{CLOSED_PORT} cannot be reached" in refusal(read, metadataHost=CLOSED_PORT)


def test_the_token_does_not_follow_a_result_to_another_host():
    with answering((200, {})) as other, answering(ONE_RULE, (202, None, {"Location": other.url})) as api:
        assert "did not say where on that host" in refusal(read, resourceManagerEndpoint=api.url)
        assert not other.calls


def test_a_result_that_never_comes_is_given_up(monkeypatch):
    monkeypatch.setattr("triptych.engine.rest.READING_SECONDS", 0.05)
    with answering(ONE_RULE, (202, None, {"Location": "/result"})) as api:
        assert "never finished" in refusal(read, resourceManagerEndpoint=api.url)


def test_a_load_balancer_with_no_probe_is_refused():
    with answering((200, {"properties": {"loadBalancingRules": [{"name": "a", "properties": {}}]}})) as api:
        assert "no rule with a probe" in refusal(read, resourceManagerEndpoint=api.url)


@pytest.mark.parametrize(
    ("environment", "host"),
    [
        (None, "management.azure.com"),
        ("AzureCloud", "management.azure.com"),
        ("usgovernment", "management.usgovcloudapi.net"),
        ("AzureChinaCloud", "management.chinacloudapi.cn"),
        ("german", None),
    ],
)
def test_the_endpoint_is_that_of_the_providers_cloud(environment, host, urls_not_sent):
    assert (host or "'german' is not known") in refusal(read, environment=environment)
    assert [url.partition("?")[0] for url in urls_not_sent] == ([f"https://{host}{BALANCER}"] if host else [])
