"""An export that 0.2.0 made is applied by the real providers, and today's export takes its state over."""

import json
import shutil
from copy import deepcopy
from types import SimpleNamespace

import pytest
import yaml

from tests.released import SHOP, restore
from tests.released.test_renames import rename_the_shop
from tests.rig import clouds, tools
from tests.rig.documents import merge_patch
from tests.rig.tofu import TofuError
from tests.support import CLOUDS
from tests.terraform.blueprints import MACHINE_TYPES, VOLUME_TYPES, triptych
from tests.terraform.caller import in_the_cloud

pytestmark = pytest.mark.terraform

SECRETS = {"secret_token": "example"}
STOPS = ("stop", "deallocate", "poweroff", "delete", "terminate", "detach")


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(
            name,
            marks=[pytest.mark.xdist_group(f"released-{name}"), *[pytest.mark.thorough] * (name != "azure")],
        )
        for name in CLOUDS
    ],
)
def released(request, tmp_path_factory):
    cloud, project = request.param, tmp_path_factory.mktemp("released")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRIPTYCH_SANDBOX_HOME", str(tmp_path_factory.mktemp("sandboxes")))
        restore(SHOP, project)
    tools.install()
    with clouds.cloud(cloud) as server:
        tofu = server.tofu(project / "exports" / cloud).init()
        # That release gave a Hyperdisk its iops alone, which the server refuses. A user would have added this.
        mended = tofu.folder / "override.tf"
        if cloud == "gcp":
            mended.write_text('resource "google_compute_disk" "db_0_log" { provisioned_throughput = 290 }\n')
        tofu.apply(variables=SECRETS)
        mended.unlink(missing_ok=True)
        yield SimpleNamespace(cloud=cloud, project=project, server=server, state=tofu.state())


class Copy:
    """A copy of the project, with the applied module and its state."""

    def __init__(self, released, folder):
        self.project, self._cloud = folder / "shop", released.cloud
        shutil.copytree(released.project, self.project, symlinks=True)
        self.tofu = released.server.tofu(self.project / "exports" / self._cloud)

    def export(self, *options, **groups):
        file = self.project / "blueprint.yaml"
        edited = merge_patch(yaml.safe_load(file.read_text()), {"instances": groups})
        file.write_text(yaml.safe_dump(edited, sort_keys=False))
        triptych("export", self.project / f"Pulumi.{self._cloud}.yaml", "-o", self.tofu.folder, *options)

    def fates(self, refresh=False):
        """{address: actions} of all that the plan does but keep or update, by the address in the old state."""
        changes = self.tofu.plan(variables=SECRETS, refresh=refresh).json["resource_changes"]
        fates = {each.get("previous_address", each["address"]): each["change"]["actions"] for each in changes}
        return {
            at: actions
            for at, actions in fates.items()
            if actions not in (["no-op"], ["update"], ["read"])
            and not (at.startswith("terraform_data.") and actions == ["create"])
        }


@pytest.fixture
def copy(released, tmp_path):
    return Copy(released, tmp_path)


def test_nothing_is_replaced_destroyed_or_made_again(copy):
    copy.export()
    assert in_the_cloud(copy.fates(refresh=True)) == {}


@pytest.mark.thorough
def test_that_is_so_only_because_of_the_moved_blocks(released, copy):
    copy.export()
    (copy.tofu.folder / "upgrade.tf").write_text("")
    assert copy.fates()[f"{MACHINE_TYPES[released.cloud]}.web_1"] == ["delete"]


@pytest.mark.thorough
def test_an_export_into_an_empty_folder_refuses_the_state_until_it_has_the_moves(copy):
    for name in json.loads((copy.tofu.folder / ".triptych.json").read_text())["files"]:
        (copy.tofu.folder / name).unlink()
    (copy.tofu.folder / ".triptych.json").unlink()
    state = (copy.tofu.folder / "terraform.tfstate").rename(copy.project / "elsewhere")
    copy.export()
    state.rename(copy.tofu.folder / "terraform.tfstate")
    with pytest.raises(TofuError, match="--moved"):
        copy.fates()
    copy.export("--moved")
    assert in_the_cloud(copy.fates()) == {}


@pytest.mark.thorough
def test_a_state_may_miss_the_first_export_and_take_a_rename_with_it(copy):
    copy.export()
    rename_the_shop(copy.project)
    copy.export()
    assert in_the_cloud(copy.fates()) == {}


@pytest.mark.thorough
@pytest.mark.parametrize("is_first_export", [True, False], ids=["first", "second"])
def test_a_protected_volume_that_leaves_before_the_upgrade_is_applied_is_kept(
    released, copy, is_first_export
):
    if not is_first_export:
        copy.export()
    copy.export("--force", db={"volumes": {"log": None}}, web={"count": 1, "replicas": None})
    fates, cloud = copy.fates(), released.cloud
    kinds = (MACHINE_TYPES[cloud], VOLUME_TYPES[cloud])
    assert {at: actions for at, actions in fates.items() if at.partition(".")[0] in kinds} == {
        f"{MACHINE_TYPES[cloud]}.web_1": ["delete"],
        f"{VOLUME_TYPES[cloud]}.db_0_log": ["forget"],
    }


@pytest.mark.thorough
def test_the_upgrade_applies_and_settles(released, copy):
    """It comes last, since it writes to the server that the others read."""

    def ids(state):
        return sorted((at.partition(".")[0], each["id"]) for at, each in in_the_cloud(state).items())

    server = released.server
    before, objects = deepcopy(server.requests), set(server.resources)
    copy.export()
    copy.tofu.apply(variables=SECRETS)
    assert ids(copy.tofu.state()) == ids(released.state)
    assert server.resources.keys() == objects
    later = [
        write.action
        for key, writes in server.requests.items()
        for write in writes[len(before.get(key, ())) :]
    ]
    assert [each for each in later if any(word in each.lower() for word in STOPS)] == []
    assert copy.tofu.plan(variables=SECRETS).changes == {}
