"""Rebuilds on the real providers, when their diff says that the tags changed, and not which.

By their source, Pulumi's providers name the changed tag unless the whole map is new or unknown.
"""

import pytest

from tests.changes.rebuilding import remedy
from tests.rig import clouds
from tests.rig.bridge.live import Bridged

pytestmark = [pytest.mark.real, pytest.mark.engine, pytest.mark.terraform]

LATE_USER_DATA = """
import pulumi
from triptych import Instance, Network

script = pulumi.Output.from_input("#!/bin/sh\\necho %s")
web = Instance("web", network=Network("main"), public=True, user_data=script)
pulumi.export("id", web.machines[0].id)
"""


@pytest.mark.parametrize("cloud", ["aws", "gcp"])
def test_a_rebuild_replaces_the_machine_and_a_new_tag_does_not(cloud, new_project):
    with clouds.cloud(cloud) as server:
        live = Bridged(new_project, server, instances={"web": {"public": True}})
        live.coarse_diffs = True
        live.up()

        live.groups["web"]["rebuild"] = 1
        assert live.machine_steps(live.up()) == {"web-0": "replace"}

        live.groups["web"]["tags"] = {"team": "a"}
        assert live.machine_steps(live.up()) == {"web-0": "update"}


def test_late_user_data_that_only_retags_the_machine_fails_until_it_is_replaced(new_project):
    with clouds.cloud("aws") as server:
        live, program = Bridged(new_project, server), new_project / "stacks/__main__.py"
        live.coarse_diffs, live.config["aws:region"] = True, "eu-central-1"
        program.write_text(LATE_USER_DATA % "one")
        live.up()
        first = live.outputs["id"]

        program.write_text(LATE_USER_DATA % "two")
        assert "web-0 must be rebuilt" in live.failure()
        errors = live.failure()
        assert first in server.resources

        live.up(*remedy(errors))
        assert first not in server.resources
        assert live.outputs["id"] in server.resources
