"""Key files as people keep them, and private keys where public ones belong."""

import json
import re
from base64 import b64encode
from pathlib import Path

import pulumi
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

from tests.support import KEY, MACHINE, boot_document, check, cli, machine, on_each_cloud, refusal, run_on
from triptych import Instance, Network, TriptychError

pytestmark = pytest.mark.usefixtures("here")
PAIR = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
PUBLIC = PAIR.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()
OPENSSH, PKCS8 = (
    PAIR.private_bytes(Encoding.PEM, form, serialization.NoEncryption()).decode()
    for form in (PrivateFormat.OpenSSH, PrivateFormat.PKCS8)
)
PRIVATE = {
    "openssh": OPENSSH,
    "pkcs8": PKCS8,
    "on one line": OPENSSH.replace("\n", " "),
    "with no header": "".join(OPENSSH.splitlines()[1:-1]),
    "in base64": b64encode(OPENSSH.encode()).decode(),
    "after a public key": f"{KEY}\n{OPENSSH}",
    "putty": f"PuTTY-User-Key-File-3: ssh-ed25519\nPrivate-Lines: 1\n{PKCS8.splitlines()[1]}\n",
}


def described(**group):
    return json.dumps({"cloud": "aws", "region": "london", "instances": {"web": group}})


def test_a_file_may_hold_several_keys_and_comments():
    Path("team").write_text(f"# Ops\n{KEY}\n\n  # Build\n{PUBLIC}\tthe build server (2027)\n")
    lines = machine("gcp", sshKeys="team").inputs["metadata"]["ssh-keys"].splitlines()
    assert sorted(lines) == sorted([f"ops:{KEY}", f"ops:{PUBLIC}"])


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (f"{KEY}\n\n{PUBLIC[:50]}\n", "its line 3 is not a whole"),
        (f'from="10.0.0.1" {KEY}\n', "options"),
        (
            f"---- BEGIN SSH2 PUBLIC KEY ----\n{PUBLIC.split()[1]}\n---- END SSH2 PUBLIC KEY ----\n",
            "ssh-keygen -i",
        ),
        ("# nobody yet\n", "holds no key"),
    ],
)
def test_a_file_with_a_line_that_is_no_key(content, says):
    Path("team").write_text(content)
    [error] = check("a.json", described(sshKeys="team"))["errors"]
    assert says in error["message"] + error["remedy"]


@pytest.mark.parametrize("form", PRIVATE)
def test_a_private_key_is_refused_and_no_piece_of_it_is_repeated(form):
    Path("id").write_text(key := PRIVATE[form])
    body = max(key.replace(KEY, "").split(), key=len)
    for group in ({"sshKeys": "id"}, {"sshKeys": [key]}, {"userData": {"file": key}}, {"sshUser": key}):
        Path("a.json").write_text(described(**group))
        result = cli("check", "a.json")
        assert (result.exit_code, f"instances.web.{next(iter(group))}" in result.output) == (1, True)
        assert not [start for start in range(len(body) - 8) if body[start : start + 8] in result.output]


def key_of(key_type, *fields):
    packed = b"".join(len(field).to_bytes(4) + field for field in (key_type.encode(), *fields))
    return f"{key_type} {b64encode(packed).decode()}"


SECURITY_KEYS = [
    key_of("sk-ssh-ed25519@openssh.com", bytes(32), b"ssh:"),
    key_of("sk-ecdsa-sha2-nistp256@openssh.com", b"nistp256", bytes(65), b"ssh:"),
]


@pytest.mark.parametrize("key", SECURITY_KEYS, ids=["ed25519", "ecdsa"])
def test_a_security_key_is_accepted_where_the_cloud_takes_it(key):
    assert machine("gcp", sshKeys=key).inputs["metadata"]["ssh-keys"] == f"ops:{key}"
    assert key.encode() in boot_document("aws", machine("aws", sshKeys=key).inputs)
    assert (
        "Azure does not accept security keys"
        in refusal("azure", instances={"a": {"sshKeys": key}})["message"]
    )


