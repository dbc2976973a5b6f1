"""The images that only some clouds or processors can run, and release 10 of Enterprise Linux."""

import json
import re

import pytest
import yaml

from tests.support import check, image_of, machine, refusal
from triptych import export


def description(cloud, **group):
    return json.dumps({"cloud": cloud, "region": "frankfurt", "instances": {"app": group}})


@pytest.mark.parametrize(
    ("cloud", "image", "arch", "sent"),
    [
        ("gcp", "rocky-10", "arm64", "rocky-linux-cloud/rocky-linux-10-arm64"),
        ("gcp", "alma-10", "amd64", "almalinux-cloud/almalinux-10"),
        ("gcp", "rhel-10", "amd64", "rhel-cloud/rhel-10"),
        ("azure", "rocky-10", "arm64", "rockylinux-aarch64:resf:10-base:latest"),
        ("azure", "alma-10", "arm64", "almalinux-arm:almalinux:10-arm64-gen2:latest"),
        ("azure", "rhel-10", "amd64", "RHEL:RedHat:10-lvm-gen2:latest"),
    ],
)
def test_release_10_is_sent_under_its_publishers_name(cloud, image, arch, sent):
    inputs = machine(cloud, image=image, arch=arch).inputs
    assert image_of(cloud, inputs) == sent
    assert ("plan" in inputs) == ((cloud, image) == ("azure", "rocky-10"))


def test_amazon_linux_is_looked_up_by_the_alias_that_holds_in_every_region(here):
    assert machine("aws", image="amazon-linux-2023").inputs["ami"].startswith("ami-")
    (here / "a.json").write_text(description("aws", image="amazon-linux-2023", arch="arm64"))
    export(here / "a.json", here / "out")
    module = "".join(file.read_text() for file in (here / "out").glob("*.tf"))
    assert re.search(r'owners += \["amazon"\]', module)
    assert '"al2023-ami-2023.*-kernel-6.18-arm64"' in module


@pytest.mark.parametrize("cloud", ["gcp", "azure"])
def test_amazon_linux_is_refused_elsewhere_with_a_value_for_each_cloud(here, cloud):
    problem = refusal(cloud, instances={"app": {"image": "amazon-linux-2023"}})
    assert "only on aws" in problem["message"]
    advised = yaml.safe_load(re.search("`(.+)`", problem["remedy"])[1])
    for each in (cloud, "aws"):
        assert check("a.json", description(each, **advised))["errors"] == []
    assert "amazon" not in refusal(cloud, instances={"app": {"image": "amazonlinux-2023"}})["remedy"]


@pytest.mark.parametrize(
    "group", [{"size": "n1-standard-2"}, {"replicas": {"app-0": {"size": "custom-2-4096"}}}]
)
def test_release_10_is_refused_on_a_type_that_may_get_too_old_a_processor(here, group):
    problem = refusal("gcp", instances={"app": group | {"image": "rocky-10"}})
    assert "x86-64-v3" in problem["message"] and "use rocky-9" in problem["remedy"]
    assert check("a.json", description("gcp", image="rocky-9", **group))["errors"] == []
