"""Whole deployments, from the first `up` to `destroy`."""

import shutil

import pytest

from tests.changes import wiring
from tests.changes.live import Live
from tests.support import LEFT_BY_DESTROY, ROOT, first_on

pytestmark = pytest.mark.engine

NODES = {"node-0", "node-1"}
# What each example's balancers lead to, and its routes.
WIRING = {
    "cluster": ({}, set()),
    "kubernetes": (
        {
            "tcp/6443": {"control-0", "control-1", "control-2"},
            "tcp/80": NODES,
            "tcp/443": NODES,
            "udp/443": NODES,
        },
        {("10.200.0.0/24", "node-0"), ("10.200.1.0/24", "node-1")},
    ),
    "streaming": ({}, set()),
}
PROGRAM = """
from triptych import Instance, LoadBalancer, Network

net = Network("app")
inside = LoadBalancer("inside", network=net, to="db", allow={{"instances": {ports}}}, health="tcp:5432")
Instance("db", network=net, user_data=inside.host.apply(lambda host: "#!/bin/sh\\necho " + host))
web = Instance("web", network=net, count=2)
if {has_front}:
    LoadBalancer("front", network=net, to=web, public=True, allow={{"internet": 8443}})
"""


@first_on("azure")
@pytest.mark.parametrize(
    "example",
    [name if name == "kubernetes" else pytest.param(name, marks=pytest.mark.thorough) for name in WIRING],
)
def test_up_twice_then_destroy(example, cloud, new_project):
    shutil.copytree(ROOT / "examples", new_project / "stacks/examples")
    live = Live(new_project, cloud, include=f"examples/{example}.yaml")
    del live.config["region"]
    assert live.machine_steps(live.up()) == dict.fromkeys(live.machines, "create")
    assert (wiring.backends(live), wiring.routes(live)) == WIRING[example]
    assert live.up() == set()
    live.destroy()
    assert [each.kind for each in live.resources()] == LEFT_BY_DESTROY[cloud]


@pytest.mark.parametrize("cloud", ["aws", "azure"])  # where a balancer's rules are part of its group's
@pytest.mark.thorough
def test_a_programs_balancers_come_before_or_after_their_groups_and_change_no_machine(cloud, new_project):
    live, program = Live(new_project, cloud), new_project / "stacks/__main__.py"

    def admits(port):
        firewalls = [each for each in live.resources() if each.kind.endswith(("SecurityGroup", "Firewall"))]
        return any(f"{port}'" in str(each.inputs) or f": {port}" in str(each.inputs) for each in firewalls)

    program.write_text(PROGRAM.format(ports=[5432], has_front=False))
    live.up()
    assert (admits(5432), admits(6432), admits(8443)) == (True, False, False)

    program.write_text(PROGRAM.format(ports=[5432, 6432], has_front=True))
    steps = live.up()
    assert (steps.ops, live.machine_steps(steps)) == ({"create", "update"}, {})
    assert (admits(5432), admits(6432), admits(8443)) == (True, True, True)
