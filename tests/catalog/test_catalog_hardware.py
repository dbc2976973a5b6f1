"""Choosing a type for `spot`, `localSsd` and `gpu`. The pinned choices are public."""

from itertools import product

import pytest
import yaml

from tests.catalog.test_catalog_sizes import choose, digest
from tests.support import cli
from triptych.catalog import choose_type, find_type, list_places, list_regions, resize_obstacle
from triptych.core.driver import CLOUDS
from triptych.core.errors import Refusal

LOCAL = {"local_ssd": True}


@pytest.mark.parametrize(
    ("cloud", "size", "needs", "facts"),
    [
        ("aws", "8cpu-64gb", LOCAL, {"name": "r6id.2xlarge", "local_ssd_gb": 474, "scratch_disks": 0}),
        ("gcp", "8cpu-64gb", LOCAL, {"name": "n2d-highmem-8", "local_ssd_gb": 375, "scratch_disks": 1}),
        ("azure", "8cpu-64gb", LOCAL, {"name": "Standard_E8ads_v6", "disk_controller": "NVMe"}),
        ("gcp", "n2-standard-32", LOCAL, {"scratch_disks": 4}),  # GCP takes no fewer at this size
        ("gcp", "large", LOCAL | {"tunable": True}, {"name": "c4-standard-4-lssd", "scratch_disks": 1}),
        ("aws", "small", {"spot": True}, {"name": "t3.small"}),
        ("azure", "small", {"spot": True}, {"name": "Standard_D2as_v5"}),
        ("aws", "small", {"gpu": ("l4", 1)}, {"name": "g6.xlarge", "gpus": 1}),
        ("aws", "small", {"gpu": ("a10g", 2)}, {"name": "g5.12xlarge", "gpus": 4}),
        ("gcp", "large", {"gpu": ("l4", 1)}, {"name": "g2-standard-4", "accelerator": None}),
        ("gcp", "large", {"gpu": ("t4", 1)}, {"name": "n1-highmem-2", "accelerator": "nvidia-tesla-t4"}),
        ("gcp", "n1-standard-64", {"gpu": ("t4", 1)}, {"gpus": 4, "secure_boot": False}),
        ("gcp", "small", {"gpu": ("h100", 1)}, {"name": "a3-highgpu-8g"}),  # the smaller ones are spot only
        ("gcp", "small", {"gpu": ("h100", 1), "spot": True}, {"name": "a3-highgpu-1g"}),
        ("azure", "small", {"gpu": ("a10", 1)}, {"name": "Standard_NV36ads_A10_v5"}),  # not a part of one
        ("azure", "small", {"gpu": ("t4", 1)}, {"name": "Standard_NC4as_T4_v3", "secure_boot": False}),
    ],
)
def test_what_is_asked_for_takes_part_in_the_choice(cloud, size, needs, facts):
    machine = choose(cloud, "oregon", size, None, 1, **needs)
    assert {key: getattr(machine, key) for key in facts} == facts


@pytest.mark.parametrize(
    ("cloud", "size", "needs", "message", "remedy"),
    [
        ("azure", "Standard_B2s_v2", {"spot": True}, "cannot be spot", "Remove `spot`"),
        ("gcp", "a3-highgpu-1g", {}, "only sold as spot", "Add `spot`"),
        ("aws", "m7i.large", LOCAL, "has no local SSD", "Remove `localSsd`"),
        ("gcp", "e2-standard-2", LOCAL, "has no local SSD", "'2cpu-8gb'"),
        ("aws", "m7i.large", {"gpu": ("l4", 1)}, "has no GPU, but `gpu` asks for 1 l4", "Change `gpu`"),
        ("aws", "g6.xlarge", {"gpu": ("l4", 2)}, "has 1 l4", "Change `gpu`"),
        ("azure", "small", {"gpu": ("l4", 1)}, "with 1 l4", "Use one of: a10, a100, h100, t4."),
        ("aws", "small", {"gpu": ("l4", 9)}, "with 9 l4", "fewer GPUs"),
        ("aws", "999cpu-1gb", {"gpu": ("l4", 1)}, "as large as", "'192cpu-768gb'"),
        ("gcp", "small", {"gpu": ("a100", 1)}, "(zone 1)", "Set `zone` to 2."),
        ("aws", "t2.micro", {}, "not a type that Triptych can deploy", "'micro'"),
        ("gcp", "n2-custom-3-4096", {}, "not a type that Triptych can deploy", "'3cpu-4gb'"),
    ],
)
def test_what_cannot_be_had_is_refused_with_a_remedy(cloud, size, needs, message, remedy):
    with pytest.raises(Refusal) as refused:
        choose(cloud, "oregon", size, None, 1, **needs)
    assert message in refused.value.message
    assert remedy in refused.value.remedy


