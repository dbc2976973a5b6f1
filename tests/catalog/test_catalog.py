"""Regions, types and images: the facts, and what is said about a wrong name."""

import re
import subprocess
import sys
from fnmatch import fnmatchcase

import pytest

from triptych.catalog import (
    IMAGES,
    Zone,
    find_image,
    find_region,
    find_type,
    list_images,
    list_places,
    list_regions,
    list_types,
    resize_obstacle,
)
from triptych.catalog.data import read_data
from triptych.core.driver import CLOUDS
from triptych.core.errors import Refusal


@pytest.mark.parametrize("cloud", CLOUDS)
def test_every_place_has_three_zones_in_a_region_of_its_own(cloud):
    regions = {find_region(cloud, place) for place in list_places(cloud)}
    assert len(regions) == len(list_places(cloud)) >= 12
    assert all(len(region.zones) >= 3 for region in regions)


@pytest.mark.parametrize(
    ("cloud", "typed", "name", "zones"),
    [
        ("aws", "Frankfurt", "eu-central-1", "eu-central-1a eu-central-1b eu-central-1c"),
        ("aws", "CA-CENTRAL-1", "ca-central-1", "ca-central-1a ca-central-1b ca-central-1d"),
        ("aws", "Sao Paulo", "sa-east-1", "sa-east-1a sa-east-1b sa-east-1c"),
        ("gcp", "us-east1", "us-east1", "us-east1-b us-east1-c us-east1-d"),
        ("gcp", "us-central1", "us-central1", "us-central1-a us-central1-b us-central1-c us-central1-f"),
        ("azure", "West Europe", "westeurope", "1 2 3"),
        ("azure", "West US", "westus", ""),
    ],
)
def test_regions_have_their_real_zones(cloud, typed, name, zones):
    region = find_region(cloud, typed)
    assert region.name == name
    assert region.zones == tuple(Zone(number, zone) for number, zone in enumerate(zones.split(), 1))


def test_zone_ids_are_set_only_where_letters_are_unsafe():
    ids = {region.name: [zone.id for zone in region.zones] for region in list_regions("aws")}
    assert {name: zones for name, zones in ids.items() if any(zones)} == {
        "us-east-1": ["use1-az2", "use1-az4", "use1-az6", "use1-az1"],
        "us-west-1": ["usw1-az3", "usw1-az1"],
        "ap-northeast-1": ["apne1-az4", "apne1-az1", "apne1-az2"],
    }


@pytest.mark.parametrize(
    ("cloud", "typed", "remedy"),
    [
        ("gcp", "eu-central-1", "region of aws. Use 'frankfurt', which is europe-west3"),
        ("aws", "West Europe", "region of azure. Use a region of aws, or a place: frankfurt"),
        ("aws", "eu-west-1b", "looks like a zone. Use 'eu-west-1'"),
        ("gcp", "us-east1-b", "looks like a zone. Use 'us-east1'"),
        ("azure", "frankfrut", "Did you mean 'frankfurt'?"),
        ("aws", "eu-central-3", "is not supported. It has eu-central-1, eu-central-2."),
        ("gcp", "europe-north3", "It has europe-north1, europe-north2."),
        ("aws", "eu-centrl-1", "Did you mean 'eu-central-1'?"),
        ("azure", "", "or a place: frankfurt"),
    ],
)
def test_a_wrong_region_is_shown_with_a_remedy(cloud, typed, remedy):
    with pytest.raises(Refusal, match=f"'{typed}'") as refused:
        find_region(cloud, typed)
    assert remedy in refused.value.remedy


@pytest.mark.parametrize(
    ("cloud", "typed", "where"),
    [
        ("aws", "us-gov-west-1", "AWS GovCloud"),
        ("aws", "US-GOV-EAST-1a", "AWS GovCloud"),
        ("gcp", "us-gov-west-1", "AWS GovCloud"),
        ("aws", "cn-northwest-1", "AWS China"),
        ("aws", "eusc-de-east-1", "Sovereign"),
        ("aws", "us-isob-east-1", "isolated"),
        ("aws", "us-west-2-lax-1a", "Local Zone"),
        ("aws", "us-east-1-wl1-bos-wlz-1", "Wavelength"),
        ("gcp", "asia-southeast3", "Bangkok"),
        ("gcp", "u-france-east1", "sovereign"),
        ("azure", "US Gov Virginia", "Azure Government"),
        ("azure", "usdodeast", "Azure Government"),
        ("azure", "chinanorth3", "China"),
        ("azure", "germanycentral", "Azure Germany"),
        ("azure", "eastus2euap", "early updates"),
    ],
)
def test_a_real_region_that_cannot_be_used_is_not_taken_for_a_slip(cloud, typed, where):
    with pytest.raises(Refusal, match=f"'{typed}' is in .*{where}.*not supported") as refused:
        find_region(cloud, typed)
    assert "Did you mean" not in refused.value.remedy


