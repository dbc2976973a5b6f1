"""Restoring and adopting volumes on the real providers, under the engine and under OpenTofu.

The servers hold no bytes, so this shows only which disk is attached and what it was made from. Under the engine, Azure
has only its stand-in.
"""

import re
import time
from copy import deepcopy

import pytest

from tests.changes.disks import ServedDisks, group, refuse_a_disk_in_use, restore_and_adopt, snapshot_id
from tests.rig import clouds
from tests.rig.bridge.live import Bridged
from tests.rig.tofu import TofuError
from tests.support import on_each_cloud
from tests.terraform.addresses import address
from tests.terraform.blueprints import MACHINE_TYPES, contents, triptych, write_stack
from tests.terraform.rolling import next_flags

pytestmark = pytest.mark.real

DISK_TYPES = {"aws": "aws_ebs_volume", "gcp": "google_compute_disk", "azure": "azurerm_managed_disk"}


@pytest.fixture
def server(cloud):
    with clouds.cloud(cloud) as running:
        yield running


def _remedy_of_a_plain_apply(tofu):
    with pytest.raises(TofuError, match=r"before\s+its\s+restored\s+disk") as refused:
        tofu.apply()
    return next_flags(str(refused.value))


def _disk_changes(changes, kind):
    return {
        at: actions for at, actions in changes.items() if at.startswith(f"{kind}.") and actions != ["forget"]
    }


@pytest.mark.parametrize("cloud", ["aws", "gcp"])
def test_under_the_engine(new_project, server):
    disks, live = ServedDisks(server), Bridged(new_project, server, instances={})
    wrong = {"db-0": disks.add_snapshot(30)}
    if server.name == "aws":  # On GCP a snapshot serves every region.
        wrong["db-1"] = disks.add_snapshot(10, far=True)
    live.groups["db"] = group(**{"from": wrong})
    printed = live.pulumi("preview").stdout
    assert "this snapshot has 30gb" in printed
    assert ("cannot be found from eu-central-1" in printed) == (server.name == "aws")
    restore_and_adopt(live, disks)
    refuse_a_disk_in_use(live, Bridged(new_project, server, "other", instances={}))


@on_each_cloud
@pytest.mark.terraform
def test_under_opentofu(cloud, server, tmp_path):
    disks, folder, kind = ServedDisks(server), tmp_path / "out", DISK_TYPES[cloud]
    others = {}

    def export(*options, **data):
        # On GCP there is no protection, so only the module's own care keeps the disks.
        db = group(**data) | ({"protect": False} if cloud == "gcp" else {})
        blueprint = {"region": "frankfurt", "instances": {"db": db, **others}}
        triptych(
            "export", write_stack(tmp_path / "project", cloud, blueprint=blueprint), "-o", folder, *options
        )
        return {name: text for name, text in contents(folder).items() if name.endswith(".tf")}

    def disk_of(machine):
        return tofu.output()["machines"][machine]["volumes"]["data"]

    def restore(generation):
        snapshot, generations = disks.add_snapshot(10), {"db-1": generation}
        module = export("--force", generation=generations, **{"from": {"db-1": snapshot}})
        first = _remedy_of_a_plain_apply(tofu)
        assert _disk_changes(tofu.plan(*first).changes, kind) == {
            address(kind, f"db-1-data--{generation}"): ["create"]
        }
        tofu.apply(*first)
        changes = tofu.plan().changes
        assert changes[address(MACHINE_TYPES[cloud], "db-1")] == ["delete", "create"]
        assert not [at for at in changes if re.search("db[-_]0", at) and ".db_first[" not in at]
        assert _disk_changes(changes, kind) == {}
        tofu.apply()
        assert disks.describe(disk_of("db-1")) == (20, snapshot)
        assert export(generation=generations) == module
        assert tofu.plan().changes == {}

    snapshot, adopted = disks.add_snapshot(10), disks.add_volume(10, zone=2)
    export(existing={"db-1": disks.add_volume(30, zone=2 if cloud == "gcp" else 3)})
    tofu = server.tofu(folder).init()
    with pytest.raises(TofuError, match=r"has\s+30gb") as refused:
        tofu.plan()
    assert ("needs" in str(refused.value)) == (cloud != "gcp")

    module = export("--force", existing={"db-1": adopted}, **{"from": {"db-0": snapshot}})
    tofu.check_format()
    tofu.apply()
    assert disks.describe(disk_of("db-0")) == (20, snapshot)
    assert (disk_of("db-1"), disks.describe(adopted)[0]) == (adopted, 20)
    assert export() == module
    assert tofu.plan().changes == {}

    if cloud == "aws":  # Only its server refuses to restore a snapshot that it lacks.
        machines = tofu.output()["machines"]
        export(generation={"db-1": 2}, **{"from": {"db-1": snapshot_id(cloud)}})
        first = _remedy_of_a_plain_apply(tofu)
        with pytest.raises(TofuError, match="InvalidSnapshot"):
            tofu.apply(*first)
        assert _remedy_of_a_plain_apply(tofu) == first
        state = tofu.state()
        assert state['aws_instance.db["db-1"]']["id"] == machines["db-1"]["id"]
        assert state['aws_volume_attachment.db_data["db-1"]']["volume_id"] == adopted

    restore(2)
    assert disks.describe(adopted)[0] == 20
    disks.delete(disk_of("db-1"))
    restore(3)
    assert disks.describe(adopted)[0] == 20

    others["twin"] = group(existing={"twin-0": disk_of("db-0")})
    export(generation={"db-1": 3})
    with pytest.raises(TofuError, match=r"another\s+volume\s+of\s+this\s+module"):
        tofu.plan()


