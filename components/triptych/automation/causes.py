"""Names what causes a change by the description's fields, where a provider would name its own."""

import json
import re
from typing import Any

from pulumi.automation import OpType, StepEventMetadata, StepEventStateMetadata

from triptych.automation.results import Op
from triptych.core.drift_fields import FIREWALLS, GIGABYTES, MACHINES, VOLUMES, paths_of, tags_path
from triptych.core.markers import mask
from triptych.core.wire import Urn
from triptych.engine.deployed import RECORD
from triptych.plan.model import BUILD_TAG

_STEP = re.compile(r'\[("(?:[^"\\]|\\.)*")\]|\[\d+\]|([^.\[]+)')
_ZONES = ("availabilityZone", "zone", "zones")
_FIRST_BOOT = {"ami": "image", "userData": "userData", "userDataBase64": "userData"}
_METADATA = {"ssh-keys": "sshKeys", "startup-script": "userData", "user-data": "userData"}
_BOOT_DISK_TAGS = (("rootBlockDevice", "tags"), ("bootDisk", "initializeParams", "labels"))
_SUBNETS = ("subnetId", "subnetwork")
_SECTIONS = {
    "triptych:index:LoadBalancer": "loadBalancers.{}",
    "triptych:index:Network": "network",
    "triptych:index:Organization": "organization",
}
# The field that asks for each of a group's other resources, by a pattern for its type.
_PARTS = {
    r":iam/|IAMMember|serviceaccount|Identity|RoleAssignment": "roles",
    r":Route$": "network.routes",
    r"PlacementGroup|ResourcePolicy|ScaleSet": "spread",
    r":Eip|PublicIPAddress": "public",
}
# Providers derive these from the tags, and list them again.
ECHOES = ("effectiveLabels", "pulumiLabels", "tagsAll")


class Groups:
    """The record of each group before and after a run, by its component's URN."""

    def __init__(self) -> None:
        self.before: dict[str, dict[str, Any]] = {}
        self.after: dict[str, dict[str, Any]] = {}
        self.removed: set[str] = set()

    def note(self, step: StepEventMetadata) -> None:
        if step.type == "triptych:index:Instance":
            for records, state in ((self.before, step.old), (self.after, step.new)):
                if state and (record := (state.outputs or {}).get(RECORD)):
                    records[step.urn] = mask(record)
            if step.op == OpType.DELETE:
                self.removed.add(step.urn)

    def ignored(self, resource: StepEventStateMetadata) -> list[str]:
        record = self.after.get(resource.parent) or self.before.get(resource.parent) or {}
        return list(record.get("ignoreDrift", ()))

    def unedited(self, resource: StepEventStateMetadata) -> list[str]:
        """The fields of a resource's group that the description has not changed since the last update."""
        old, new = (each.get(resource.parent, {}).get("asked", {}) for each in (self.before, self.after))
        return [field for field in old if new.get(field) == old[field]]

    def has_same_machines(self, resource: StepEventStateMetadata) -> bool:
        old, new = (each.get(resource.parent, {}).get("zones") for each in (self.before, self.after))
        return bool(old == new)

    def rebuilt_for(self, group: str) -> list[str]:
        old, new = (records.get(group, {}).get("builtFrom", {}) for records in (self.before, self.after))
        differing = [field for field in old if new.get(field) != old[field]]
        if old and new and not differing:
            return ["replicas"]  # one machine's own `rebuild`
        # The first release kept one fingerprint for them all.
        return differing or ["image, userData, sshKeys or rebuild"]


def causes(op: Op, step: StepEventMetadata, groups: Groups) -> tuple[str, ...]:
    resource = step.new or step.old
    if op == "create" or not resource:
        return ()
    if op == "delete":
        field = _removed_from(resource, groups)
        return (field,) if field else ()
    diff = step.detailed_diff or {}
    paths = [path for path, how in diff.items() if op == "update" or how.diff_kind.value.endswith("replace")]
    parsed = [path for path in map(_parse, paths or step.keys or step.diffs or ()) if path]
    fields = {field_at(resource, path) for path in parsed if path[0] not in ECHOES}
    if op == "replace" and f"tags.{BUILD_TAG}" in fields:
        # A new machine takes the newest image and peers too, but those are no cause.
        fields = {*groups.rebuilt_for(resource.parent), *fields & {"disk", "size", "zone"}}
    return tuple(sorted(fields))


def field_at(resource: StepEventStateMetadata, path: tuple[str, ...]) -> str:
    """The description's name for a property, or else the provider's. The path has no list indices."""
    dotted = ".".join(path)
    for holder in ((tags_path(resource.type),), *_BOOT_DISK_TAGS):
        if path[: len(holder)] == holder:
            return ".".join(["tags", *path[len(holder) :]])
    for field, paths in paths_of(resource.type).items():
        if field == "allow" and path[0] in paths:
            return field
        if dotted in paths:
            whole = _volume_field(resource) if field == "volumes" else field
            return whole if field == "size" or path[-1] in GIGABYTES else f"{whole}.{path[-1]}"
    if resource.type in MACHINES and (known := _FIRST_BOOT.get(dotted) or _METADATA.get(path[-1])):
        return known
    if dotted == "tags":
        return "networkTags"  # GCP's, which firewall rules match
    return "zone" if dotted in _ZONES else "subnet" if path[-1] in _SUBNETS else dotted


def _removed_from(resource: StepEventStateMetadata, groups: Groups) -> str | None:
    owner = Urn.of(resource.parent or "")
    if section := _SECTIONS.get(owner.token):
        return section.format(owner.name)
    if resource.parent in groups.removed:
        return f"instances.{owner.name}"
    old, new = (records.get(resource.parent, {}) for records in (groups.before, groups.after))
    if not new:
        return None
    if machine := re.match(rf"{re.escape(owner.name)}-(\d+)(?:-(.+))?", Urn.of(resource.urn).name):
        index, volume = machine.groups()
        if volume in old.get("volumes", {}).keys() - new["volumes"].keys():
            return f"volumes.{volume}"
        if any(name.endswith(f"-{index}") for name in new.get("disabled", ())):
            return "replicas"
        if int(index) >= len(new["zones"]):
            return "count"
    if resource.type in FIREWALLS:
        return "allow"
    return next((field for kinds, field in _PARTS.items() if re.search(kinds, resource.type)), None)


def _volume_field(resource: StepEventStateMetadata) -> str:
    group = re.escape(Urn.of(resource.parent or "").name)
    named = resource.type in VOLUMES and re.fullmatch(rf"{group}-\d+-(.+)", Urn.of(resource.urn).name)
    return f"volumes.{named[1]}" if named else "volumes"


def _parse(path: str) -> tuple[str, ...]:
    steps = (json.loads(quoted) if quoted else plain for quoted, plain in _STEP.findall(path))
    return tuple(filter(None, steps))
