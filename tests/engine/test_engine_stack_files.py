"""Stack files on the real engine, in the sandbox: from the first `up`, through later edits, to `destroy`."""

import json
import shutil
import subprocess
from base64 import b64encode
from copy import deepcopy
from hashlib import sha256
from operator import itemgetter

import pytest
import yaml

from tests.support import (
    KEY,
    LEFT_BY_DESTROY,
    MACHINE,
    ROOT,
    VOLUME,
    boot_document,
    check,
    cli,
    first_on,
    image_of,
    on_each_cloud,
    snapshot,
    user_data,
    write_stack,
)
from triptych import TriptychError
from triptych.automation import Stack
from triptych.sandbox import Sandbox

pytestmark = pytest.mark.engine


def pulumi(*arguments):
    command = ["pulumi", *arguments, "--non-interactive"]
    return subprocess.run(command, env=Sandbox().prepare(), capture_output=True, text=True)


def triptych(*arguments):
    return json.loads(cli(*arguments, "--sandbox", "--yes", "--json").stdout)


@first_on("aws")
def test_up_twice_then_destroy(cloud, new_project):
    shutil.copytree(ROOT / "examples", new_project / "stacks/blueprints", dirs_exist_ok=True)
    files = snapshot(new_project)

    first = pulumi("up", "--stack", cloud, "--yes", "--skip-preview")
    assert first.returncode == 0, first.stdout
    second = triptych("up", cloud)
    assert second["changes"] == []
    machines = second["outputs"]["machines"]
    assert {name: {"type": m["type"], "zone": m["zone"]} for name, m in machines.items()} == check(cloud)[
        "machines"
    ]
    assert {m["id"] for m in machines.values()} == {
        r.id for r in Sandbox().resources() if r.type == MACHINE[cloud]
    }

    assert "db-0-data" in [each["name"] for each in triptych("destroy", cloud)["kept"]]
    assert VOLUME[cloud] in {each.type for each in Sandbox().resources()}
    assert triptych("destroy", cloud, "--delete-protected")["ok"]
    assert [each.kind for each in Sandbox().resources()] == LEFT_BY_DESTROY[cloud]
    assert snapshot(new_project) == files


class LiveStack:
    def __init__(self, project, **config):
        self._project, self.config = project, config
        self._stack = Stack(config["cloud"], sandbox=True, policies=False)

    def up(self):
        write_stack(self._project, self._stack.name, **self.config)
        result = self._stack.up(allow_destructive=True)
        self.machines = result.outputs["machines"]
        return {(change.op, change.type, change.name) for change in result.changes}

    def refusals(self, edit):
        config = deepcopy(self.config)
        edit(config)
        write_stack(self._project, self._stack.name, **config)
        with pytest.raises(TriptychError) as refusal:
            self._stack.preview()
        return refusal.value.problems


@pytest.mark.thorough
@on_each_cloud
def test_later_edits(cloud, new_project):
    web = {"count": 2, "public": True, "image": "ubuntu-22.04", "allow": {"internet": [80, 8080], "old": 22}}
    db = {"volumes": {"data": "100gb"}, "userData": {"template": "peers.sh"}, "allow": {"web": 5432}}
    (new_project / "stacks/peers.sh").write_text("#!/bin/sh\n{{ groups.web.privateIps }}")
    groups = {"web": web, "db": db, "old": {"allow": {"web": 22}}}
    live = LiveStack(new_project, cloud=cloud, region="frankfurt", instances=groups)
    live.up()
    before = live.machines

    # Growth, a rule in between two others, a new subnet, a resize and a newer image replace nothing.
    Sandbox().publish_images()
    web |= {"count": 3, "size": "medium", "allow": web["allow"] | {"internet": [80, 443, 8080]}}
    db["volumes"] = {"data": "200gb", "logs": "20gb"}
    live.config |= {"tags": {"team": "a"}, "network": {"subnets": {"spare": {"cidr": "10.0.32.0/20"}}}}
    changes = live.up()
    assert {op for op, _, _ in changes} == {"create", "update"}
    assert {("create", MACHINE[cloud], "web-2"), ("update", VOLUME[cloud], "db-0-data")} < changes
    assert all(live.machines[name]["id"] == machine["id"] for name, machine in before.items())

    # Shrinking back, and removing a group that a rule named, delete only those; no other machine is touched.
    web |= {"count": 2, "allow": {"internet": [80, 443, 8080]}}
    del groups["old"], live.config["network"]
    changes = live.up()
    assert {op for op, _, _ in changes} == {"delete", "update"}
    assert {(op, name) for op, kind, name in changes if kind == MACHINE[cloud]} == {
        ("delete", "web-2"),
        ("delete", "old-0"),
    }

    # A deliberate change replaces the machines, and their addresses and volumes stay.
    before = live.machines
    [original] = [each.inputs for each in Sandbox().resources() if each.id == before["web-0"]["id"]]
    web |= {"image": "ubuntu-24.04", "sshKeys": KEY}
    db["userData"] = "#!/bin/sh\necho new"
    changes = {change for change in live.up() if "VolumeAttachment" not in change[1]}
    assert changes == {("replace", MACHINE[cloud], name) for name in ("web-0", "web-1", "db-0")}
    for name, machine in live.machines.items():
        assert machine | {"id": None} == before[name] | {"id": None}

    # They are built from the new description: nothing that is ignored on an update carries over.
    rebuilt = {
        each.name: each.inputs
        for each in Stack(cloud, sandbox=True).resources()
        if each.type == MACHINE[cloud]
    }
    assert user_data(cloud, rebuilt["db-0"]) == b"#!/bin/sh\necho new"
    assert image_of(cloud, rebuilt["web-0"]) != image_of(cloud, original)
    assert KEY in str(boot_document(cloud, rebuilt["web-0"]) or rebuilt["web-0"])