@pytest.mark.parametrize("cloud", ["gcp"])
@pytest.mark.terraform
def test_with_a_rename_under_opentofu(cloud, server, tmp_path):
    def export(**groups):
        blueprint = {"region": "frankfurt", "instances": groups}
        triptych(
            "export", write_stack(tmp_path / "project", cloud, blueprint=blueprint), "-o", tmp_path / "out"
        )

    disks = ServedDisks(server)
    adopted, snapshot = disks.add_volume(20, zone=1), disks.add_snapshot(10)
    export(db=group(existing={"db-0": adopted}))
    tofu = server.tofu(tmp_path / "out").init()
    tofu.apply()
    export(db=group(generation={"db-1": 2}, **{"from": {"db-1": snapshot}}))
    tofu.apply(*_remedy_of_a_plain_apply(tofu))
    tofu.apply()

    before = deepcopy(server.requests)
    export(pg=group(generation={"pg-1": 2}) | {"renamedFrom": "db"})
    tofu.apply()
    assert server.requests == before

    export(pg=group(generation={"pg-0": 2, "pg-1": 2}, **{"from": {"pg-0": snapshot}}))
    tofu.apply(*_remedy_of_a_plain_apply(tofu))
    tofu.apply()
    assert disks.describe(tofu.output()["machines"]["pg-0"]["volumes"]["data"]) == (20, snapshot)
    assert disks.describe(adopted)[0] == 20
    assert tofu.plan().changes == {}

    # A machine that is new has nothing to lose, so it needs no first apply.
    export(pg=group(generation={"pg-0": 2, "pg-1": 2}, **{"from": {"pg-2": snapshot}}) | {"count": 3})
    assert tofu.plan().changes['google_compute_instance.pg["pg-2"]'] == ["create"]


@pytest.mark.parametrize("cloud", ["aws", "gcp"])
@pytest.mark.terraform
def test_a_plan_refuses_to_adopt_a_disk_in_use(cloud, server, tmp_path):
    def export(name, volume):
        db = group(existing={"db-0": volume}) | {"count": 1, "public": True}
        blueprint = {"region": "frankfurt", "namePrefix": name, "instances": {"db": db}}
        triptych(
            "export", write_stack(tmp_path / "project", cloud, blueprint=blueprint), "-o", tmp_path / name
        )
        return server.tofu(tmp_path / name).init()

    def refusal(tofu):
        with pytest.raises(TofuError, match=r"still\s+attached") as refused:
            tofu.plan()
        return str(refused.value)

    disk = ServedDisks(server).add_volume(20, zone=1)
    owner = export("owner", disk)
    owner.check_format()
    owner.apply()
    refusal(export("other", disk))

    # This is the state after an export to a new folder that had no `existing` line.
    owner.run("state", "rm", "terraform_data.adopted")
    owner.apply(re.search(r"-target='(.*)'", refusal(owner)).expand(r"-target=\1"))
    time.sleep(1)  # The module tells plans apart by their second.
    assert owner.plan().changes == {}
