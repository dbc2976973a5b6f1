"""A machine that must be rebuilt is replaced, or the update says that it was not."""

import pytest

from tests.changes.live import Live
from tests.changes.rebuilding import remedy
from tests.released import SHOP, restore
from tests.support import MACHINE, cli, on_each_cloud
from triptych.sandbox import Sandbox

pytestmark = pytest.mark.engine

TRANSFORMATION = """
import pulumi

def transform(made):
    made.opts.replace_on_changes = [path for path in made.opts.replace_on_changes or () if {keeps}]
    return pulumi.ResourceTransformationResult(made.props, made.opts)

pulumi.runtime.register_stack_transformation(transform)
"""


def let_the_engine_match(project, keeps):
    """Leaves only the paths in `replaceOnChanges` for which the expression holds."""
    program = Sandbox(project).project.program_folder / "__main__.py"
    program.write_text(TRANSFORMATION.format(keeps=keeps) + program.read_text())


def machines(live):
    return {each["name"]: each for each in live.state() if each["type"] == MACHINE[live.cloud]}


@on_each_cloud
@pytest.mark.thorough
def test_a_machine_that_is_only_retagged_fails_each_update_until_it_is_replaced(cloud, new_project):
    live = Live(new_project, cloud, instances={"db": {"count": 2, "volumes": {"data": "10gb"}}})
    let_the_engine_match(new_project, "False")
    live.up()

    live.groups["db"]["replicas"] = {"db-1": {"rebuild": 1}}
    assert "instances.db: db-1 must be rebuilt" in live.failure()
    assert live.machine_steps(live.steps) == {"db-1": "update"}

    errors = live.failure()
    assert live.steps == set()
    assert live.machine_steps(live.preview(*remedy(errors))) == {"db-1": "replace"}
    steps = live.up(*remedy(errors))
    assert (live.machine_steps(steps), live.lost_volumes(steps)) == ({"db-1": "replace"}, set())
    assert live.up() == set()


@on_each_cloud
@pytest.mark.thorough
def test_a_rebuild_needs_no_diff_of_single_tags_and_outlasts_an_update_that_leaves_it_out(cloud, new_project):
    live = Live(new_project, cloud, instances={"web": {"count": 2}})
    let_the_engine_match(new_project, "'[' not in path")
    live.up()

    live.groups["web"]["rebuild"] = 1
    done = live.pulumi("up", "--yes", "--skip-preview", "--target", machines(live)["web-0"]["urn"])
    assert done.returncode == 0, done.stdout
    assert "instances.web: web-1 must be rebuilt" in done.stdout

    live.groups["web"]["tags"] = {"team": "a"}
    assert live.machine_steps(live.up()) == {"web-0": "update", "web-1": "replace"}


@pytest.mark.thorough
def test_the_update_that_fails_records_a_released_machine_as_outdated(here):
    restore(SHOP, here)
    let_the_engine_match(here, "False")
    blueprint = here / "blueprint.yaml"
    blueprint.write_text(blueprint.read_text().replace("rebuild: 1", "rebuild: 2"))
    for _ in range(2):
        result = cli("up", "aws", "--sandbox", "--yes")
        assert (result.exit_code, "web-1 must be rebuilt" in result.stderr) == (1, True), result.output
