"""No order of exports lets a plan destroy what 0.2.0 applied, or refuses a state that has been carried over."""

import json

import pytest

from tests.rig.tofu import TofuError
from tests.terraform.blueprints import triptych, write_stack
from tests.terraform.rolling import StandIn


def export(folder, description, status=0):
    file = write_stack(folder / "project", "aws", blueprint={"region": "frankfurt", **description})
    return triptych("export", file, "-o", folder / "out", status=status)


def test_a_network_keeps_its_moves_when_it_gains_its_first_group(tmp_path):
    """A new group cannot tell the guard which release applied the network."""
    export(tmp_path, {"network": {"cidr": "10.0.0.0/16"}})
    export(tmp_path, {"instances": {"web": {}}})
    assert "from = aws_subnet.main_private_1\n" in (tmp_path / "out" / "upgrade.tf").read_text()


def test_a_restore_waits_until_the_moves_are_applied(tmp_path):
    export(tmp_path, {"instances": {"db": {"volumes": {"data": "20gb"}}}})
    manifest = tmp_path / "out" / ".triptych.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 1, "rollouts": {}}))
    data = {"size": "20gb", "from": {"db-0": "snap-0123456789abcdef0"}, "generation": {"db-0": 2}}
    restored = {"instances": {"db": {"volumes": {"data": data}}}}
    assert "carry 'db' over from 0.2.0" in export(tmp_path, restored, status=1)
    export(tmp_path, {"instances": {"db": {"volumes": {"data": "20gb"}}}})
    export(tmp_path, restored)


@pytest.mark.thorough
def test_the_moves_may_be_deleted_after_they_are_applied_and_not_before(tmp_path):
    group = StandIn(tmp_path, count=2)
    group.apply()
    group.forget_the_rollouts()
    group.export()
    (group.module / "upgrade.tf").unlink()
    with pytest.raises(TofuError, match="--moved"):
        group.apply()

    group.export("--moved")
    assert group.apply() == {}
    for folder in (group.module, group.exported):
        (folder / "upgrade.tf").unlink()
    assert group.apply() == {}
    group.export()
    assert not (group.exported / "upgrade.tf").exists()
    assert group.is_settled()