@pytest.mark.parametrize("cloud", CLOUDS)
def test_a_local_ssd_can_be_had_in_every_place_and_is_never_erased_by_a_resize(cloud):
    for place in list_places(cloud):
        small, large = (choose(cloud, place, size, None, 1, **LOCAL) for size in ("large", "8cpu-64gb"))
        deployed = find_type(cloud, small.name)
        assert small.local_ssd_gb and large.local_ssd_gb
        assert resize_obstacle(cloud, deployed, small) is None
        assert "erase its local SSD" in resize_obstacle(cloud, deployed, large)


def test_a_machine_with_an_attached_gpu_can_be_resized():
    larger = choose("gcp", "oregon", "n1-standard-8", None, 1, gpu=("t4", 1))
    assert resize_obstacle("gcp", find_type("gcp", "n1-standard-4"), larger) is None


@pytest.mark.parametrize(
    ("size", "most"),
    [
        ("Standard_NV6ads_A10_v5", 4),
        ("Standard_NV12ads_A10_v5", 4),
        ("Standard_B12ms", 16),
        ("Standard_NC8as_T4_v3", 16),
        ("Standard_D2s_v6", 8),
        ("Standard_D4ps_v6", 12),
        ("Standard_E8-2s_v5", 16),  # as many as the size that it is cut from
    ],
)
def test_an_azure_size_takes_as_many_volumes_as_microsoft_lists(size, most, here):
    def check(count):
        volumes = {f"data{slot}": {"size": "10gb", "slot": slot} for slot in range(count)}
        description = {"region": "eastus", "instances": {"app": {"size": size, "volumes": volumes}}}
        (here / "app.yaml").write_text(yaml.safe_dump(description))
        return cli("check", "app.yaml", "--cloud", "azure")

    assert check(most).exit_code == 0
    assert f"{size} takes at most {most} volumes" in check(most + 1).output


@pytest.mark.parametrize(
    ("cloud", "name", "facts"),
    [
        ("azure", "Standard_D2ds_v5", {"local_ssd_gb": 81}),  # 75 GiB
        ("azure", "Standard_NV24", {"gpus": 4}),
        ("azure", "Basic_A1", {"vcpus": 1, "memory_gib": 1.75, "family": "A"}),
        ("aws", "p3.8xlarge", {"vcpus": 32, "memory_gib": 244, "gpus": 4, "deployable": False}),
        ("aws", "a1.medium", {"vcpus": 1, "memory_gib": 2, "arch": "arm64"}),
    ],
)
def test_older_types_have_the_hardware_that_the_clouds_list(cloud, name, facts):
    machine = find_type(cloud, name)
    assert {key: getattr(machine, key) for key in facts} == facts


@pytest.mark.parametrize(
    ("cloud", "pinned"), [("aws", "dd8eab9585fc"), ("gcp", "77a1a5c49ced"), ("azure", "a5e4b7dfb7df")]
)
@pytest.mark.slow
def test_choices_are_pinned_in_every_region(cloud, pinned):
    """Only a new region, or a refusal that becomes a choice, is a reason to change a digest."""
    assert digest(every_choice(cloud)) == pinned


def every_choice(cloud):
    needs = [LOCAL, *({"gpu": (model, 1)} for model in ("t4", "l4", "a100"))]
    for region, size, asked in product(list_regions(cloud), ("small", "8cpu-64gb", "48cpu-96gb"), needs):
        try:
            yield choose_type(region, size, None, region.zones[:1], **asked).name
        except Refusal:
            yield None