@pytest.mark.thorough
def test_a_native_gcp_image_is_replaced_by_the_new_one_and_its_boot_disk_is_guarded(new_project):
    (new_project / "policies/conventions.yaml").write_text("")  # it allows only listed images
    app = {"image": "acme/base"}
    live = LiveStack(new_project, cloud="gcp", region="frankfurt", instances={"app": app})
    live.up()
    [problem] = live.refusals(lambda config: config["instances"]["app"].update(disk="40gb"))
    assert "native image" in problem.message
    app |= {"image": "acme/next", "disk": "40gb"}
    assert live.up() == {("replace", MACHINE["gcp"], "app-0")}
    [made] = [
        each.inputs["bootDisk"]["initializeParams"]
        for each in Sandbox().resources()
        if each.type == MACHINE["gcp"]
    ]
    assert (made["image"], made["size"]) == ("acme/next", 40)


@first_on("aws")
def test_edits_that_would_lose_data_or_fail_half_way_are_refused(cloud, new_project):
    with_data = {"volumes": {"data": "200gb"}}
    groups = {name: deepcopy(with_data) for name in ("shrunk", "moved", "removed", "fewer", "slower")}
    live = LiveStack(
        new_project, cloud=cloud, region="frankfurt", instances=groups | {"arm": {}, "boot": {"disk": "50gb"}}
    )
    live.up()

    def edit_groups(config):
        edited = config["instances"]
        edited["shrunk"]["volumes"]["data"] = "150gb"
        edited["moved"]["zone"] = 2
        edited["removed"]["volumes"] = {}
        edited["fewer"]["count"] = 0
        edited["slower"]["volumes"]["data"] = {"size": "200gb", "type": "hdd"}
        edited["arm"]["arch"] = "arm64"
        edited["boot"]["disk"] = "40gb"

    problems = live.refusals(edit_groups)
    assert sorted(problem.path.split(".")[1] for problem in problems) == sorted(live.config["instances"])
    assert all(problem.file == f"stacks/Pulumi.{cloud}.yaml" and problem.line for problem in problems)
    [problem] = live.refusals(lambda config: config["instances"].pop("removed"))
    assert "protected volume 'data' of 'removed'" in problem.message

    other = "gcp" if cloud == "aws" else "aws"
    [problem] = live.refusals(lambda config: config.update(cloud=other))
    assert (problem.path, "would delete everything" in problem.message) == ("cloud", True)


@pytest.mark.thorough
def test_edits_are_held_to_the_resources_themselves_after_an_update_that_did_only_part(new_project):
    # With a secret, the engine hands the whole state over as one.
    (new_project / "stacks/a.sh").write_text("#!{{ secrets.token }}")
    app = {"volumes": {"data": "100gb", "logs": "20gb"}, "protect": False, "userData": {"template": "a.sh"}}
    live = LiveStack(
        new_project, cloud="gcp", region="frankfurt", secrets={"token": "a"}, instances={"app": app}
    )
    live.up()
    grown = app | {"volumes": {"data": "200gb", "logs": "40gb"}}
    write_stack(new_project, "gcp", **live.config | {"instances": {"app": grown}})
    assert (
        pulumi("up", "--stack", "gcp", "--yes", "--skip-preview", "--target", "**app-0-data").returncode == 0
    )
    [problem] = live.refusals(lambda config: None)
    assert (problem.path, "from 200gb to 100gb" in problem.message) == ("instances.app.volumes.data", True)

    [problem] = live.refusals(
        lambda config: config["instances"]["app"].update(size="n4-standard-2", rebuild=1)
    )
    assert (problem.path, "rebuild" in problem.remedy) == ("instances.app.size", False)
    renamed = {
        "data": "200gb",
        "journal": {"size": "20gb", "slot": int(sha256(b"logs").hexdigest()[:12], 16) % 20},
    }
    [problem] = live.refusals(lambda config: config["instances"]["app"].update(volumes=renamed))
    assert "still taken by 'logs'" in problem.message


