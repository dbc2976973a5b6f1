"""Rollouts on the real providers, with health read from the server, and judged by the engine and by the server."""

import pytest

from tests.changes.live import Live
from tests.changes.outage import most_down, order
from tests.rig import clouds
from tests.rig.bridge.live import Bridged
from triptych.core.markers import SANDBOX_VARIABLE

pytestmark = [pytest.mark.real, pytest.mark.engine, pytest.mark.terraform]

THREE = ["db-0", "db-1", "db-2"]
PERMISSION = {"aws": "elasticloadbalancing:DescribeTargetHealth", "gcp": "compute.regionBackendServices.get"}

ASKS_THE_SERVER = f"""
import os, triptych

del os.environ[{SANDBOX_VARIABLE!r}]
triptych.program()
"""
OWN_PROVIDER = """
import threading
import pulumi, pulumi_aws as aws
from triptych import Instance, LiveMachine, LoadBalancer, Network

def answers(machine: LiveMachine):
    with open({log!r}, "a") as log:
        print(*machine, file=log)
    if machine.id not in {known!r}:
        threading.Event().wait()
    return True

role = aws.ProviderAssumeRoleArgs(role_arn="arn:aws:iam::123456789012:role/deployer", external_id="own")
provider = aws.Provider("own", region="eu-central-1", access_key="own-key", secret_key="x", assume_roles=[role])
net = Network("main", opts=pulumi.ResourceOptions(providers=[provider]))
rollout = dict(pause="0s", timeout="0s", health={health})
db = Instance("db", network=net, count=2, public=True, rebuild={rebuild}, rollout=rollout)
LoadBalancer("sql", network=net, to=db, allow=dict(network=5432))
pulumi.export("machines", [[each.name, each.id, each.private_ip, each.public_ip] for each in db.machines])
"""


@pytest.mark.parametrize("cloud", ["aws", "gcp"])
def test_a_balanced_group_never_has_more_than_one_machine_down(cloud, new_project):
    with clouds.cloud(cloud) as server:
        db = {"count": 3, "volumes": {"data": "20gb"}, "rollout": {"pause": "0s", "timeout": "0s"}}
        sql = {"to": "db", "allow": {"network": 5432}}
        live = Bridged(new_project, server, instances={"db": db}, loadBalancers={"sql": sql})
        if cloud == "gcp":
            live.config["gcp:requestReason"] = "from the stack"
        live.up()
        server.probes.watch()

        server.probes.deny()
        live.groups["db"]["rebuild"] = 1
        errors = live.refusal()
        assert "no machine was taken down, because the group's health cannot be read" in errors
        assert PERMISSION[cloud] in errors
        assert "health: false" in errors
        assert server.probes.fewest_in_service() == 3
        server.probes.deny(False)

        server.probes.sicken_new_machines()
        assert "db-0 is not healthy. It has not touched db-1, db-2" in live.failure()
        assert order(live.steps.events, "db") == ["db-0"]
        server.probes.sicken()

        for edit, op, machines in (({}, "replace", THREE[1:]), ({"size": "large"}, "update", THREE)):
            live.groups["db"] |= edit
            steps = live.up()
            assert live.machine_steps(steps) == dict.fromkeys(machines, op)
            assert (most_down(steps.events, "db"), order(steps.events, "db")) == (1, machines)
            assert not live.lost_volumes(steps)
            assert server.probes.fewest_in_service() == 2
        assert len(server.balanced_machines()) == 3
        if cloud == "gcp":  # The provider lent its token.
            asked = [call for call in server.calls if call.path.endswith("/getHealth")]
            sent = {(call.headers["Authorization"], call.headers["X-Goog-Request-Reason"]) for call in asked}
            assert sent == {("Bearer dummy", "from the stack")}


def test_a_program_reads_health_as_its_own_provider_or_with_its_own_function(new_project):
    with clouds.cloud("aws") as server:
        live, log = Bridged(new_project, server), new_project / "asked.txt"

        def write(rebuild, health=None, known=()):
            text = OWN_PROVIDER.format(rebuild=rebuild, health=health, known=known, log=str(log))
            (new_project / "stacks/__main__.py").write_text(text)

        write(1)
        live.up()
        machines = live.outputs["machines"]

        server.probes.deny()
        write(2)
        assert PERMISSION["aws"] in live.failure()
        assert not order(live.steps.events, "db")
        [assumed] = [call for call in server.calls if call.form.get("RoleSessionName") == "triptych-health"]
        assert (assumed.key_id, assumed.form["ExternalId"]) == ("own-key", "own")
        [asked] = [call for call in server.calls if call.form.get("Action") == "DescribeTargetHealth"][-1:]
        assert asked.key_id.startswith("ASIA")  # A role's keys start so.

        # The function hangs for a new machine, and yet the update ends.
        write(2, "answers", [each[1] for each in machines])
        errors = live.failure()
        assert "db-0 is not healthy. It has not touched db-1" in errors
        assert "Traceback" not in errors
        asked = [line.split() for line in log.read_text().splitlines()]
        assert sorted(asked[:2]) == machines
        [new] = [each for each in asked if each not in machines]
        assert new[1] in server.balanced_machines()
        assert [new[0], *new[2:]] == ["db-0", *machines[0][2:]]


def test_on_azure_health_is_read_for_what_the_state_holds(new_project):
    """There is no real provider for the engine, so the stand-in deploys, and the server gets a copy to answer from."""
    db = {"count": 2, "rollout": {"pause": "0s", "timeout": "0s"}}
    sql = {"to": "db", "allow": {"network": 5432}}
    live = Live(new_project, "azure", instances={"db": db}, loadBalancers={"sql": sql})
    live.up()
    [balancer] = [each["id"] for each in live.state() if each["type"].endswith("network:LoadBalancer")]
    addresses = [machine["privateIp"] for machine in live.machines.values()]
    with clouds.cloud("azure") as server:
        server.add_balancer(balancer, addresses)
        (new_project / "stacks/__main__.py").write_text(ASKS_THE_SERVER)
        live.environment["SSL_CERT_FILE"] = server.environment["SSL_CERT_FILE"]
        live.config["azure-native:metadataHost"] = server.environment["ARM_METADATA_HOSTNAME"]
        live.groups["db"]["rebuild"] = 1

        server.probes.deny()
        assert "loadBalancingRules/health/action" in live.refusal()

        server.probes.deny(False)
        server.probes.sicken(addresses[1])
        assert "db-1 is not healthy. It has not touched db-0" in live.failure()  # Its successor is sick too.
        assert order(live.steps.events, "db") == ["db-1"]
