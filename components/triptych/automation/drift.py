"""Reads one preview, made on a refresh that is never saved, for changes made outside and edits not yet applied.

Drift is judged by outputs: the providers built on Terraform's leave an added rule or tag out of refreshed inputs.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import replace
from typing import Any

from pulumi.automation import OpType, StepEventMetadata, StepEventStateMetadata

from triptych.automation.causes import ECHOES, field_at
from triptych.automation.compare import Difference, differences, holds_secret, merged
from triptych.automation.events import Reading, Recorder
from triptych.automation.results import Change, Drift
from triptych.automation.rules import rule_lines
from triptych.core.drift_fields import FIREWALLS, GIGABYTES, MACHINES, VOLUMES, is_named, paths_of, tags_path
from triptych.core.errors import Problem
from triptych.core.markers import UNKNOWN, mask
from triptych.core.wire import Urn, dig

GONE = "resource"
# Triptych leaves these unset on purpose, so that setting one is drift.
_UNSET: dict[str, dict[str, Any]] = {
    "aws:ec2/instance:Instance": {"iamInstanceProfile": None},
    "aws:ec2/networkInterface:NetworkInterface": {"sourceDestCheck": None},
    "gcp:compute/instance:Instance": {
        "attachedDisks": [{"source": None}],
        "networkInterfaces": [{"accessConfigs": [{"natIp": None}]}],
        "serviceAccount": {"email": None},
    },
    "azure-native:compute:VirtualMachine": {"identity": {"type": None}},
    "azure-native:network:NetworkInterface": {"ipConfigurations": [{"publicIPAddress": {"id": None}}]},
}
# A cloud may hand back in the clear what was given as a secret. No update touches these either.
_FIRST_BOOT = ("metadata", "osProfile", "userData", "userDataBase64")


class Survey:
    def __init__(self, preview: Recorder, *, is_whole: bool) -> None:
        """`is_whole` says that the program ran to its end, so that each resource it describes has a step."""
        self._preview = preview
        self._is_whole = is_whole
        self._names = {
            reading.stored.id.lower(): Urn.of(urn).name.removesuffix("-members")
            for urn, reading in preview.readings.items()
        }
        self._standing = {
            each.stored.parent for each in preview.readings.values() if each.stored.type not in VOLUMES
        }
        """The components that `destroy` has not reduced to their volumes."""
        self._stuck: list[Drift] = []
        self.obstacles: list[Problem] = []
        """Drift that an update must not try to undo."""
        self._by_urn = {urn: list(self._drift_of(reading)) for urn, reading in preview.readings.items()}
        for urn, step in preview.steps.items():
            if not self._by_urn.get(urn) and (drift := list(self._absorbed(step))):
                self._by_urn[urn] = drift
        self.changes = {
            urn: each for urn, each in preview.changes().items() if not self._is_needless(urn, each)
        }

    @property
    def drift(self) -> list[Drift]:
        every = (drift for drifts in self._by_urn.values() for drift in drifts)
        return sorted(every, key=lambda drift: (drift.resource, drift.type, drift.field))

    @property
    def unrepairable(self) -> list[Drift]:
        return [drift for drift in self.drift if drift in self._stuck]

    @property
    def lost_volumes(self) -> list[Drift]:
        return [drift for drift in self.drift if drift.field == GONE and drift.type in VOLUMES]

    @property
    def to_refresh(self) -> list[str]:
        """The URNs that an update will touch. The rest keep their state, so that their drift stays in sight."""
        return [
            urn
            for urn, reading in self._preview.readings.items()
            if not reading.found or (urn in self.changes and reading.stored.outputs != reading.found.outputs)
        ]

    @property
    def pending(self) -> list[Change]:
        pending = []
        for urn, change in self.changes.items():
            if urn not in self._by_urn or change.op == "delete":
                pending.append(change)
            elif edited := self._edited(urn):
                pending.append(change if change.op == "replace" else replace(change, fields=edited))
            # Such as a rule that a plain `pulumi refresh` has taken into the state.
            elif not (self._by_urn[urn] or _waits_on_another(self._preview.steps[urn])):
                pending.append(change)
        return pending

    def _edited(self, urn: str) -> tuple[str, ...]:
        """Where the description asks for something that neither the last update nor the cloud has."""
        reading, planned = self._preview.readings.get(urn), self._preview.steps[urn].new
        if not (reading and reading.found and planned):
            return ()
        edited, unmet = (
            {difference.path for difference in _input_differences(side.inputs or {}, planned.inputs or {})}
            for side in (reading.stored, reading.found)
        )
        fields = {field_at(planned, path) for path in edited & unmet}
        unedited = self._preview.groups.unedited(planned)
        return tuple(sorted(field for field in fields if not is_named(field, unedited)))

    def _absorbed(self, step: StepEventMetadata) -> Iterator[Drift]:
        """Drift that a saved refresh has taken into the state: the description has not changed, and yet it is unmet."""
        planned, reading, groups = step.new, self._preview.readings.get(step.urn), self._preview.groups
        if not planned or not (unedited := groups.unedited(planned)):
            return
        name = Urn.of(step.urn).name
        if step.op == OpType.UPDATE and reading and reading.found:
            wanted = copy(planned)
            wanted.outputs = planned.inputs
            for path, old, new in self._differences(wanted, reading.found):
                field = field_at(planned, path)
                if (
                    is_named(field, unedited)
                    and not is_named(field, groups.ignored(planned))
                    and UNKNOWN not in str(old)
                ):
                    yield Drift(name, step.type, field, old, new)
        elif step.op == OpType.CREATE and not reading and groups.has_same_machines(planned):
            holds = "allow" if step.type in FIREWALLS else "volumes" if step.type in VOLUMES else None
            is_lost = holds in unedited if holds else step.type in MACHINES
            if is_lost and planned.parent in self._standing:
                yield Drift(name, step.type, GONE, "present", "deleted")

    def _is_needless(self, urn: str, change: Change) -> bool:
        """An update that only answers what is no drift: an ignored field, or the members that Azure lists in a pool."""
        reading = self._preview.readings.get(urn)
        if not (change.op == "update" and reading and reading.found):
            return False
        has_reason = self._by_urn[urn] or self._edited(urn) or _waits_on_another(self._preview.steps[urn])
        return reading.stored.outputs != reading.found.outputs and not has_reason

    def _drift_of(self, reading: Reading) -> Iterator[Drift]:
        stored, step = reading.stored, self._preview.steps.get(reading.stored.urn)
        name = Urn.of(stored.urn).name
        if not reading.found:
            if step or not self._is_whole:  # else the description has dropped it too
                yield Drift(name, stored.type, GONE, "present", "deleted")
            return
        is_same = bool(step and step.op == OpType.SAME)
        ignored = self._preview.groups.ignored(stored)
        for path, old, new in self._differences(stored, reading.found):
            field, is_first_boot = field_at(stored, path), stored.type in MACHINES and path[0] in _FIRST_BOOT
            # Azure leaves out the size and type of a stopped machine's disk.
            if is_named(field, ignored) or (new is None and is_named(field, ["disk"])):
                continue
            if is_same and not is_first_boot and _is_agreed(stored, step, path):
                continue
            if is_first_boot:
                old, new = ("[hidden]" if old else None), ("[changed]" if new else None)
            elif path[-1] in GIGABYTES and old and new and field.startswith(("disk", "volumes")):
                if new > max(old, _planned(step, path) or 0):
                    self.obstacles.append(_cannot_shrink(name, field, new))
                old, new = f"{old}gb", f"{new}gb"
            drift = Drift(name, stored.type, field, old, new)
            if is_same or (is_first_boot and step and step.op == OpType.UPDATE):
                self._stuck.append(drift)
            yield drift

    def _differences(
        self, stored: StepEventStateMetadata, found: StepEventStateMetadata
    ) -> Iterator[Difference]:
        if stored.outputs == found.outputs:
            return
        old, new = mask(stored.outputs or {}), mask(found.outputs or {})
        shape = merged(mask(stored.inputs or {}), {tags_path(stored.type): {}} | _UNSET.get(stored.type, {}))
        if (rules := FIREWALLS.get(stored.type, ())) and not holds_secret(*map(old.get, rules)):
            before, after = (rule_lines(stored.type, side, self._names) for side in (old, new))
            if before != after:
                yield Difference(rules[:1], before, after)
        yield from differences(old, new, {key: shape[key] for key in shape.keys() - {*rules, *ECHOES}})


def _is_agreed(stored: StepEventStateMetadata, step: StepEventMetadata | None, path: tuple[str, ...]) -> bool:
    """For a difference that the provider would not act on: whether it is noise, or the description has it too."""
    managed = (each.partition(".")[0] for paths in paths_of(stored.type).values() for each in paths)
    if path[0] not in (*managed, *_UNSET.get(stored.type, ())):
        return True
    keys = FIREWALLS.get(stored.type, path[:1])
    planned = (step and step.new and step.new.inputs) or {}
    return any(_input_differences(stored.inputs or {}, planned, keys))


def _input_differences(
    old: Mapping[str, Any], new: Mapping[str, Any], keys: tuple[str, ...] | None = None
) -> Iterator[Difference]:
    for difference in differences(mask(old), mask(new), mask(merged(old, new))):
        if difference.path[0] in ECHOES:
            continue
        if UNKNOWN not in str(difference.new) and (keys is None or difference.path[0] in keys):
            yield difference


def _waits_on_another(step: StepEventMetadata) -> bool:
    return UNKNOWN in str(step.new and step.new.inputs)


def _planned(step: StepEventMetadata | None, path: tuple[str, ...]) -> Any:
    return dig(step and step.new and step.new.inputs, *path)


def _cannot_shrink(name: str, field: str, gb: int) -> Problem:
    return Problem(
        f"{name} has been grown to {gb}gb, and a disk cannot shrink",
        f"Set `{field}` to {gb}gb, or add `{field.partition('.')[0]}` to the group's `ignoreDrift`.",
    )
