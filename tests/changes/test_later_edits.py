"""Edits of a live cluster: its load balancers, roles, routes and single machines."""

import pytest

from tests.changes import wiring
from tests.changes.editor import ROLES
from tests.changes.live import Live
from tests.support import MACHINE, on_each_cloud

pytestmark = pytest.mark.engine

FIREWALL = {"aws": "api-rules", "gcp": "api-from-office", "azure": "api-rules"}


def kept(machine):
    return machine | {"id": None}


@on_each_cloud
@pytest.mark.thorough
def test_a_cluster_through_its_life(cloud, new_project):
    live = Live(
        new_project,
        cloud,
        addresses={"office": ["203.0.113.0/24", "198.51.100.0/24"]},
        network={"routes": {"pods0": {"to": "10.200.0.0/24", "via": "api-0"}}},
        instances={
            "api": {"forwarding": True, "roles": ROLES[cloud][:1], "allow": {"office": [22, 8080]}},
            "db": {"count": 2, "volumes": {"data": "100gb"}, "roles": ROLES[cloud], "allow": {"api": 22}},
        },
        loadBalancers={
            "front": {"to": "api", "public": True, "allow": {"internet": [443]}, "health": "tcp:443"},
            "inside": {"to": "db", "allow": {"api": 5432}},
        },
    )
    api, db, front = live.groups["api"], live.groups["db"], live.config["loadBalancers"]["front"]
    live.up()
    before, hosts, volumes = live.machines, live.outputs["loadBalancers"], wiring.attached_volumes(live)

    # Reordering and pinning an address are nothing, and a rule between two others is one update.
    live.config["addresses"]["office"].reverse()
    db["roles"].reverse()
    if cloud == "aws":  # only there is an assigned address sure to be in its zone's part of the subnet
        api["replicas"] = {"api-0": {"privateIp": before["api-0"]["privateIp"]}}
    api["allow"]["office"] = [8080, 3000, 22]
    assert [(step.op, step.name) for step in live.up()] == [("update", FIREWALL[cloud])]

    # More machines, ports, roles and routes replace nothing.
    api |= {"count": 5, "roles": ROLES[cloud]}
    front["allow"]["internet"] = [80, 443, "udp/51820"]
    live.config["network"]["routes"]["pods1"] = {"to": "10.200.1.0/24", "via": "api-1"}
    steps, apis = live.up(), {f"api-{index}" for index in range(5)}
    assert steps.ops == {"create", "update"}
    assert live.machine_steps(steps) == dict.fromkeys(apis - {"api-0"}, "create")
    assert wiring.backends(live) == dict.fromkeys(["tcp/80", "tcp/443", "udp/51820"], apis) | {
        "tcp/5432": {"db-0", "db-1"}
    }
    assert wiring.routes(live) == {("10.200.0.0/24", "api-0"), ("10.200.1.0/24", "api-1")}
    assert len(wiring.grants(live)) == 4

    # One machine is disabled, one resized, and a backend that is also a next hop is rebuilt, as is one with data.
    api["replicas"] = {"api-2": {"enabled": False}, "api-3": {"size": "large"}, "api-0": {"rebuild": 1}}
    db["replicas"] = {"db-1": {"rebuild": 1}}
    steps, apis = live.up(), apis - {"api-2"}
    assert live.machine_steps(steps) == {
        "api-0": "replace",
        "api-2": "delete",
        "api-3": "update",
        "db-1": "replace",
    }
    emptied = steps.names(
        "delete", type="gcp:compute/instanceGroup:InstanceGroup"
    )  # api-2 was alone in its zone
    assert all("api-2" in name for name in steps.names("delete") - emptied)
    assert (wiring.backends(live)["tcp/443"], wiring.backends(live)["tcp/5432"]) == (apis, {"db-0", "db-1"})
    assert wiring.routes(live) == {("10.200.0.0/24", "api-0"), ("10.200.1.0/24", "api-1")}
    assert all(kept(live.machines[name]) == kept(machine) for name, machine in before.items())

    # Ports, a role, a route and a group's last rule go, and no machine is touched.
    front["allow"]["internet"], api["roles"], api["allow"] = [443], ROLES[cloud][1:], {}
    del live.config["network"]["routes"]["pods0"]
    steps = live.up()
    assert (steps.ops, live.machine_steps(steps)) == ({"delete", "update"}, {})
    assert wiring.backends(live) == {"tcp/443": apis, "tcp/5432": {"db-0", "db-1"}}
    assert (wiring.routes(live), len(wiring.grants(live))) == ({("10.200.1.0/24", "api-1")}, 3)
    assert "203.0.113.0/24" not in str(live.resources())
    assert (live.outputs["loadBalancers"], wiring.attached_volumes(live)) == (hosts, volumes)

    # A machine with a protected volume can be neither disabled nor moved, and a stack cannot change region.
    db["replicas"] = {"db-0": {"enabled": False}, "db-1": {"rebuild": 1, "zone": 3}}
    errors = live.refusal()
    assert "protected volume 'data'" in errors
    assert "cannot move to another zone" in errors
    db["replicas"], live.config["region"] = {"db-1": {"rebuild": 1}}, "london"
    assert "would delete everything" in live.refusal()
    assert len([each for each in live.resources() if each.type == MACHINE[cloud]]) == 6
