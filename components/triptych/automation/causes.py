"""Names what causes a change by the description's fields, where a provider would name its own."""

import json
import re
from collections.abc import Mapping
from typing import Any

from pulumi.automation import OpType, StepEventMetadata, StepEventStateMetadata

from triptych.automation.results import Op
from triptych.core.markers import mask
from triptych.core.resource_types import driver_of_token, type_of_token
from triptych.core.wire import Urn
from triptych.engine.deployed import RECORD
from triptych.plan.model import BUILD_TAG
from triptych.plan.names import machine_name

_PATH_STEP = re.compile(r'\[("(?:[^"\\]|\\.)*")\]|\[\d+\]|([^.\[]+)')
_SECTIONS = {
    "triptych:index:LoadBalancer": "loadBalancers.{}",
    "triptych:index:Network": "network",
    "triptych:index:Organization": "organization",
}


class GroupRecords:
    """The record of each group before and after a run, by its component's URN."""

    def __init__(self) -> None:
        self.before: dict[str, dict[str, Any]] = {}
        self.after: dict[str, dict[str, Any]] = {}
        self.removed: set[str] = set()

    def add(self, step: StepEventMetadata) -> None:
        if step.type == "triptych:index:Instance":
            for records, state in ((self.before, step.old), (self.after, step.new)):
                if state and (record := (state.outputs or {}).get(RECORD)):
                    records[step.urn] = mask(record)
            if step.op == OpType.DELETE:
                self.removed.add(step.urn)

    def of(self, resource: StepEventStateMetadata) -> tuple[dict[str, Any], dict[str, Any]]:
        """Returns the old and the new record of a resource's group. Either may be empty."""
        return self.before.get(resource.parent, {}), self.after.get(resource.parent, {})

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
    fields = {field_at(resource, path) for path in parsed if path and path[0] not in tag_copies(step.type)}
    if op == "replace" and f"tags.{BUILD_TAG}" in fields:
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


def field_at(resource: StepEventStateMetadata, path: tuple[str, ...]) -> str:
    """Returns the description's name for a property, or else the provider's. The path has no list indices."""
    driver, declared = driver_of_token(resource.type), type_of_token(resource.type)
    dotted = ".".join(path)
    for tags in (tags_path(resource.type), declared and declared.boot_disk_tags):
        if tags and f"{dotted}.".startswith(f"{tags}."):
            return "tags" + dotted.removeprefix(tags)
    for field, paths in field_paths(resource.type).items():
        if field == "allow" and path[0] in paths:
            return field
        if dotted in paths:
            if field == "volumes" and (volume := _machine_and_volume(resource)[1]):
                field = f"volumes.{volume}"
            return field if dotted == paths[0] else f"{field}.{path[-1]}"
    return driver.drift.field_names.get(dotted, dotted) if driver else dotted


def _deletion_cause(resource: StepEventStateMetadata, groups: GroupRecords) -> str | None:
    owner = Urn.of(resource.parent or "")
    if owner.token in _SECTIONS:
        return _SECTIONS[owner.token].format(owner.name)
    if resource.parent in groups.removed:
        return f"instances.{owner.name}"
    old, new = groups.of(resource)
    if not new:
        return None
    index, volume = _machine_and_volume(resource)
    if index is not None:
        if volume in old.get("volumes", {}).keys() - new["volumes"].keys():
            return f"volumes.{volume}"
        if any(name.endswith(f"-{index}") for name in new.get("disabled", ())):
            return "replicas"
        if index >= len(new["zones"]):
            return "count"
    declared = type_of_token(resource.type)
    if not declared:
        return None
    if declared.role == "firewall":
        return "allow"
    return "roles" if declared.feature == "identities" else declared.requested_by


def _machine_and_volume(resource: StepEventStateMetadata) -> tuple[int | None, str]:
    """Returns the index of the machine that a resource is named after, and the name of its volume, if any.

    The group's record cannot list the names: it lacks the machines that a failed update has added.
    """
    group, name = Urn.of(resource.parent or "").name, Urn.of(resource.urn).name
    index, _, volume = name.removeprefix(f"{group}-").partition("-")
    if index.isdecimal() and name.startswith(machine_name(group, int(index))):
        return int(index), volume
    return None, ""


def _parse_path(path: str) -> tuple[str, ...]:
    steps = (json.loads(quoted) if quoted else plain for quoted, plain in _PATH_STEP.findall(path))
    return tuple(filter(None, steps))
