"""Reads the engine's events for what changed and what went wrong."""

import re
from collections.abc import Callable
from typing import Any

from pulumi.automation import DiagnosticEvent, EngineEvent, OpType, StepEventMetadata

from triptych.automation.results import Change, Op, Result, is_cloud_type
from triptych.errors import Problem
from triptych.sandbox.provider.values import mask, show_unknowns
from triptych.wire import Urn

# A replacement is three steps. It counts when the new resource is there.
_OPS: dict[OpType, Op] = {
    OpType.CREATE: "create",
    OpType.UPDATE: "update",
    OpType.CREATE_REPLACEMENT: "replace",
    OpType.DELETE: "delete",
}
_EXITED = re.compile(r".*[Pp]rogram exited with non-zero exit code: \d+")
_FRAME = re.compile(r'^ +File "(.+)", line (\d+).*\n(?:    .*\n)*', re.MULTILINE)
_PROTECTED = "Undo this change. Only if you mean to lose it and its data, deploy `protect: false` first."


class Recorder:
    def __init__(self, on_change: Callable[[Change], object] | None) -> None:
        self._on_change = on_change
        self._callback_error: Exception | None = None
        self._changes: dict[str, Change] = {}
        self._outputs: dict[str, Any] = {}
        self._warnings: list[str] = []
        self._errors: list[Problem] = []
        self._last_words: list[str] = []

    def __call__(self, event: EngineEvent) -> None:
        if event.res_outputs_event:
            self._step(event.res_outputs_event.metadata)
        elif event.diagnostic_event:
            self._diagnostic(event.diagnostic_event)

    def result(self) -> Result:
        if self._callback_error:
            raise self._callback_error
        changes = sorted(self._changes.values(), key=lambda change: (change.name, change.type))
        return Result(changes, self._outputs, self._warnings)

    def problems(self) -> list[Problem]:
        """A program that exits without reporting an error leaves only what it printed."""
        last_words = [_problem("\n".join(self._last_words), None)] if self._last_words else []
        return list(dict.fromkeys(self._errors)) or last_words

    def _step(self, step: StepEventMetadata) -> None:
        state = step.new or step.old
        if step.type == "pulumi:pulumi:Stack" and step.new:
            self._outputs = show_unknowns(mask(step.new.outputs or {}))
        if not (state and state.custom and is_cloud_type(step.type)):
            return
        if step.op in _OPS:
            self._changes[step.urn] = change = Change(_OPS[step.op], step.type, Urn.of(step.urn).name)
            self._tell(change)
        elif step.op == OpType.DELETE_REPLACED:  # on its own, it finishes what an earlier run left
            self._changes.setdefault(step.urn, Change("delete", step.type, Urn.of(step.urn).name))

    def _tell(self, change: Change) -> None:
        try:
            if self._on_change and not self._callback_error:
                self._on_change(change)
        except Exception as error:  # this is the event reader's thread: raising here would lose the rest
            self._callback_error = error

    def _diagnostic(self, event: DiagnosticEvent) -> None:
        message = event.message.strip()
        if event.severity == "warning":
            self._warnings.append(message)
        elif event.severity == "info#err" or _EXITED.fullmatch(message):
            self._last_words.append(message)
        elif event.severity == "error" and message not in ("preview failed", "update failed"):
            self._errors.append(_problem(message, event.urn))


def _problem(message: str, urn: str | None) -> Problem:
    if frames := list(_FRAME.finditer(message + "\n")):
        own = [frame for frame in frames if "site-packages" not in frame[1] and frame[1][0] != "<"]
        file, line = (own or frames)[-1].groups()
        return Problem(message[frames[-1].end() :].strip(), "", file=file, line=int(line))
    token = Urn.of(urn).token if urn else "pulumi:"
    place = f"{token} '{Urn.of(urn).name}'" if urn and is_cloud_type(token) else None
    return Problem(message, _PROTECTED if "marked for protection" in message else "", place)
