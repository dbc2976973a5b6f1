"""A deletion's cause comes from the records of its group, fed here as the engine's events."""

import pytest
from pulumi.automation import EngineEvent

from triptych.automation.events import Recorder

GROUP = "urn:pulumi:dev::shop::triptych:index:Instance::eu-db"
MACHINE, ADDRESS, DISK = (f"gcp:compute/{each.lower()}:{each}" for each in ("Instance", "Address", "Disk"))
OLD = {"zones": [1, 2, 3], "subnet": "private", "volumes": {"data": {}, "old-logs": {}}}
NEW = {"zones": [1], "subnet": "private", "volumes": {"data": {}}, "disabled": ["db-1"]}


def causes_of_deleting(token, name, old):
    recorder = Recorder()
    resource = {"urn": f"urn:pulumi:dev::shop::{token}::{name}", "type": token}
    group = {"urn": GROUP, "type": "triptych:index:Instance"}
    for step in (
        resource | {"op": "delete", "old": resource | {"custom": True, "parent": GROUP}},
        group | {"op": "same", "old": {"outputs": {"deployed": old}}, "new": {"outputs": {"deployed": NEW}}},
    ):
        recorder.record(EngineEvent.from_json({"resOutputsEvent": {"metadata": step}}))
    [change] = recorder.changes().values()
    return change.fields


@pytest.mark.parametrize(
    ("token", "name", "cause"),
    [
        (MACHINE, "eu-db-2", "count"),
        (ADDRESS, "eu-db-2-in-private", "count"),
        (DISK, "eu-db-2-data", "count"),
        (MACHINE, "eu-db-1", "replicas"),
        (DISK, "eu-db-1-data", "replicas"),
        (DISK, "eu-db-0-old-logs", "volumes.old-logs"),
        (MACHINE, "eu-db-3", "an update that failed"),
        (DISK, "eu-db-0-scratch", "an update that failed"),
    ],
)
def test_a_deletion_names_what_dropped_the_resource(token, name, cause):
    assert causes_of_deleting(token, name, OLD) == (cause,)


def test_a_record_of_the_first_release_has_no_subnet_and_still_knows_its_addresses():
    old = {key: value for key, value in OLD.items() if key != "subnet"}
    assert causes_of_deleting(ADDRESS, "eu-db-2-in-private", old) == ("count",)
