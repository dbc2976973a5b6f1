"""User data beside which the login is hard to make, each on the cloud where it is hardest."""

import pytest

from tests.rig.guest import Guest, KeyPair, Machine
from tests.support import MACHINE, boot_document, deploy

pytestmark = [pytest.mark.real, pytest.mark.xdist_group("guest-awkward")]
RAN = 'runcmd: ["echo ran >> /var/tmp/runs"]\n'


@pytest.fixture
def key(tmp_path):
    return KeyPair.generate(tmp_path / "key")


def deploy_one(cloud, key, user_data):
    return deploy(cloud, instances={"app": {"sshKeys": [key.public], "userData": user_data}})


def boot_and_run(result, key, folder, command):
    with Guest(Machine.of("app-0", result.resources, result.outputs), key, folder) as guest:
        guest.wait_until_booted()
        return guest.run(command).splitlines()


def test_a_cloud_config_at_the_limit_is_compressed_and_arrives_whole(key, tmp_path):
    text = "gr\N{LATIN SMALL LETTER O WITH DIAERESIS}\N{LATIN SMALL LETTER SHARP S}e=1; " * 1400 + "end"
    user_data = f"#cloud-config\n{RAN}write_files: [{{path: /srv/long, content: '{text}'}}]\n"
    user_data += "#" * (16_384 - len(user_data.encode()))
    result = deploy_one("aws", key, user_data)
    assert boot_document("aws", result.one(MACHINE["aws"], "app-0").inputs).startswith(b"\x1f\x8b")
    assert boot_and_run(result, key, tmp_path, "cat /var/tmp/runs /srv/long") == ["ran", text]


def test_a_script_makes_the_login_when_cloud_init_gives_up_on_its_users(key, tmp_path):
    """Only the machine can read these `users`, which displace Azure's administrator and take no more entries."""
    user_data = f"## template: jinja\n#cloud-config\n{RAN}{{% if true %}}\nusers: app,web\n{{% endif %}}\n"
    command = "cat /var/tmp/runs; ls /home; sudo -n ls /etc/sudoers.d/triptych"
    found = boot_and_run(deploy_one("azure", key, user_data), key, tmp_path, command)
    assert found == ["ran", "app", "ops", "web", "/etc/sudoers.d/triptych"]


def test_the_login_joins_a_group_that_would_stop_googles_agent(key, tmp_path):
    result = deploy_one("gcp", key, f"#cloud-config\n{RAN}groups: [ops]\n")
    found = boot_and_run(result, key, tmp_path, "cat /var/tmp/runs; id -gn; sudo -n id -un")
    assert found == ["ran", "ops", "root"]
