"""The plugin finds the conventions from the folder in which the engine starts it, or refuses."""

import tempfile

import pytest

from triptych.core.errors import TriptychError
from triptych.remote.program import find_project


@pytest.fixture
def enter(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def enter(name):
        (folder := tmp_path / name).mkdir(parents=True)
        (folder / "Pulumi.yaml").write_text("name: shop\nruntime: nodejs\n")
        monkeypatch.chdir(folder)
        return folder.resolve()

    return enter


@pytest.mark.parametrize("name", ["automation-x1y2z3", "pulumi_auto123456"])
def test_the_project_that_the_automation_api_makes_up_is_refused(enter, name):
    enter(name)
    with pytest.raises(TriptychError, match="its conventions cannot be found"):
        find_project("shop")


def test_a_project_of_the_users_own_may_have_such_a_name(enter):
    assert enter("work/automation-shop") == find_project("shop").root
