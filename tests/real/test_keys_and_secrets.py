"""`diskKey` and `secretFiles` under the real providers, judged by what each cloud's server holds.

No server enforces a grant or encrypts a disk. Azure's state under Pulumi is not searched for a secret's value.
"""

import gzip
import json
import re
from base64 import b64decode, b64encode
from copy import deepcopy

import pytest

from tests.changes.editor import ROLES
from tests.owned import DISK_KEY, OTHER_KEY, parameter, secret
from tests.real.bridge.commands import assert_settled
from tests.rig import clouds
from tests.rig.bridge.live import Bridged
from tests.support import CLOUDS, MACHINE
from tests.terraform.blueprints import MACHINE_TYPES, triptych, write_stack
from tests.terraform.rolling import next_flags, touched

pytestmark = pytest.mark.real

OLD, KEPT, NEW = secret("old"), parameter("kept"), secret("new")
CANARY = "canary-9d41c6b8e3"
THEIRS = {"role": "roles/secretmanager.secretAccessor", "members": ["user:ann@example.com"]}


def group(cloud):
    return {
        "public": True,
        "volumes": {"data": "10gb"},
        "protect": False,
        "roles": ROLES[cloud][:1],
        "diskKey": DISK_KEY,
        "secretFiles": {"password": OLD, "key": KEPT},
    }


@pytest.fixture
def server(cloud, monkeypatch):
    """The secrets and the key exist, and on GCP somebody else may read them already. Their value is the canary."""
    with clouds.cloud(cloud) as running:
        if cloud == "aws":
            store = running.client("secretsmanager", "eu-central-1")
            for name, each in {"old": OLD, "new": NEW}.items():  # moto chooses their ARNs.
                monkeypatch.setitem(each, cloud, store.create_secret(Name=name, SecretString=CANARY)["ARN"])
        for each in (OLD, KEPT, NEW):
            if cloud == "gcp":
                running.resources[f"{each[cloud]}/policy"] = {"bindings": [deepcopy(THEIRS)], "etag": "ACAB"}
                payload = {"data": b64encode(CANARY.encode()).decode()}
                running.resources[f"{each[cloud]}/versions/latest"] = {"payload": payload}
            if cloud == "azure":
                value = {"value": CANARY}
                running.resources[each[cloud]] = {"id": each[cloud], "name": "secret", "properties": value}
        if cloud == "azure":
            encrypts = {"encryptionType": "EncryptionAtRestWithCustomerKey"}
            running.resources[DISK_KEY[cloud]] = {
                "id": DISK_KEY[cloud],
                "name": "key",
                "properties": encrypts,
            }
        yield running


def granted(server):
    """Returns the secrets that the group may read."""
    held, cloud = server.resources, server.name
    if cloud == "aws":
        iam = server.client("iam", "eu-central-1")
        [role] = [each["RoleName"] for each in iam.list_roles()["Roles"]]
        names = iam.list_role_policies(RoleName=role)["PolicyNames"]
        text = json.dumps(
            [iam.get_role_policy(RoleName=role, PolicyName=name)["PolicyDocument"] for name in names]
        )
        return [each for each in (OLD, KEPT, NEW) if each[cloud] in text]
    if cloud == "azure":
        scopes = [each["properties"]["scope"] for at, each in held.items() if "/roleAssignments/" in at]
        return [each for each in (OLD, KEPT, NEW) if each[cloud] in scopes]
    policies = [(each, json.dumps(held[f"{each[cloud]}/policy"])) for each in (OLD, KEPT, NEW)]
    assert all("ann@example.com" in policy for _, policy in policies)
    return [each for each, policy in policies if "serviceAccount:" in policy]


def disk_keys(server):
    """Returns the key of each disk, boot disks included."""
    held = server.resources
    if server.name == "aws":
        volumes = server.client("ec2", "eu-central-1").describe_volumes()["Volumes"]
        return [each["KmsKeyId"] for each in volumes]
    if server.name == "gcp":
        [machine] = [each for at, each in held.items() if "/instances/" in at]
        [volume] = [each for at, each in held.items() if at.endswith("-data-disk")]
        return [each["diskEncryptionKey"]["kmsKeyName"] for each in (machine["disks"][0], volume)]
    [machine] = [each["properties"] for at, each in held.items() if "/virtualMachines/" in at]
    [volume] = [each["properties"] for at, each in held.items() if at.endswith("-data-disk")]
    boot = machine["storageProfile"]["osDisk"]["managedDisk"]
    return [boot["diskEncryptionSet"]["id"], volume["encryption"]["diskEncryptionSetId"]]


