"""Every example goes up on the real providers, stays as it is, and comes down."""

import json
import shutil
import subprocess
import sys
from http.client import HTTPConnection

import pytest
import yaml

from tests.real.bridge.commands import assert_settled
from tests.rig.bridge import engine
from tests.rig.bridge.live import Bridged
from tests.support import EXAMPLES, MACHINE, ROOT

pytestmark = pytest.mark.real

NETWORKS = [example for example in EXAMPLES if example.stem != "organization"]


def stack_of(example, project, server):
    shutil.copytree(example.parent, project / "stacks/examples")
    live = Bridged(project, server, include=f"examples/{example.name}")
    del live.config["region"]
    return live


def config_in(file):
    return yaml.safe_load(file.read_text())["config"]


def go_up(live):
    made = live.up()
    assert made.ops == {"create"}
    assert_settled(live)
    return made


@pytest.mark.parametrize("example", NETWORKS, ids=lambda example: example.stem)
def test_a_stack_file(example, new_project, server):
    live = stack_of(example, new_project, server)
    made = go_up(live)
    groups = yaml.safe_load(example.read_text())["instances"].values()
    machines = {each["id"] for each in live.machines.values()} & server.resources.keys()
    assert len(machines) == sum(group.get("count", 1) for group in groups)

    assert live.destroy().names("delete") == made.names("create")
    assert server.resources == {}


def test_the_starter(cloud, new_project, server):
    live = Bridged(new_project, server, **config_in(new_project / f"stacks/Pulumi.{cloud}.yaml"))
    planned = live.preview("--policy-pack", "policies")
    assert server.resources == {}
    made = live.up()
    assert made == planned
    assert made.names("create", type=MACHINE[cloud]) == {"web-0", "web-1", "db-0"}
    assert live.preview() == set()
    assert_settled(live)

    assert live.destroy().names("delete") == made.names("create")
    assert server.resources == {}


def test_the_organization(new_project, server):
    live = stack_of(ROOT / "examples/organization.yaml", new_project, server)
    go_up(live)

    def parents():
        members = server.hierarchy
        return {
            each.name: members[each.parent].name for each in members.values() if each.parent and each.alive
        }

    kept = {"Platform": "Root", "Security": "Platform", "Audit logs": "Security"}
    others = {"Networking": "Platform", "Production": "Workloads", "Staging": "Workloads"}
    assert parents() == kept | others | {"Workloads": "Root", "Playground": "Root"}

    live.destroy()
    assert live.state() == []
    assert parents() == kept  # An account is only forgotten, and so are the units above it.


@pytest.mark.parametrize("cloud", ["gcp"])
def test_the_scheduler_program(here, server):
    shutil.copytree(ROOT / "examples/scheduler", here, dirs_exist_ok=True)
    live = Bridged(here, server, "dev", **config_in(here / "Pulumi.dev.yaml"))
    assert len(go_up(live).names("create", type=MACHINE["gcp"])) == 5
    [grant] = server.resources[f"b/{live.outputs['bucket']}"]["policy"]["bindings"]
    [worker] = [
        each for key, each in server.resources.items() if key.endswith("worker-0") and "disks" in each
    ]
    assert grant["members"] == [f"serviceAccount:{worker['serviceAccounts'][0]['email']}"]

    live.destroy()
    assert server.resources == {}


@pytest.mark.parametrize("cloud", ["aws"])
def test_the_tenants_service(here, server):
    def call(method):
        connection = HTTPConnection(address)
        connection.request(method, "/tenants/acme")
        with connection.getresponse() as response:
            answer = json.load(response)
        assert response.status == 200, answer
        return answer

    command = [sys.executable, ROOT / "examples/service/tenants.py", "--port", "0"]
    with subprocess.Popen(
        command, env=engine.environment(server), stdout=subprocess.PIPE, text=True
    ) as service:
        try:
            address = service.stdout.readline().strip().removeprefix("http://")
            made, written = call("PUT"), server.requests
            machine = made["machines"]["app-0"]
            assert machine["id"] in server.resources
            assert (call("PUT"), server.requests) == (made, written)
            assert call("DELETE") == {"kept": [machine["volumes"]["data"]]}
        finally:
            service.terminate()
    assert list(server.resources) == [machine["volumes"]["data"]]
