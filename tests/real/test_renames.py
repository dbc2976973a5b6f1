"""Renames with the real providers: under OpenTofu on three clouds, and through the bridge on two."""

import json
import re
from copy import deepcopy

import pytest

from tests.changes.disks import ServedDisks
from tests.changes.renames.shop import FIRST, SECOND, THIRD, edit, shop, write_templates
from tests.owned import secret
from tests.rig import clouds
from tests.rig.bridge.live import Bridged
from tests.support import cli, on_each_cloud
from tests.terraform.addresses import address
from tests.terraform.blueprints import MACHINE_TYPES

pytestmark = pytest.mark.real


@pytest.fixture
def server(cloud):
    with clouds.cloud(cloud) as running:
        token = secret("token")[cloud]
        if cloud == "gcp":
            running.resources[f"{token}/policy"] = {"bindings": [], "etag": "ACAB"}
        if cloud == "azure":
            running.resources[token] = {"id": token, "name": "token", "properties": {}}
        yield running


@pytest.fixture
def sources(server):
    """One machine's volume is restored, and the other's adopted."""
    disks = ServedDisks(server)
    return {"from": {0: disks.add_snapshot(20)}, "existing": {1: disks.add_volume(20, zone=2)}}


def written(server):
    return deepcopy((server.resources, server.requests))


@pytest.mark.parametrize("cloud", ["aws", "gcp"])
def test_no_write_reaches_the_cloud_through_the_bridge(new_project, server, sources):
    live = edit(Bridged(new_project, server), sources=sources)
    live.up()
    live.up()  # This gives the adopted volume its tags.
    before = written(server)
    assert edit(live, *SECOND, was=FIRST, sources=sources).up() == set()
    assert edit(live, *SECOND).preview("--refresh") == set()
    assert written(server) == before


@on_each_cloud
def test_opentofu_only_moves_and_then_rolls_an_edit_out(here, server, sources):
    def export(*names, **fields):
        write_templates(here, *names)
        described = {"cloud": server.name, "region": "frankfurt"} | shop(*names, **fields)
        (here / "shop.json").write_text(json.dumps(described))
        result = cli("export", "shop.json", "-o", "module")
        assert result.exit_code == 0, result.output

    export(sources=sources)
    tofu = server.tofu(here / "module").init()
    tofu.apply()
    before = written(server)

    # The state misses an export, as that of a second caller of the module may.
    export(*SECOND, was=FIRST, sources=sources)
    export(*THIRD, was=SECOND, sources=sources)
    tofu.check_format()
    assert tofu.plan().changes == {}
    tofu.apply()
    export(*THIRD)
    assert tofu.plan().changes == {}
    assert written(server) == before

    export(*THIRD, rebuild=1)
    changes = tofu.plan(refresh=False).changes
    assert changes[address(MACHINE_TYPES[server.name], "a-b-0")] == ["delete", "create"]
    assert [each for each in changes if re.search(r"a-b-1|(disk|volume)\.", each)] == []


@pytest.mark.parametrize("cloud", ["gcp"])
def test_opentofu_goes_on_with_a_rollout_under_the_new_name(here, server):
    def export(**groups):
        (here / "a.json").write_text(json.dumps({"cloud": "gcp", "region": "frankfurt", "instances": groups}))
        assert cli("export", "a.json", "-o", "module").exit_code == 0

    db = {"count": 2, "volumes": {"data": "10gb"}}
    export(db=db)
    tofu = server.tofu(here / "module").init()
    tofu.apply()
    export(db=db | {"rebuild": 1})
    tofu.apply()
    export(pg=db | {"rebuild": 1, "renamedFrom": "db"})
    assert tofu.plan().changes == {}
    tofu.apply()
    changes = tofu.plan('-replace=terraform_data.pg_turn["pg-1"]').changes
    assert changes[address(MACHINE_TYPES["gcp"], "pg-1")] == ["delete", "create"]
    assert [each for each in changes if re.search(r"pg-0|compute_disk\.", each)] == []