@on_each_cloud
@pytest.mark.thorough
def test_a_lost_or_edited_tag_is_put_back_and_a_half_done_rebuild_is_undone(cloud, new_project, tmp_path):
    live = LiveStack(new_project, cloud=cloud, region="frankfurt", instances={"app": {"count": 3}})
    live.up()
    # The state after a refresh: the first lost its tag, a failed update rebuilt the second, a person edited the third.
    state = json.loads(pulumi("stack", "export", "--stack", cloud).stdout)
    first, second, third = sorted(
        (r for r in state["deployment"]["resources"] if r["type"] == MACHINE[cloud]), key=itemgetter("urn")
    )
    for side in ("inputs", "outputs"):
        tags = "labels" if cloud == "gcp" else "tags"
        del first[side][tags]["triptych-build"]
        second[side][tags]["triptych-build"] = third[side][tags]["triptych-build"] = "another"
    second["outputs"][{"aws": "id", "gcp": "instanceId", "azure": "vmId"}[cloud]] = "new"
    (file := tmp_path / "state.json").write_text(json.dumps(state))
    assert pulumi("stack", "import", "--stack", cloud, "--file", str(file)).returncode == 0
    changes = Stack(cloud, sandbox=True, policies=False).preview().changes
    assert {each.name: each.op for each in changes} == {
        "app-0": "update",
        "app-1": "replace",
        "app-2": "update",
    }


def test_a_change_of_region_or_of_stack_name_is_refused_under_plain_pulumi_however_often_it_is_tried(
    new_project,
):
    write_stack(new_project, "aws", cloud="aws", region="frankfurt", instances={"app": {}})
    assert pulumi("up", "--stack", "aws", "--yes", "--skip-preview").returncode == 0
    deployed = Sandbox().resources()
    write_stack(new_project, "aws", cloud="aws", region="london", instances={"app": {}})
    for _ in range(2):
        result = pulumi("up", "--stack", "aws", "--yes", "--skip-preview")
        assert "the deployed region is eu-central-1" in result.stdout
    assert Sandbox().resources() == deployed

    assert pulumi("stack", "rename", "--stack", "aws", "prod").returncode == 0
    write_stack(new_project, "prod", cloud="aws", region="frankfurt", instances={"app": {}})
    [error] = triptych("preview", "prod")["errors"]
    keep = yaml.safe_load(error["remedy"].split("`")[1])
    write_stack(new_project, "prod", cloud="aws", region="frankfurt", instances={"app": {}}, **keep)
    assert triptych("preview", "prod")["changes"] == []


def test_plain_pulumi_reports_bad_input_as_check_does_before_anything_is_created(new_project):
    (new_project / "stacks/Pulumi.aws.yaml").write_text(
        """\
config:
  cloud: aws
  region: frankfurt
  instances:
    web:
      sise: small
      allow: {self: 22:22}
    db: {image: debian-99}
  tags:
    password:
      secure: v1:abc
"""
    )
    errors = check("aws")["errors"]
    result = pulumi("up", "--stack", "aws", "--yes", "--skip-preview")
    assert [error["line"] for error in errors] == [6, 7, 8, 10]
    assert result.returncode != 0
    for error in errors:
        assert f"Pulumi.aws.yaml:{error['line']}: {error['path']}: {error['message']}" in result.stdout
        assert error["remedy"] in result.stdout
    assert "Traceback" not in result.stdout + result.stderr
    assert Sandbox().resources() == []


@on_each_cloud
def test_a_secret_is_nowhere_in_plain_text(cloud, new_project):
    canary = "canary-" * 4
    (new_project / "stacks/a.sh").write_text("#!{{ secrets.token }}")
    app = {"userData": {"template": "a.sh"}}
    write_stack(new_project, cloud, cloud=cloud, region="frankfurt", instances={"app": app})
    secret = ["--config-path", "--config", f"secrets.token={canary}"]
    result = pulumi("up", "--stack", cloud, "--yes", "--skip-preview", "--diff", *secret)
    assert result.returncode == 0, result.stdout
    shown = result.stdout + result.stderr + pulumi("stack", "export", "--stack", cloud).stdout
    encoded = b64encode(f"#!{canary}".encode()).decode()
    assert canary not in shown
    assert encoded not in shown
    assert encoded in pulumi("stack", "export", "--stack", cloud, "--show-secrets").stdout
