"""The sandbox around the real engine: what it keeps from the user, and how its cloud takes a change."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from triptych import TriptychError
from triptych.automation import Stack
from triptych.sandbox import NOTICE, Sandbox

pytestmark = pytest.mark.engine

# Registers what resources.json lists, in order. "$key" stands for a secret, and "$ami" for the newest image.
PROGRAM = """
import json, pathlib, pulumi
previous = []
def resolve(value):
    if isinstance(value, dict):
        return {name: resolve(item) for name, item in value.items()}
    if isinstance(value, list):
        return [resolve(item) for item in value]
    if value == "$ami":
        return pulumi.runtime.invoke("aws:ec2/getAmi:getAmi", {"owners": ["self"]}).value["id"]
    return pulumi.Config().require_secret("key") if value == "$key" else value
for name, (token, inputs, options) in json.loads(pathlib.Path("resources.json").read_text()).items():
    options = pulumi.ResourceOptions(depends_on=previous, **options)
    previous = [pulumi.CustomResource(token, name, resolve(inputs), options)]
"""
DISK, INSTANCE = "gcp:compute/disk:Disk", "aws:ec2/instance:Instance"


@pytest.fixture
def project(here):
    (here / "Pulumi.yaml").write_text(
        "name: app\nruntime: {name: python, options: {virtualenv: .venv}}\nmain: infra/\nstackConfigDir: infra\n"
        "backend: {url: 'http://127.0.0.1:9'}\n"
    )
    (here / "infra").mkdir()
    (here / "infra/__main__.py").write_text(PROGRAM)
    for stack in ("dev", "prod"):
        (here / f"infra/Pulumi.{stack}.yaml").write_text("")
    return here


def declare(**resources):
    entries = {name: [*entry, {}][:3] for name, entry in resources.items()}
    Path("infra/resources.json").write_text(json.dumps(entries))


def in_sandbox(*command, **environment):
    triptych = Path(sys.executable).with_name("triptych")
    command = [triptych, "sandbox", "run", "--", *command]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def deploy(stack="dev"):
    return in_sandbox("pulumi", "up", "--stack", stack, "--yes", "--skip-preview")


def planned():
    return {change.name: change.op for change in Stack("dev", sandbox=True, policies=False).preview().changes}


def files_in(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_plain_pulumi_sees_the_config_as_typed_and_nothing_else_of_the_users(project, tmp_path):
    (project / "infra/helper.py").write_text("")
    (project / "infra/__main__.py").write_text(
        "import os, helper, pulumi\n"
        "config = pulumi.Config()\n"
        "pulumi.export('seen', [config.get_object('web'), config.get('added'), os.getcwd()])\n"
        "pulumi.export('leaked', [name for name, value in os.environ.items() if value == 'canary'])\n"
    )
    (project / "infra/Pulumi.dev.yaml").write_text(
        "secretsprovider: passphrase\nencryptionsalt: v1:users:v1:own:salt\n"
        "config:\n  web: {port: 22:22, zip: '0123', on: NO, none: , key: {secure: v1:only:theirs}}\n"
    )
    (project / "infra/Pulumi.prod.yaml").write_text("config: [broken")
    before, users_home = files_in(project), tmp_path / "pulumi-home"
    names = ["AWS_SESSION_TOKEN", "GOOGLE_CREDENTIALS", "ARM_CLIENT_SECRET", "PULUMI_ACCESS_TOKEN"]
    script = (
        "cd infra && pulumi stack select dev && pulumi config set added yes && cd / && "
        f"pulumi -C {project} up --yes --skip-preview >&2 && pulumi -C {project} stack output --json --show-secrets"
        " && exit 7"
    )

    done = in_sandbox("sh", "-c", script, PULUMI_HOME=str(users_home), **dict.fromkeys(names, "canary"))

    assert (done.returncode, done.stderr.splitlines()[0]) == (7, NOTICE), done.stderr
    web = {"port": "22:22", "zip": "0123", "on": "NO", "none": None, "key": "sandbox-placeholder"}
    assert json.loads(done.stdout) == {"seen": [web, "yes", str(project / "infra")], "leaked": []}
    assert files_in(project) == before
    assert not users_home.exists()


@pytest.mark.thorough
def test_an_automation_script_runs_in_the_sandbox_too(project):
    declare(net=("gcp:compute/network:Network", {"name": "net"}))
    (project / "deploy.py").write_text(
        "from pulumi import automation\n"
        "from triptych.automation import Stack\n"
        "automation.select_stack('dev', work_dir='.').up()\n"
        "print(len(Stack('dev').resources()), len(Stack('dev', sandbox=True).resources()))\n"
    )
    before = files_in(project)
    assert in_sandbox("python", "deploy.py").stdout == "1 1\n"
    assert in_sandbox("pulumi", "stack", "export", "-s", "dev", "--file", "state.json").returncode == 0
    assert files_in(project).keys() - before.keys() == {project / "state.json"}
    assert files_in(project).items() > before.items()

    clash = deploy("prod")
    assert "projects/sandbox/global/networks/net already exists" in clash.stdout
    Sandbox().reset()
    assert Sandbox().resources() == Stack("dev", sandbox=True).resources() == []


@pytest.mark.thorough
def test_each_provider_updates_or_replaces_as_the_real_one_does(project):
    def machines(size, build, user_data):
        pinned = {
            "ignore_changes": ["ami", "rootBlockDevice.volumeSize"],
            "replace_on_changes": ['tags["a-b"]'],
        }
        declare(
            grown=(DISK, {"zone": "us-east4-a", "size": 100 - size}),
            shrunk=(DISK, {"zone": "us-east4-a", "size": size}),
            latest=(INSTANCE, {"ami": "$ami"}),
            pinned=(INSTANCE, {"ami": "$ami", "rootBlockDevice": {"volumeSize": size}}, pinned),
            rebuilt=(INSTANCE, {"tags": {"a-b": build}}, pinned),
            retagged=(INSTANCE, {"tags": {"a-b": "1", "other": build}}, pinned),
            group=("azure-native:resources:ResourceGroup", {"resourceGroupName": "rg"}),
            vm=("azure-native:compute:VirtualMachine", {"resourceGroupName": "rg", "osProfile": user_data}),
        )

    machines(20, "1", {"customData": "b25l"})
    assert deploy().returncode == 0
    Sandbox().publish_images()
    machines(10, "2", {"customData": "dHdv"})

    replaced, updated = ["latest", "rebuilt", "shrunk"], ["grown", "retagged", "vm"]
    assert planned() == dict.fromkeys(replaced, "replace") | dict.fromkeys(updated, "update")
    assert "PropertyChangeNotAllowed: changing osProfile.customData" in deploy().stdout


def test_the_cloud_is_apart_from_the_state_and_holds_no_secret(project):
    (project / "infra/Pulumi.dev.yaml").write_text("config: {key: {secure: theirs}}")
    volume = "aws:ebs/volume:Volume", {"availabilityZone": "us-east-1a", "size": 10, "tags": {"key": "$key"}}
    declare(vpc=("aws:ec2/vpc:Vpc", {}), volume=volume)
    assert deploy().returncode == 0
    ids = {resource.name: resource.id for resource in Stack("dev", sandbox=True).resources()}

    # Another stack grows the volume, and puts a subnet in the network.
    adopted = volume[0], volume[1] | {"tags": {"key": "[secret]"}}, {"import_": ids["volume"]}
    declare(subnet=("aws:ec2/subnet:Subnet", {"vpcId": ids["vpc"]}), volume=adopted)
    assert deploy("prod").returncode == 0
    declare(
        subnet=("aws:ec2/subnet:Subnet", {"vpcId": ids["vpc"]}),
        volume=(adopted[0], adopted[1] | {"size": 30}),
    )
    assert deploy("prod").returncode == 0

    assert in_sandbox("pulumi", "refresh", "-s", "dev", "--yes", "--skip-preview").returncode == 0
    refreshed, _ = Stack("dev", sandbox=True).resources()
    assert (refreshed.outputs["size"], refreshed.outputs["tags"]) == (30, {"key": "[secret]"})
    stored = b"".join(files_in(Sandbox().home).values())
    assert b"sandbox-placeholder" not in stored
    declare(vpc=("aws:ec2/vpc:Vpc", {}), volume=volume)
    assert "a disk cannot shrink from 30 to 10 GB" in deploy().stdout
    with pytest.raises(TriptychError, match=f"{ids['vpc']} is still in use by subnet-"):
        Stack("dev", sandbox=True).destroy()


@pytest.mark.parametrize(("option", "left"), [("Delete", []), ("Detach", ["os"])])
@pytest.mark.thorough
def test_an_azure_os_disk_stays_unless_told_to_go(project, option, left):
    group = "azure-native:resources:ResourceGroup", {"resourceGroupName": "rg"}
    disk = {"osDisk": {"name": "os", "createOption": "FromImage", "deleteOption": option}}
    declare(
        group=group,
        vm=("azure-native:compute:VirtualMachine", {"resourceGroupName": "rg", "storageProfile": disk}),
    )
    assert deploy().returncode == 0
    declare(group=group)
    assert deploy().returncode == 0
    assert [each.id.rpartition("/")[2] for each in Sandbox().resources()] == ["rg", *left]


def test_first_runs_at_once_share_one_install_with_no_python_in_it(project, tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PATH": str(tmp_path)}
    command = [Path(sys.executable).with_name("triptych"), "sandbox", "run", "pulumi", "version"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen(command, env=environment, **pipes) for _ in range(2)]
    outputs, errors = zip(*(run.communicate() for run in runs), strict=True)
    assert outputs == ("3.125.0\n", "3.125.0\n"), errors
    assert "".join(errors).count("Installing Pulumi") == 1
    assert not list((tmp_path / "cache").glob("triptych/pulumi-*/bin/python*"))


def test_state_is_still_read_after_pulumi_has_edited_it(project):
    declare(disk=[DISK, {"name": "disk", "zone": "us-east4-a", "size": 10}, {"protect": True}])
    assert deploy().returncode == 0
    assert in_sandbox("pulumi", "state", "unprotect", "--all", "--yes", "--stack", "dev").returncode == 0

    resources = Stack("dev", sandbox=True).resources()

    assert [(each.name, each.protect) for each in resources] == [("disk", False)]


def test_what_cannot_run_is_refused_plainly(project):
    missing = in_sandbox("no-such-program")
    assert (missing.returncode, missing.stderr.splitlines()[1]) == (
        1,
        "cannot run 'no-such-program': no such file or directory",
    )
    assert "Pulumi would write to" in in_sandbox("pulumi", "up", "--config-file", "mine.yaml").stderr
    (project / "Pulumi.yaml").write_text("name: app\nruntime: nodejs\n")
    assert in_sandbox("pulumi", "up").stderr.startswith("the sandbox runs only Python programs")
