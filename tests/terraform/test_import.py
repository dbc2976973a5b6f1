"""The hand-over of a stack that the engine deployed."""

import pytest

from tests.terraform.blueprints import CANARY, WITHOUT_BATCH, triptych, write_stack
from tests.terraform.handover import UPDATED_IN_STATE

pytestmark = pytest.mark.engine


@pytest.mark.terraform
def test_everything_is_imported_and_nothing_is_replaced_or_deleted(cloud, applied, imported):
    plan = imported.plan
    triggers = {at for at in plan.resources if at.startswith("terraform_data.")}
    assert plan.imports.keys() == applied.second_plan.resources.keys() - triggers
    assert {at: actions for at, actions in plan.changes.items() if actions != ["update"]} == {
        at: ["create"] for at in triggers
    }
    changes = [plan.resources[at] for at in plan.imports]
    updated = {
        name for each in changes for name, value in each["before"].items() if each["after"].get(name) != value
    }
    assert updated == UPDATED_IN_STATE[cloud]


@pytest.mark.terraform
def test_applying_the_import_writes_nothing_to_the_cloud_and_leaves_nothing_to_do(applied, imported):
    assert imported.requests == applied.requests
    assert imported.second_plan.changes == {}
    assert imported.second_plan.imports == {}


@pytest.mark.terraform
def test_a_secret_in_imported_user_data_is_not_printed_then_or_at_a_rebuild(imported, edited):
    assert "will be imported" in imported.printed
    assert CANARY not in imported.printed + edited.printed


def test_a_stack_that_differs_from_the_description_is_refused(stack, tmp_path):
    edits = {
        "web": {"count": 3, "tags": None},
        "db": {"size": "8cpu-32gb"},
        "store": {"rebuild": 1},
    }
    file = write_stack(stack.project / "changed", stack.outputs["cloud"], WITHOUT_BATCH, {"instances": edits})
    (file.parent / "Pulumi.yaml").unlink()  # so that it belongs to the deployed project
    printed = triptych("export", file, "-o", tmp_path / "out", "--import", "dev", "--sandbox", status=1)
    for name, fault in [
        ("web-2", "the stack has no"),
        ("batch-0", "is not in the description"),
        ("web-0", '["tier"]'),
        ("db-0", "_type" if stack.outputs["cloud"] != "azure" else "vm_size"),
        ("store-0", '["triptych-build"]'),
    ]:
        assert any(f"'{name}'" in line and fault in line for line in printed.splitlines()), (name, printed)
    assert not (tmp_path / "out").exists()


def test_a_stack_with_nothing_deployed_is_refused(sandbox_home, tmp_path):
    file = write_stack(tmp_path, "gcp")
    printed = triptych("export", file, "-o", tmp_path / "out", "--import", "dev", "--sandbox", status=1)
    assert "nothing deployed" in printed
