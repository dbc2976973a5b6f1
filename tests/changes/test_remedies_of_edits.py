"""A refused or destructive edit is put down to its true cause, with the narrowest remedy."""

from pathlib import Path

import pytest

from tests.automation.stacks import Rehearsal, refusal
from tests.changes.live import Live
from tests.support import MACHINE, cli
from triptych.automation import EngineError, Stack

pytestmark = [pytest.mark.engine, pytest.mark.thorough]


def test_the_rest_of_a_targeted_rebuild_is_put_down_to_the_image(new_project):
    live = Live(new_project, "gcp", instances={"db": {"count": 2}})
    live.up()
    live.groups["db"]["image"] = "debian-12"
    live.up("--target", f"**${MACHINE['gcp']}::db-0")
    changes = Stack("gcp", sandbox=True, policies=False).preview().changes
    assert [(each.op, each.name, each.fields) for each in changes] == [("replace", "db-1", ("image",))]


def test_the_remedy_for_a_protected_machine_leaves_its_volumes_protected(new_project):
    live = Rehearsal(new_project, "gcp", {"db": {"protect": True, "volumes": {"data": "10gb"}}})
    live.stack.up()
    live.groups["db"]["rebuild"] = 1
    live.save()
    error = str(refusal(EngineError, live.stack.preview))
    assert ("without `protect: true`" in error, "protect: false" in error) == (True, False)
    del live.groups["db"]["protect"]
    live.save()
    live.stack.up(allow_destructive=True)
    assert [each.name for each in live.stack.resources() if each.protect] == ["db-0-data"]


def test_a_partial_export_imports_the_stack_file_beside_a_raw_resource(new_project):
    with (new_project / "stacks/__main__.py").open("a") as main:
        main.write(
            'import pulumi\npulumi.CustomResource("gcp:compute/disk:Disk", "mine", {"zone": "us-east4-a"})\n'
        )
    Rehearsal(new_project, "gcp", {"db": {}}).stack.up()
    export = ("export", "gcp", "-o", "out", "--import", "gcp", "--sandbox")
    assert "'mine', which no export can hold" in cli(*export).output
    assert cli(*export, "--partial").exit_code == 0
    imports = "".join(file.read_text() for file in Path("out").glob("import*.tf"))
    assert ('google_compute_instance.db["db-0"]' in imports, "mine" in imports) == (True, False)
