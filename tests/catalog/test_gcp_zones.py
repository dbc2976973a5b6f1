"""On GCP each machine gets a type that its own zone offers, and keeps the one that it could be deployed with."""

import json
import re

import pytest
import yaml

from tests.support import MACHINE, check, deploy
from triptych import export

ARM = {"size": "large", "arch": "arm64"}
TUNED = {"size": "large", "volumes": {"data": {"size": "100gb", "iops": 4000, "throughput": 200}}}


def checked(region, group):
    description = {"cloud": "gcp", "region": region, "channel": "beta", "instances": {"app": group}}
    return check("a.json", json.dumps(description))


def types(region, group):
    machines = deploy("gcp", region=region, channel="beta", instances={"app": group}).of_type(MACHINE["gcp"])
    return {each.inputs["zone"][-1]: each.inputs["machineType"] for each in machines}


@pytest.mark.parametrize(
    ("region", "group", "expected"),
    [
        # us-west1-b has no C4A, and N4A is in all three zones.
        ("oregon", ARM, {"a": "c4a-standard-2"}),
        ("oregon", ARM | {"count": 3}, {"a": "c4a-standard-2", "b": "n4a-standard-2", "c": "c4a-standard-2"}),
        ("oregon", ARM | {"replicas": {"app-0": {"zone": 2}}}, {"b": "n4a-standard-2"}),
        ("oregon", {"size": "c4a-standard-2"}, {"a": "c4a-standard-2"}),
        ("sydney", ARM | {"replicas": {"app-0": {"zone": 3}}}, {"c": "c4a-standard-2"}),
        ("sao-paulo", ARM | {"zone": 3}, {"c": "c4a-standard-2"}),
        ("hong-kong", TUNED | {"count": 2}, {"a": "n4-standard-2", "b": "c4-highmem-2"}),
        ("sweden", {"size": "48cpu-96gb"}, {"a": "n4-highcpu-48"}),
        ("queretaro", {"size": "large", "localSsd": True}, {"a": "c4-standard-4-lssd"}),
        # Every zone here has N2D and C2D, which come earlier in the list than what these have always had.
        ("us-west2", {"size": "48cpu-48gb"}, {"a": "n2-highcpu-48"}),
        ("asia-east1", {"size": "56cpu-112gb"}, {"a": "t2d-standard-60"}),
        ("us-east1", {"size": "large", "gpu": "l4"}, {"b": "g2-standard-4"}),  # zone 3 has no L4
    ],
)
def test_each_machine_gets_a_type_that_its_zone_offers(region, group, expected):
    assert types(region, group) == expected


@pytest.mark.parametrize(
    ("region", "group", "cause"),
    [
        ("sydney", ARM, "no arm64 type for 'large' is known in australia-southeast1 (zone 1)"),
        ("sweden", ARM | {"count": 3}, "(zone 3)"),
        ("zurich", ARM | {"count": 5}, "(zone 1)"),
        ("milan", ARM, "no arm64 type"),
        ("osaka", TUNED | {"count": 2}, "`iops`"),
        ("sweden", {"size": "n2-standard-2"}, "not offered in europe-north2"),
        ("sweden", {"size": "n2-custom-2-4096"}, "not offered in europe-north2"),
        ("paris", {"size": "n1-standard-2", "gpu": "t4"}, "not offered in europe-west9"),
        ("zurich", {"size": "c3d-standard-4"}, "not offered in europe-west6"),
        ("oregon", {"size": "c4a-standard-2", "count": 2}, "zone 2 (us-west1-b)"),
        ("us-east1", {"size": "large", "gpu": "l4", "count": 3}, "(zone 3)"),
        ("london", {"size": "large", "gpu": "h100"}, "with 1 h100"),
    ],
)
def test_a_zone_that_lacks_the_type_is_refused_and_each_remedy_passes(here, region, group, cause):
    [problem] = checked(region, group)["errors"]
    assert cause in problem["message"]
    remedy, edits = problem["remedy"], []
    if zones := re.search(r"Set `zone` to (\d(?: or \d)*)", remedy):
        edits += [(region, {"zone": int(zone)}) for zone in zones[1].split(" or ")]
    if moved := re.search(r"`(replicas: .+)`", remedy):
        edits.append((region, yaml.safe_load(moved[1])))
    if other := re.search(r"another region, such as ([\w-]+)", remedy):
        edits.append((other[1], {}))
    assert edits, remedy
    for place, edit in edits:
        assert checked(place, group | edit)["errors"] == [], edit


def test_a_group_that_is_partly_deployed_is_told_how_to_move_only_the_machine_that_failed(here):
    [problem] = checked("sweden", ARM | {"count": 3})["errors"]
    assert "`replicas: {app-2: {zone: 1}}`" in problem["remedy"]


def test_a_replica_in_a_zone_without_the_type_is_refused_at_its_own_line(here):
    [problem] = checked("sweden", ARM | {"count": 2, "replicas": {"app-1": {"zone": 3}}})["errors"]
    assert problem["path"].endswith("replicas.app-1.zone")


@pytest.mark.parametrize(("count", "offers_xlarge"), [(1, True), (2, False)])
def test_an_export_offers_other_sizes_only_if_every_machine_would_follow(here, count, offers_xlarge):
    assert checked("oregon", ARM | {"count": count})["ok"]
    export(here / "a.json", here / "out")
    module = "".join(file.read_text() for file in (here / "out").glob("*.tf"))
    assert ("c4a-standard-4" in module) == offers_xlarge
    assert ("n4a-standard-2" in module) == (count == 2)