def unpacked(text):
    """Returns the text, followed by whatever its Base64 holds, compressed or not."""
    found = [text]
    for run in re.findall(r"[A-Za-z0-9+/]{20,}", text):
        content = b64decode(run + "A" * (-len(run) % 4))
        if content.startswith(b"\x1f\x8b"):
            content = gzip.decompress(content)
        found.append(unpacked(content.decode("latin-1")))
    return "\n".join(found)


def assert_no_value_in(state, *printed):
    assert "raise SystemExit(fetch(" in unpacked(state), "the search does not reach the user data"
    assert not [text for text in (state, *printed) if CANARY in unpacked(text)]


@pytest.mark.parametrize("cloud", CLOUDS)
def test_an_export_applies_and_settles(cloud, server, tmp_path):
    blueprint = {"region": "frankfurt", "channel": "beta", "instances": {"db": group(cloud)}}
    triptych("export", write_stack(tmp_path / "project", cloud, blueprint=blueprint), "-o", tmp_path / "out")
    tofu = server.tofu(tmp_path / "out").init()
    printed = tofu.apply()
    assert (granted(server), disk_keys(server)) == ([OLD, KEPT], [DISK_KEY[cloud]] * 2)
    assert tofu.plan().changes == {}
    module = (file.read_text() for file in (tmp_path / "out").glob("*.tf"))
    assert_no_value_in((tmp_path / "out/terraform.tfstate").read_text(), printed, *module)


@pytest.mark.parametrize("cloud", CLOUDS)
def test_an_export_keeps_a_grant_until_its_last_reader_is_replaced(cloud, server, tmp_path):
    """The group is renamed first, because Terraform then follows a new `count` only if it is told to."""

    def export(name, **edit):
        machines = {"public": True, "count": 2, **edit}
        blueprint = {"region": "frankfurt", "channel": "beta", "instances": {name: machines}}
        triptych("export", write_stack(tmp_path / "project", cloud, blueprint=blueprint), "-o", out)

    def apply(*options):
        printed = tofu.apply(*options)
        grants = re.findall(r"# \S+_secret_\S+ will be (created|destroyed)", printed)
        return sorted(touched(printed, MACHINE_TYPES[cloud])), grants, next_flags(printed)

    out = tmp_path / "out"
    export("db", secretFiles={"password": OLD})
    tofu = server.tofu(out).init()
    tofu.apply()
    export("pg", renamedFrom="db", secretFiles={"password": OLD})
    tofu.apply()

    export("pg")
    down, grants, turn = apply()
    assert (down, grants, granted(server)) == (["pg-0"], [], [OLD])
    tofu.check_format()

    export("pg", secretFiles={"password": OLD})
    assert [each for each in tofu.plan(refresh=False).changes if "_secret_" in each] == []

    export("pg")
    assert apply(*turn) == (["pg-1"], ["destroyed"], [])
    assert (granted(server), tofu.plan().changes) == ([], {})


@pytest.mark.parametrize("cloud", ["aws", "gcp"])
def test_a_stack_settles_and_a_grant_outlasts_the_machines_that_need_it(cloud, server, new_project):
    live = Bridged(new_project, server, channel="beta", instances={"db": group(cloud)})
    live.up()
    assert (granted(server), disk_keys(server)) == ([OLD, KEPT], [DISK_KEY[cloud]] * 2)
    assert_settled(live)

    live.groups["db"]["diskKey"] = OTHER_KEY
    assert "replaced with an empty one" in live.refusal()

    live.groups["db"] |= {"diskKey": DISK_KEY, "secretFiles": {"password": NEW, "key": KEPT}}
    steps = live.up()
    done = [each for each in steps.events if each.phase == "done"]
    order = [each.op for each in done if "-secret-" in each.name or each.type == MACHINE[cloud]]
    assert [op for op in order if op != "delete-replaced"] == ["create", "create-replacement", "delete"]
    assert (granted(server), live.lost_volumes(steps)) == ([KEPT, NEW], set())
    assert_no_value_in(live.pulumi("stack", "export", "--show-secrets").stdout, *live.notes)