def test_azure_holds_an_output_to_the_same_key_types():
    def program():
        Instance("a", network=Network("app"), ssh_keys=pulumi.Output.from_input(SECURITY_KEYS[0]))

    with pytest.raises(TriptychError, match="Azure does not accept security keys"):
        run_on("azure", program).one(MACHINE["azure"], "a-0")


@pytest.mark.parametrize(
    ("key", "says"),
    [
        (key_of("ssh-dss", *[b"1"] * 4), "DSA key"),
        (key_of("ssh-ed25519-cert-v01@openssh.com", *[b"1"] * 13), "certificate"),
        (key_of("ssh-xmss@openssh.com", b"1"), "key type"),
        (f"no-pty {KEY}", "options"),
        (
            PAIR.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode(),
            "-m PKCS8",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_any_other_key_gets_the_true_cause(key, says):
    [error] = check("a.json", described(sshKeys=key))["errors"]
    assert says in error["message"] + error["remedy"]
    assert "private" not in error["remedy"]


@on_each_cloud
@pytest.mark.parametrize("name", ["plugdev", "syslog", "chrony", "input", "systemd-journal", "default"])
def test_a_login_cannot_take_a_name_that_an_image_has(cloud, name):
    assert "reserved login" in refusal(cloud, instances={"a": {"sshUser": name}})["message"]


@pytest.fixture
def home(new_project, monkeypatch):
    """A home that holds the project, as most do."""
    monkeypatch.setenv("HOME", str(folder := new_project.parent))
    (folder / ".ssh").mkdir()
    (folder / ".ssh/id.pub").write_text(KEY)
    (folder / "id.pub").write_text(KEY)
    (folder / "boot.sh").write_text("#!/bin/sh\n")
    Path("link.pub").symlink_to(folder / "id.pub")
    return folder


def test_files_outside_the_project_are_refused(home):
    keys = ["~/.ssh/id.pub", f"{home}/.ssh/id.pub", f"{home}/id.pub", "../id.pub", "link.pub"]
    scripts = [{"file": "~/boot.sh"}, {"template": "../boot.sh"}, {"verbatim": f"{home}/boot.sh"}]
    for group in [*({"sshKeys": key} for key in keys), *({"userData": script} for script in scripts)]:
        [error] = check("a.json", described(**group))["errors"]
        assert "outside the project" in error["message"]


def test_a_copy_in_the_project_keeps_the_fingerprint_of_deployed_machines(home):
    Path("ops.pub").write_text((home / ".ssh/id.pub").read_text())
    assert machine("aws", sshKeys="ops.pub").inputs["tags"]["triptych-build"] == "eb5769802967"


def test_a_file_elsewhere_in_the_project_or_its_repository_is_read(home, monkeypatch):
    Path("ops.pub").write_text(KEY)
    assert check("stacks/a.json", described(sshKeys=["../ops.pub", str(Path("ops.pub").absolute())]))["ok"]
    (home / ".git").mkdir()
    assert not check("a.json", described(sshKeys="../id.pub"))["ok"], "a home is not the project's repository"
    monkeypatch.setenv("HOME", str(home / "elsewhere"))
    assert check("a.json", described(sshKeys="../id.pub"))["ok"]


def test_the_starters_advice_on_keys_can_be_followed(new_project):
    blueprint = Path("stacks/blueprints/web.yaml")
    advice = re.search("`(sshKeys: (.*?))`", blueprint.read_text())
    (blueprint.parent / advice[2]).write_text(KEY)
    blueprint.write_text(f"{blueprint.read_text()}    {advice[1]}\n")
    assert check("stacks/Pulumi.aws.yaml")["ok"]


def test_a_login_may_be_named_after_a_package_that_no_listed_image_has():
    assert machine("gcp", sshUser="docker", sshKeys=KEY).inputs["metadata"]["ssh-keys"].startswith("docker:")
