"""Under Pulumi a listed GCP image is not ignored: the provider must match each image to its family by itself."""

import re

import pytest
import yaml

from tests.rig import clouds, tools
from triptych import export
from triptych.catalog import list_images

pytestmark = pytest.mark.terraform


@pytest.mark.thorough
def test_a_newer_image_in_a_listed_family_changes_nothing_even_when_it_is_not_ignored(tmp_path):
    groups = {
        f"{image.replace('.', '-')}-{arch}": {"image": image, "arch": arch, "size": "large"}
        for image in list_images("gcp")
        for arch in ("amd64", "arm64")
    }
    groups["native"] = {"image": "acme/ubuntu-2404-lts-hardened"}  # its images are named otherwise
    description = {"cloud": "gcp", "region": "us-central1", "network": {"nat": "none"}, "instances": groups}
    (tmp_path / "all.yaml").write_text(yaml.safe_dump(description))
    export(tmp_path / "all.yaml", tmp_path)
    machines = tmp_path / "machines.tf"
    machines.write_text(re.sub(r"boot_disk\[0\]\S+", "", machines.read_text()))
    tools.install()
    with clouds.cloud("gcp") as server:
        tofu = server.tofu(tmp_path).init()
        tofu.apply()
        server.publish_newer_images()
        assert list(tofu.plan().changes) == ['google_compute_instance.native["native-0"]']
