"""An export sends each machine the mount step that Pulumi would, with its own devices."""

import gzip
from base64 import b64decode
from email import message_from_bytes

import pytest

from tests.rig import clouds
from tests.support import CLOUDS, KEY, MACHINE, boot_document, deploy
from tests.terraform.addresses import address
from tests.terraform.blueprints import write_stack
from tests.terraform.deployments import export_and_apply

pytestmark = [pytest.mark.terraform, pytest.mark.real]
MACHINE_BLOCK = {
    "aws": "aws_instance",
    "gcp": "google_compute_instance",
    "azure": "azurerm_linux_virtual_machine",
}
VOLUMES = {"data": {"size": "10gb", "mount": "/srv/data"}}
GROUPS = {
    "db": {"count": 2, "volumes": VOLUMES, "sshKeys": KEY, "userData": "#!/bin/sh\n" + "echo ${A}\n" * 1_000},
    "bare": {"image": "debian-12", "volumes": VOLUMES},
}


def parts(document, device):
    """Decodes a document, whose packing may differ between the tools, and takes out the device's path."""
    text = gzip.decompress(document) if document.startswith(b"\x1f\x8b") else document
    assert text.count(device.encode()) == 1
    message = message_from_bytes(text.replace(device.encode(), b"DEVICE"))
    return [part.get_payload(decode=True) for part in message.walk()]


def sent(attributes):
    metadata = attributes.get("metadata", {})
    encoded = attributes.get("user_data_base64") or attributes.get("custom_data") or metadata.get("user-data")
    return b64decode(encoded) if encoded else metadata["startup-script"].encode()


@pytest.mark.parametrize("cloud", CLOUDS)
def test_each_machine_gets_the_same_step_as_under_pulumi(cloud, tmp_path):
    file = write_stack(tmp_path, cloud, blueprint={"region": "frankfurt", "instances": GROUPS})
    with clouds.cloud(cloud) as server:
        applied = export_and_apply(file, tmp_path / "out", server)
        applied.tofu.check_format()
    assert applied.second_plan.changes == {}
    assert b"".join(applied.files.values()).count(b"format_if_blank()") == 1

    result, kind = deploy(cloud, instances=GROUPS), MACHINE_BLOCK[cloud]
    for name, facts in result.outputs["machines"].items():
        exported = sent(applied.instances[address(kind, name)]["attributes"])
        wanted = boot_document(cloud, result.one(MACHINE[cloud], name).inputs)
        device = applied.outputs["machines"][name]["devices"]["data"]
        assert parts(exported, device) == parts(wanted, facts["devices"]["data"])
