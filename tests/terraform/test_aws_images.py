"""The real provider finds each listed image among AMIs that are named as their publishers name them."""

import json

import pytest

from tests.rig import clouds, tools
from triptych import export
from triptych.catalog import list_images

pytestmark = pytest.mark.terraform


@pytest.mark.thorough
def test_each_listed_image_finds_an_ami_of_its_own(tmp_path):
    groups = {
        f"{image.replace('.', '-').replace('-linux', '')}-{arch}": {"image": image, "arch": arch}
        for image in list_images("aws")
        for arch in ("amd64", "arm64")
    }
    description = {"cloud": "aws", "region": "frankfurt", "network": {"nat": "none"}, "instances": groups}
    (tmp_path / "all.json").write_text(json.dumps(description))
    export(tmp_path / "all.json", tmp_path / "out")
    tools.install()
    with clouds.cloud("aws") as server:
        plan = server.tofu(tmp_path / "out").init().plan()
    lookups = plan.json["prior_state"]["values"]["root_module"]["resources"]
    names = {each["values"]["name"] for each in lookups if each["type"] == "aws_ami"}
    assert len(names) == len(groups)
    assert "al2023-ami-2023.12.20260601.0-kernel-6.18-arm64" in names