@pytest.mark.parametrize(
    ("cloud", "name", "facts"),
    [
        ("aws", "c5.9xlarge", {"vcpus": 36, "memory_gib": 72, "ssd": "gp3", "secure_boot": False}),
        ("aws", "m7g.medium", {"vcpus": 1, "memory_gib": 4, "arch": "arm64", "burstable": False}),
        ("gcp", "e2-micro", {"memory_gib": 1, "burstable": True, "nic": None, "max_volumes": 15}),
        ("gcp", "c4-standard-2", {"memory_gib": 7, "ssd": "hyperdisk-balanced", "hdd": None, "nic": "GVNIC"}),
        ("gcp", "n2-standard-4", {"ssd": "pd-balanced", "hdd": "pd-standard", "tunable_ssd": None}),
        ("azure", "standard_e96as_v5", {"name": "Standard_E96as_v5", "memory_gib": 672, "max_volumes": 32}),
        ("azure", "Standard_D2ps_v5", {"arch": "arm64", "secure_boot": False, "max_volumes": 4}),
        ("aws", "t2.micro", {"vcpus": 1, "memory_gib": 1, "family": "t2", "deployable": False}),
        ("aws", "m7i.metal-24xl", {"vcpus": 96, "memory_gib": 384, "family": "m7i"}),
        ("aws", "g5.12xlarge", {"vcpus": 48, "gpu": "a10", "gpus": 4, "local_ssd_gb": 3800}),
        ("gcp", "a2-ultragpu-2g", {"memory_gib": 340, "gpus": 2, "scratch_disks": 2, "secure_boot": False}),
        ("gcp", "n2-custom-4-16384", {"vcpus": 4, "memory_gib": 16, "family": "n2", "deployable": True}),
        ("gcp", "custom-2-4096", {"vcpus": 2, "memory_gib": 4, "family": "n1", "deployable": True}),
        ("gcp", "n2d-custom-2-65536-ext", {"vcpus": 2, "memory_gib": 64, "deployable": True}),
        ("gcp", "n2d-custom-2-65536", {"memory_gib": 64, "deployable": False}),
        ("gcp", "e2-custom-small-2048", {"vcpus": 2, "memory_gib": 2, "burstable": True}),
        ("gcp", "g2-custom-24-110592", {"memory_gib": 108, "gpu": "l4", "gpus": 2}),
        ("azure", "STANDARD_E8-2S_V5", {"vcpus": 2, "memory_gib": 64, "family": "Esv5"}),
        ("azure", "Standard_DS3_v2", {"vcpus": 4, "memory_gib": 14, "family": "DSv2"}),
    ],
)
def test_types_expand_from_their_series(cloud, name, facts):
    machine = find_type(cloud, name)
    assert {key: getattr(machine, key) for key in facts} == facts


@pytest.mark.parametrize(
    ("cloud", "old", "new", "reason"),
    [
        ("aws", "t3.small", "t4g.small", "is arm64"),
        ("gcp", "e2-standard-2", "n4-standard-2", "needs hyperdisk-balanced"),
        ("gcp", "c3-standard-4", "n2-standard-4", "only c3-standard-4 has a GVNIC"),
        ("azure", "Standard_D2as_v5", "Standard_D2as_v6", "by NVMe"),
        ("azure", "Standard_D2ps_v5", "Standard_D2ps_v6", "only Standard_D2ps_v6 supports Trusted Launch"),
        ("gcp", "c3-standard-4-lssd", "c3-standard-8-lssd", "comes with local SSDs"),
        ("gcp", "g2-standard-4", "g2-standard-24", "different GPUs"),
    ],
)
def test_an_impossible_resize_has_a_reason(cloud, old, new, reason):
    assert reason in resize_obstacle(cloud, find_type(cloud, old), find_type(cloud, new))


@pytest.mark.parametrize("name", ["custom-0-1024", "x9-custom-2-4096", "n2-custom-small-2048", "n2-custom-2"])
def test_a_malformed_custom_type_has_no_size(name):
    assert find_type("gcp", name) is None


