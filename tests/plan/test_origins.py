"""Each node knows the place in the description that it comes from."""

from tests.support import on_each_cloud
from triptych.automation.specs import InlineSpec
from triptych.core.graph import NodeOrigin
from triptych.plan import make_plan
from triptych.plan.nodes import make_graph


@on_each_cloud
def test_groups_whose_names_look_like_each_others_machines_keep_their_own_nodes(cloud):
    groups = {"db": {"volumes": {"data": "20gb"}}, "db-0-x": {"allow": {"db": 22}}}
    source = InlineSpec({"cloud": cloud, "region": "tokyo", "instances": groups}).source("shop", "dev")
    nodes = make_graph(make_plan(source)).nodes.values()

    def origins(role):
        return {node.origin for node in nodes if node.role == role}

    assert origins("machine") == {NodeOrigin("instances", name, machine=f"{name}-0") for name in groups}
    assert origins("volume") == {NodeOrigin("instances", "db", "volumes.data", "db-0")}
    assert NodeOrigin("instances", "db-0-x", "allow") in origins("firewall")
    assert NodeOrigin("network") in origins(None)
