"""One short cycle on the real AWS provider. The long runs through the bridge are in tests/real."""

import pytest

from tests.rig import clouds
from tests.rig.bridge.live import Bridged
from tests.support import MACHINE

pytestmark = [pytest.mark.engine, pytest.mark.terraform]


def test_a_machine_goes_up_is_rebuilt_around_its_volume_and_comes_down(new_project):
    with clouds.cloud("aws") as server:
        live = Bridged(new_project, server, instances={"db": {"public": True, "volumes": {"data": "10gb"}}})
        live.up()
        first = live.machines["db-0"]
        assert {first["id"], first["volumes"]["data"]} <= server.resources.keys()

        live.groups["db"]["rebuild"] = 1
        steps, second = live.up(), live.machines["db-0"]
        done = [each.op for each in steps.events if each.phase == "done" and each.type == MACHINE["aws"]]
        assert done == ["delete-replaced", "create-replacement"]
        assert first["id"] not in server.resources
        assert second["id"] in server.resources
        assert second == first | {"id": second["id"]}

        live.destroy()
        assert server.resources == {}
