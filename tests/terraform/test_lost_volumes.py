"""A protected volume that is deleted outside Terraform, or whose machine leaves the group."""

import re
import shutil

import pytest

from tests.rig import clouds
from tests.rig.tofu import Tofu, TofuError
from tests.support import on_each_cloud
from tests.terraform.blueprints import triptych, write_stack

GUARD = 'terraform_data.db_data_must_exist["db-0"]'


def exported_guards(folder, cloud, **fields):
    blueprint = {"region": "frankfurt", "instances": {"db": {"volumes": {"data": "10gb"}, **fields}}}
    triptych("export", write_stack(folder / "project", cloud, blueprint=blueprint), "-o", folder / "out")
    return re.findall(r'(?ms)^resource "terraform_data".*?^}\n', (folder / "out/volumes.tf").read_text())


@on_each_cloud
def test_only_a_protected_volume_has_a_guard(tmp_path, cloud):
    [guard] = exported_guards(tmp_path, cloud, count=2)
    assert "for_each = local.db_machines\n" in guard
    assert exported_guards(tmp_path, cloud, count=2, protect=False) == []


@pytest.mark.terraform
def test_it_comes_back_empty_only_once_its_guard_is_removed(tmp_path):
    [guard], root = exported_guards(tmp_path, "aws"), tmp_path / "root"
    root.mkdir()
    shutil.copy(tmp_path / "out/tables.tf", root)
    volume = 'resource "terraform_data" "db_data" { for_each = local.db_machines }\n'
    (root / "main.tf").write_text(volume + guard.replace("aws_ebs_volume.", "terraform_data."))
    tofu = Tofu(root).init()
    tofu.apply()
    tofu.run("state", "rm", 'terraform_data.db_data["db-0"]')  # A refresh does this to a lost volume.
    with pytest.raises(TofuError, match=re.escape(GUARD)):
        tofu.apply()
    tofu.run("state", "rm", GUARD)
    assert "2 added" in tofu.apply()


@pytest.mark.terraform
@pytest.mark.thorough
@pytest.mark.parametrize("cloud", ["gcp"])
def test_a_group_that_shrinks_leaves_its_protected_volumes_in_the_cloud(tmp_path, cloud):
    """Their block stays, with `prevent_destroy`, and the state misses the first of two exports."""

    def export(count):
        db = {"count": count, "volumes": {"data": "10gb"}}
        file = write_stack(tmp_path, cloud, blueprint={"region": "frankfurt", "instances": {"db": db}})
        triptych("export", file, "-o", tmp_path / "out", "--force")

    with clouds.cloud(cloud) as server:
        export(3)
        tofu = server.tofu(tmp_path / "out").init()
        tofu.apply()
        before = tofu.output()["machines"]
        export(2)
        export(1)
        tofu.apply()
        assert tofu.output()["machines"] == {"db-0": before["db-0"]}
        assert [each["id"] in server.resources for each in before.values()] == [True, False, False]
        assert all(each["volumes"]["data"] in server.resources for each in before.values())
        (tofu.folder / "retained.tf").unlink()
        export(1)
        assert tofu.plan().changes == {}