@pytest.mark.parametrize("cloud", CLOUDS)
def test_no_type_is_described_twice(cloud):
    names = [machine.name.casefold() for machine in list_types(cloud)]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("cloud", CLOUDS)
def test_availability_names_only_real_regions_zones_and_types(cloud):
    known = {"*", "nvidia-tesla-t4"}
    for machine in list_types(cloud):
        known |= {machine.name, re.sub(r"-\d+g?", "-N", machine.name), machine.family, machine.series}
    topics = ["availability", "first_choices"] if cloud == "gcp" else ["availability"]
    for region, table in (each for topic in topics for each in read_data(cloud, topic).items()):
        zones = () if region == "elsewhere" else find_region(cloud, region).zones
        for status, names in table.items():
            assert set(names.split()) <= known
            if status not in ("all", "none", "assumed", "unknown", "avoid"):
                assert set(status) < {zone.name[-1] for zone in zones}


@pytest.mark.parametrize("cloud", CLOUDS)
def test_every_image_exists_on_both_architectures(cloud):
    assert set(IMAGES) - set(list_images(cloud)) == (set() if cloud == "aws" else {"amazon-linux-2023"})
    for name in list_images(cloud):
        amd, arm = (find_image(cloud, name, arch) for arch in ("amd64", "arm64"))
        assert [("arm" in image.reference or "aarch64" in image.reference) for image in (amd, arm)] == [0, 1]
        assert all(digits in amd.reference for digits in name.split("-")[-1].split("."))
        assert bool(amd.owner) == (cloud == "aws")
        assert amd.cloud_init == (cloud != "gcp" or name.startswith("ubuntu"))
        assert amd.purchase_plan == (cloud == "azure" and name.startswith("rocky"))
    assert find_image(cloud, "defaults", "amd64") is None


def test_an_architecture_overrides_what_an_image_shares():
    amd, arm = (find_image("gcp", "rhel-9", arch) for arch in ("amd64", "arm64"))
    assert (amd.secure_boot, arm.secure_boot, arm.min_disk_gb) == (True, False, 20)


@pytest.mark.parametrize(
    ("ami", "image"),
    [
        ("ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-20260714", "ubuntu-24.04"),
        ("ubuntu/images-testing/hvm-ssd-gp3/ubuntu-noble-daily-amd64-server-20260714", None),
        ("debian-13-amd64-20251117-2299", "debian-13"),
        ("debian-13-amd64-daily-20251117-2299", None),
        ("debian-12-backports-amd64-20251117-2299", None),
        ("Rocky-9-EC2-Base-9.3-20231113.0.x86_64", "rocky-9"),
        ("Rocky-9-EC2-LVM-9.3-20231113.0.x86_64", None),
        ("AlmaLinux OS 9.8.20260526 x86_64", "alma-9"),
        ("RHEL-9.8.0_HVM-20260908-x86_64-0-Hourly2-GP3", "rhel-9"),
        ("RHEL-9.8.0_HVM_BETA-20260301-x86_64-0-Hourly2-GP3", None),
        ("RHEL-9.8.0_HVM-20260908-x86_64-0-Access2-GP3", None),
        ("Rocky-10-EC2-Base-10.2-20260525.0.x86_64", "rocky-10"),
        ("AlmaLinux OS 10.2.20260526.0 x86_64", "alma-10"),
        ("AlmaLinux OS Kitten 10.20260501.0 x86_64", None),
        ("RHEL-10.1.0_HVM-20260108-x86_64-0-Hourly2-GP3", "rhel-10"),
        ("al2023-ami-2023.12.20261012.0-kernel-6.18-x86_64", "amazon-linux-2023"),
        ("al2023-ami-minimal-2023.12.20261012.0-kernel-6.18-x86_64", None),
        ("al2023-ami-ecs-hvm-2023.0.20261012-kernel-6.18-x86_64", None),
    ],
)
def test_ami_patterns_match_only_releases(ami, image):
    matches = [name for name in IMAGES if fnmatchcase(ami, find_image("aws", name, "amd64").reference)]
    assert matches == ([image] if image else [])


def test_a_choice_reads_one_cloud_and_imports_nothing_heavy():
    program = """
import sys
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
from pathlib import Path
from triptych import catalog
region = catalog.find_region("gcp", "london")
catalog.choose_type(region, "small", None, region.zones)
print(*{Path(path).parent.parent.name for path in opened if path.endswith(".toml")})
print(*{"pulumi", "pydantic"} & set(sys.modules))
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["gcp"]
