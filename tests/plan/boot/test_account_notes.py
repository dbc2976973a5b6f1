"""`check` says where the clouds give a group's machines different accounts."""

import json

import pytest

from tests.support import KEY, check, on_each_cloud

pytestmark = pytest.mark.usefixtures("here")
TOP_LEVEL_KEYS = f"#cloud-config\nssh_authorized_keys: [{KEY}]\n"


def notes(cloud, user_data, keys=KEY):
    group = {"userData": user_data, "sshKeys": keys}
    report = check("a.json", json.dumps({"cloud": cloud, "region": "frankfurt", "instances": {"app": group}}))
    return "\n".join(note for note in report["notes"] if note.startswith("The user data of 'app'"))


@on_each_cloud
@pytest.mark.parametrize(
    ("user_data", "says"),
    [
        ("#!/bin/sh\nchown ubuntu: /srv\n", "names 'ubuntu'"),
        ("#!/bin/sh\ncd /home/ec2-user/app\n", "names 'ec2-user'"),
        (TOP_LEVEL_KEYS, "on Azure 'ops' takes its place"),
        (TOP_LEVEL_KEYS + "users: [app]\n", "open nothing"),
        ("#cloud-config\nusers: [{name: ops, sudo: null}]\n", "On GCP the guest agent gives it full sudo"),
        ("#include\nhttps://example.com/boot\n", "cannot be read yet"),
    ],
    ids=["user", "home", "keys", "keys for nobody", "sudo", "include"],
)
def test_a_difference_that_the_user_data_meets_is_stated(cloud, user_data, says):
    assert says in notes(cloud, user_data)


def test_a_login_with_no_keys_exists_only_on_azure():
    assert "only Azure makes that user" in notes("aws", "#!/bin/sh\nchown ops /srv\n", keys=[])


@pytest.mark.parametrize(
    "user_data",
    [
        "#!/bin/sh\nchown ops /srv\ndocker pull ubuntu:24.04\ncurl http://archive.ubuntu.com/ubuntu\n",
        "#cloud-config\nusers: [{name: ubuntu}]\n",
    ],
)
def test_nothing_is_said_where_the_accounts_are_the_same(user_data):
    assert notes("azure", user_data) == ""
