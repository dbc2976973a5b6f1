"""Names what causes a change by the description's fields, where a provider would name its own."""

import json
import re
from collections import ChainMap
from collections.abc import Mapping
from typing import Any, NamedTuple

from pulumi.automation import OpType, StepEventMetadata, StepEventStateMetadata

from triptych.automation.results import Op
from triptych.changes.records import recorded_zones
from triptych.core.markers import mask
from triptych.core.resource_types import driver_of_token, type_of_token
from triptych.core.wire import Urn
from triptych.engine.state import RECORD
from triptych.plan.model import BUILD_TAG
from triptych.plan.names import volume_name

_PATH_STEP = re.compile(r'\[("(?:[^"\\]|\\.)*")\]|\[\d+\]|([^.\[]+)')
_SECTIONS = {
    "triptych:index:LoadBalancer": "loadBalancers.{}",
    "triptych:index:Network": "network",
    "triptych:index:Organization": "organization",
}


class _Owner(NamedTuple):
    machine: str
    volume: str | None = None


class GroupRecords:
    """The record of each group before and after a run, by its component's URN."""

    def __init__(self) -> None:
        self.before: dict[str, dict[str, Any]] = {}
        self.after: dict[str, dict[str, Any]] = {}
        self.removed: set[str] = set()
        self._owners: dict[str, list[dict[str, _Owner]]] = {}

    def add(self, step: StepEventMetadata) -> None:
        if step.type == "triptych:index:Instance":
            for records, state in ((self.before, step.old), (self.after, step.new)):
                if state and (record := (state.outputs or {}).get(RECORD)):
                    records[step.urn] = mask(record)
            if step.op == OpType.DELETE:
                self.removed.add(step.urn)
            self._owners.pop(step.urn, None)

    def of(self, resource: StepEventStateMetadata) -> tuple[dict[str, Any], dict[str, Any]]:
        """Returns the old and the new record of a resource's group. Either may be empty."""
        return self.before.get(resource.parent, {}), self.after.get(resource.parent, {})

    def owners(self, resource: StepEventStateMetadata) -> list[dict[str, _Owner]]:
        """Returns whose each name is in a resource's group, by the old record and by the new one."""
        if resource.parent not in self._owners:
            old, new = self.of(resource)
            if old:
                old = new | old  # The first release recorded no subnet.
            self._owners[resource.parent] = [_owners(resource, old), _owners(resource, new)]
        return self._owners[resource.parent]

    def ignored_fields(self, resource: StepEventStateMetadata) -> list[str]:
        old, new = self.of(resource)
        return list((new or old).get("ignoreDrift", ()))

    def unedited_fields(self, resource: StepEventStateMetadata) -> list[str]:
        old, new = (record.get("asked", {}) for record in self.of(resource))
        return [field for field in old if new.get(field) == old[field]]

    def rebuild_causes(self, resource: StepEventStateMetadata) -> list[str]:
        old, new = (record.get("builtFrom", {}) for record in self.of(resource))
        differing = [field for field in old if new.get(field) != old[field]]
        if old and new and not differing:
            return ["replicas"]  # One machine's own `rebuild` was raised.
        # The first release kept one fingerprint for them all.
        return differing or ["image, userData, sshKeys or rebuild"]


def causes(op: Op, step: StepEventMetadata, groups: GroupRecords) -> tuple[str, ...]:
    resource = step.new or step.old
    if op == "create" or not resource:
        return ()
    if op == "delete":
        field = _deletion_cause(resource, groups)
        return (field,) if field else ()
    diff = step.detailed_diff or {}
    paths = [path for path, how in diff.items() if op == "update" or how.diff_kind.value.endswith("replace")]
    parsed = map(_parse_path, paths or step.keys or step.diffs or ())
    own = (path for path in parsed if path and path[0] not in tag_copies(step.type))
    fields = {field_at(resource, path, groups) for path in own}
    if op == "replace" and fields & {"tags", f"tags.{BUILD_TAG}"}:
        # A new machine takes the newest image and peers too, but those are no cause.
        fields = {*groups.rebuild_causes(resource), *fields & {"disk", "size", "zone"}}
    return tuple(sorted(fields))


def field_paths(token: str) -> Mapping[str, tuple[str, ...]]:
    declared = type_of_token(token)
    return declared.fields if declared else {}


def tags_path(token: str) -> str:
    driver = driver_of_token(token)
    return driver.types.tags_path if driver else "tags"


def tag_copies(token: str) -> tuple[str, ...]:
    driver = driver_of_token(token)
    return driver.types.tag_copies if driver else ()


def field_at(resource: StepEventStateMetadata, path: tuple[str, ...], groups: GroupRecords) -> str:
    """Returns the description's name for a property, or else the provider's. The path has no list indices."""
    driver, declared = driver_of_token(resource.type), type_of_token(resource.type)
    name, dotted = Urn.of(resource.urn).name, ".".join(path)
    for tags in (tags_path(resource.type), declared and declared.boot_disk_tags):
        if tags and f"{dotted}.".startswith(f"{tags}."):
            return "tags" + dotted.removeprefix(tags)
    for field, paths in field_paths(resource.type).items():
        if field == "allow" and path[0] in paths:
            return field
        if dotted in paths:
            if field == "volumes" and (owner := ChainMap(*groups.owners(resource)).get(name)):
                field = f"volumes.{owner.volume}"
            return field if dotted == paths[0] else f"{field}.{path[-1]}"
    return driver.drift.field_names.get(dotted, dotted) if driver else dotted


def _deletion_cause(resource: StepEventStateMetadata, groups: GroupRecords) -> str | None:
    parent = Urn.of(resource.parent or "")
    if parent.token in _SECTIONS:
        return _SECTIONS[parent.token].format(parent.name)
    if resource.parent in groups.removed:
        return f"instances.{parent.name}"
    declared, new = type_of_token(resource.type), groups.of(resource)[1]
    if not (declared and new):
        return None
    if declared.role == "machine" or declared.feature in ("addresses", "volumes"):
        before, after = groups.owners(resource)
        if not (owner := before.get(Urn.of(resource.urn).name)):
            return "an update that failed"  # That records nothing of what it has made.
        if owner.volume and owner.volume not in new["volumes"]:
            return f"volumes.{owner.volume}"
        if owner.machine not in after:  # A Deployment puts its own name before those in `disabled`.
            return "replicas" if owner.machine.endswith(tuple(new.get("disabled", ()))) else "count"
    if declared.role == "firewall":
        return "allow"
    return "roles" if declared.feature == "identities" else declared.requested_by


def _owners(resource: StepEventStateMetadata, record: dict[str, Any]) -> dict[str, _Owner]:
    """Lists the names of the machines, addresses and volumes in a record of the resource's group."""
    driver, owners = driver_of_token(resource.type), dict[str, _Owner]()
    if not (driver and record):
        return owners
    for machine in recorded_zones(Urn.of(resource.parent).name, record):
        addresses = driver.drift.address_names(machine, record.get("subnet", ""))
        owners |= dict.fromkeys([machine, *addresses], _Owner(machine))
        owners |= {volume_name(machine, each): _Owner(machine, each) for each in record["volumes"]}
    return owners


def _parse_path(path: str) -> tuple[str, ...]:
    steps = (json.loads(quoted) if quoted else plain for quoted, plain in _PATH_STEP.findall(path))
    return tuple(filter(None, steps))
