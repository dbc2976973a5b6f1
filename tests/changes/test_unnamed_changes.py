"""An edit changes no size and no fingerprint that it does not name."""

import json
import re
from pathlib import Path

import pytest

from tests.changes.live import Live
from tests.support import first_on, machine
from triptych import TriptychError, export

LARGE_DISKS = {
    "aws": {"instance": {"root_block_device": {"volume_size": 100}}, "volume": {"size": 200}},
    "gcp": {"instance": {"boot_disk": {"initialize_params": {"size": 100}}}, "volume": {"size": 200}},
    "azure": {
        "instance": {"storage_profile": {"os_disk": {"disk_size_gb": 100}}},
        "volume": {"disk_size_gb": 200},
    },
}
# Version 0.2.0 gave these to the group of `first_boot`, by how it spelt its two values. Never regenerate them.
RELEASED = {
    ("false", "50"): ("c12904b6d2db", "376e835af185"),
    ("False", "50"): ("15f339ebe46d", "4071c270a5da"),
    (False, 50): ("fb9ba46f2133", "f195c97b9e21"),
}


def first_boot(auto_delete, size):
    boot_disk = {"auto_delete": auto_delete, "initialize_params": {"size": size}}
    return {"native": {"gcp": {"instance": {"boot_disk": boot_disk}}}}


def exported(cloud, region="frankfurt", **db):
    Path("a.json").write_text(json.dumps({"region": region, "instances": {"db": db}}))
    return "".join(file.read_text() for file in export("a.json", "out", cloud=cloud) if file.suffix == ".tf")


@pytest.mark.engine
@first_on("azure")
def test_a_disk_size_under_native_is_the_one_that_is_compared(new_project, cloud):
    db = {"volumes": {"data": "20gb"}, "native": {cloud: LARGE_DISKS[cloud]}}
    live = Live(new_project, cloud, instances={"db": db})
    live.up()
    assert not live.preview()


def test_a_volume_cannot_shrink_under_native_either(here):
    exported("aws", volumes={"data": "20gb"}, native={"aws": {"volume": {"size": 200}}})
    with pytest.raises(TriptychError, match="cannot shrink from 200gb to 20gb"):
        exported("aws", volumes={"data": "20gb"})
    exported("aws", volumes={"data": "200gb"})


def test_every_spelling_of_a_first_boot_value_has_one_fingerprint():
    builds = {
        machine("gcp", **first_boot(*spelling)).inputs["labels"]["triptych-build"] for spelling in RELEASED
    }
    assert builds == {RELEASED["false", "50"][0]}


@pytest.mark.parametrize("deployed", RELEASED)
def test_a_fingerprint_that_was_released_stays_through_a_new_spelling(here, deployed):
    exported("gcp", **first_boot("false", "50"))
    manifest, (build, native) = Path("out/.triptych.json"), RELEASED[deployed]
    records = json.loads(manifest.read_text())
    records["groups"]["db"]["build"], records["groups"]["db"]["builtFrom"]["native"] = build, native
    manifest.write_text(json.dumps(records))
    assert build in exported("gcp", **first_boot("FALSE", "50"))
    assert build not in exported("gcp", **first_boot("true", "50"))


def test_a_zone_that_is_pinned_or_freed_keeps_the_exported_type(here):
    def types(**db):
        return set(re.findall(r'"(\w+\.(?:small|medium|large))"', exported("aws", "me-central-1", **db)))

    free = types(size="small")
    Path("out").rename("free")
    pinned = types(size="small", zone=1)
    assert free != pinned
    assert types(size="small") <= pinned
    Path("out").rename("pinned")
    Path("free").rename("out")
    assert types(size="small", zone=1) <= free


@pytest.mark.engine
@pytest.mark.thorough
def test_a_zone_that_is_pinned_keeps_the_deployed_type_until_the_size_is_edited(new_project):
    live = Live(new_project, "aws", region="me-central-1", instances={"db": {"size": "small"}})
    live.up()
    before = live.machines
    live.groups["db"]["zone"] = 1
    assert (live.up(), live.up(), live.machines) == (set(), set(), before)
    live.groups["db"]["size"] = "large"
    assert live.machine_steps(live.up()) == {"db-0": "update"}
