"""Tags that `ignoreDrift` leaves to another tool, under plain `pulumi up --refresh`.

The stand-in follows the source of Pulumi's Terraform bridge and of pulumi-aws. Neither of those runs here.
"""

import json
import subprocess
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.automation.stacks import Rehearsal
from tests.support import MACHINE, first_on, on_each_cloud, user_data
from triptych.automation import Stack
from triptych.sandbox import Console
from triptych.sandbox.provider.store import Store
from triptych.sandbox.provider.values import with_value
from triptych.sandbox.storage import cloud_file

pytestmark = pytest.mark.engine

# GCP's labels cannot hold a dot.
KEYS = {"aws": ["cost_centre", "k8s.io/role"], "gcp": ["cost_centre"], "azure": ["cost_centre", "k8s.io"]}


def up_with_refresh(live):
    command = ["pulumi", "up", "--stack", live.cloud, "--refresh", "--yes", "--skip-preview"]
    done = subprocess.run(command, env=live.stack.sandbox.prepare(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def machine(live):
    (record,) = (each for each in live.stack.sandbox.resources() if each.type == MACHINE[live.cloud])
    return record


def tags(live):
    record = machine(live)
    if live.cloud == "gcp":
        return record.computed.get("effectiveLabels", {}) | record.inputs["labels"]
    return record.inputs["tags"]


def tag_boot_disk(live, key):
    record = machine(live)
    with closing(Store(cloud_file(live.stack.sandbox.home))) as cloud, cloud.transaction():
        cloud.put(record._replace(inputs=with_value(record.inputs, f"rootBlockDevice.tags.{key}", "theirs")))


@first_on("aws")
@pytest.mark.thorough
def test_anothers_tag_outlives_a_refresh_and_an_edit_of_the_rest(cloud, new_project):
    ignored = [f"tags.{key}" for key in KEYS[cloud]]
    group = {"public": True, "tags": {"team": "a", "tier": "1"}, "ignoreDrift": ignored}
    live = Rehearsal(new_project, cloud, {"db": group})
    live.stack.up()
    live.console.set("db-0", dict.fromkeys([*ignored, "tags.team"], "theirs"))
    if cloud == "aws":
        tag_boot_disk(live, "cost_centre")
    live.groups["db"]["tags"]["tier"] = "2"
    live.save()

    up_with_refresh(live)
    assert tags(live).items() >= (dict.fromkeys(KEYS[cloud], "theirs") | {"team": "a", "tier": "2"}).items()
    if cloud == "aws":
        boot_tags = machine(live).inputs["rootBlockDevice"]["tags"]
        assert (boot_tags["cost_centre"], boot_tags["tier"]) == ("theirs", "2")


@pytest.mark.thorough
@on_each_cloud
def test_all_tags_are_left_alone_until_they_are_edited(cloud, new_project):
    group = {"public": True, "tags": {"team": "a"}, "ignoreDrift": ["tags"]}
    live = Rehearsal(new_project, cloud, {"db": group})
    live.stack.up()
    live.console.set("db-0", {"tags.backup": "daily", "tags.team": "b"})
    up_with_refresh(live)
    assert (tags(live)["backup"], tags(live)["team"]) == ("daily", "b")

    live.groups["db"]["tags"]["team"] = "c"
    live.save()
    pending = live.stack.drift().pending
    assert "tags.team" in next(change.fields for change in pending if change.type == MACHINE[cloud])
    assert "tagsAll" not in json.dumps([change.fields for change in pending])
    up_with_refresh(live)
    assert tags(live)["team"] == "c"


@pytest.mark.thorough
@on_each_cloud
def test_a_group_may_gain_its_first_tag_and_lose_its_last(cloud, new_project):
    group = {"public": True, "volumes": {"data": "10gb"}, "ignoreDrift": ["tags.backup"]}
    live = Rehearsal(new_project, cloud, {"db": group})
    live.stack.up()
    for wanted in ({"team": "blue"}, {}):
        live.groups["db"]["tags"] = wanted
        live.save()
        up_with_refresh(live)
        assert ("blue" in str(live.stack.sandbox.resources())) == bool(wanted)


@pytest.mark.thorough
def test_moving_a_native_argument_to_another_line_is_no_edit(new_project):
    native = {"azure": {"instance": {"license_type": "RHEL_BYOS"}}}
    group = {"public": True, "tags": {"team": "a"}, "native": native, "ignoreDrift": ["tags"]}
    live = Rehearsal(new_project, "azure", {"db": group})
    live.stack.up()
    live.console.set("db-0", {"tags.backup": "daily"})
    file = new_project / "stacks/Pulumi.azure.yaml"
    file.write_text(f"# A new first line.\n{file.read_text()}")
    up_with_refresh(live)
    assert tags(live)["backup"] == "daily"


WITH_AN_OUTPUT = """
import pulumi, triptych
network = triptych.Network("net", cloud="{cloud}", region="frankfurt")
script = pulumi.Output.from_input(open("boot.sh").read())
triptych.Instance("db", network=network, public=True, user_data=script, ignore_drift=["size", "{tags}"])
"""


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("cloud", "ignored"), [("aws", "tags"), ("aws", "tags.backup"), ("gcp", "tags"), ("azure", "tags.backup")]
)
def test_a_machine_whose_user_data_is_an_output_is_left_alone_and_still_rebuilt(cloud, ignored, here):
    (here / "Pulumi.yaml").write_text("name: app\nruntime: python\n")
    (here / f"Pulumi.{cloud}.yaml").write_text("")
    (here / "__main__.py").write_text(WITH_AN_OUTPUT.format(cloud=cloud, tags=ignored))
    (here / "boot.sh").write_text("#!/bin/sh\necho one\n")
    live = SimpleNamespace(cloud=cloud, stack=Stack(cloud, sandbox=True, policies=False))
    up_with_refresh(live)
    large = {"aws": "m6a.xlarge", "gcp": "e2-standard-4", "azure": "Standard_D4s_v5"}[cloud]
    Console(live.stack.sandbox, cloud).set("db-0", {"size": large, "tags.backup": "daily"})
    up_with_refresh(live)
    assert (tags(live)["backup"], large in str(machine(live).inputs)) == ("daily", True)

    fingerprint = tags(live)["triptych-build"]
    (here / "boot.sh").write_text("#!/bin/sh\necho two\n")
    up_with_refresh(live)
    assert tags(live)["triptych-build"] != fingerprint
    assert b"two" in user_data(cloud, machine(live).inputs)
