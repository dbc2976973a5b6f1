"""The digests by which `ignoreDrift` tells that a field is unedited.

Deployed stacks hold them, and the golden files pin this release's.
 If one moved, the next update would undo what another tool has done to that field.
"""

from copy import deepcopy
from pathlib import Path

import pytest
import yaml

from tests.support import on_each_cloud
from triptych.changes.field_digests import field_digests, unedited_fields
from triptych.plan import make_plan
from triptych.spec.reading.stack_file import from_target

DESCRIPTION = {
    "addresses": {"office": "203.0.113.0/24"},
    "tags": {"team": "blue"},
    "instances": {
        "plain": {},
        "web": {
            "count": 2,
            "size": "medium",
            "disk": "40gb",
            "tags": {"tier": "front"},
            "allow": {"office": [22, "8000-8010", "udp/53", "icmp"], "db": 443, "instances": 9100},
            "replicas": {"web-1": {"size": "large"}},
        },
        "db": {
            "size": "4cpu-16gb",
            "disk": {"azure": "500gb", "default": {"size": "500gb", "iops": 3000}},
            "volumes": {
                "data": "100gb",
                "fast": {"size": "500gb", "iops": 6000, "throughput": 250},
                "log": {"size": "20gb", "iops": 4000},
                "wide": {"size": "200gb", "throughput": 200},
            },
        },
        "tuned": {
            "volumes": {"cold": {"size": "200gb", "type": "hdd"}},
            "native": {
                "aws": {"instance": {"metadata_options": {"http_put_response_hop_limit": 2}}},
                "gcp": {"instance": {"enable_display": True}},
                "azure": {"instance": {"license_type": "RHEL_BYOS"}},
                "azurerm": {"instance": {"license_type": "RHEL_BYOS"}},
            },
        },
    },
    "loadBalancers": {
        "front": {"to": "web", "public": True, "allow": {"internet": [80, 443]}, "health": "http:80/up"}
    },
}
FIELDS = ("allow", "disk", "size", "tags", "volumes")
# As version 0.2.0 computed them. Never regenerate these.
RELEASED = {
    "aws": {
        "db": "fbe3ff21a200 07adca2d7ad8 eab791ea0161 fd35e6fdc4f2 53d3ffcc821e",
        "plain": "fbe3ff21a200 e777102b1a91 40d91cd404a9 fd35e6fdc4f2 abbfc3e4c033",
        "tuned": "22c4e5d92498 52dd30dbedfd 5d61f98cf4c8 edffb5c85b3a e7e3f18cf05e",
        "web": "016a033eda80 5545c6b98032 800451b93e8c f1333957a36b abbfc3e4c033",
    },
    "gcp": {
        "db": "fbe3ff21a200 2e02ff70f57b 48f1cc110a2b fd35e6fdc4f2 8854318f31dd",
        "plain": "fbe3ff21a200 f99481573ade c264ac8ce5ad fd35e6fdc4f2 abbfc3e4c033",
        "tuned": "bb3980eeb2da 442175227f58 92f7bad42fa8 48f7261fbd64 3f85afd19371",
        "web": "016a033eda80 d99910ae313f 464b1d6d4bea f1333957a36b abbfc3e4c033",
    },
    "azure": {
        "db": "fbe3ff21a200 9427815e5a60 90a13f8d85d0 fd35e6fdc4f2 e4927b8d9534",
        "plain": "fbe3ff21a200 fa5cf024f3cb 9d37427b49d0 fd35e6fdc4f2 abbfc3e4c033",
        "tuned": "35d400a126f2 26babe421feb 43d0eaf3f2c6 343081a5e0ca e0bd07c93a05",
        "web": "016a033eda80 1631c6a8325b f83ed646b903 f1333957a36b abbfc3e4c033",
    },
}
RELEASED_WITH_NO_TWIN = {
    "allow": "5e22b47bdade",
    "disk": "1347a5b2de81",
    "size": "a5d365163c98",
    "tags": "bb9e6bfda449",
    "volumes": "1b0a675e52f8",
}


def groups_of(cloud, description, folder, comment=""):
    (file := folder / "a.yaml").write_text(comment + yaml.safe_dump(description, sort_keys=False))
    plan = make_plan(from_target(file).overriding(cloud=cloud, region="frankfurt"))
    return {group.name: group for group in plan.groups}


@on_each_cloud
def test_the_digests_that_were_released_still_tell_what_is_edited(cloud, tmp_path):
    edited = deepcopy(DESCRIPTION)
    edited["instances"]["web"]["allow"]["db"] = 444
    edited["instances"]["db"]["volumes"]["data"] = "101gb"
    for description, edits in ((DESCRIPTION, {}), (edited, {"web": "allow", "db": "volumes"})):
        for name, group in groups_of(cloud, description, tmp_path).items():
            recorded = dict(zip(FIELDS, RELEASED[cloud][name].split(), strict=True))
            assert unedited_fields(recorded, group) == set(FIELDS) - {edits.get(name)}


@pytest.mark.parametrize("release", ["0.2.0", "this"])
def test_a_comment_above_an_override_with_no_twin_is_no_edit(release, here):
    description = {"instances": {"db": {"native": {"azure": {"instance": {"license_type": "RHEL_BYOS"}}}}}}
    recorded = field_digests(groups_of("azure", description, Path())["db"])
    if release == "0.2.0":
        recorded = RELEASED_WITH_NO_TWIN
    commented = groups_of("azure", description, Path(), "# one\n# two\n")["db"]
    assert unedited_fields(recorded, commented) == set(FIELDS)


def test_a_native_argument_edits_only_the_field_that_it_sets(tmp_path):
    def with_native(**parts):
        group = {"volumes": {"data": "20gb"}, "native": {"aws": parts}}
        return groups_of("aws", {"instances": {"db": group}}, tmp_path)["db"]

    recorded = field_digests(with_native())
    for parts, field in (
        ({"instance": {"monitoring": True}}, None),
        ({"instance": {"root_block_device": {"volume_size": 50}}}, "disk"),
        ({"instance": {"tags": {"Name": None}}}, "tags"),
        ({"volume": {"iops": 4000}}, "volumes"),
    ):
        assert unedited_fields(recorded, with_native(**parts)) == set(FIELDS) - {field}
