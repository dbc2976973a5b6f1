"""A stack's description, and edits to it. They go to its own file, since another stack may share a blueprint."""

import os
import stat
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from triptych.automation.connecting.text import LINE_BREAK, Note, with_value
from triptych.automation.context import spec_errors
from triptych.automation.errors import SpecError
from triptych.core.driver import CLOUDS
from triptych.core.errors import Refusal
from triptych.core.files import apply_changes, file_errors, undo_killed_changes
from triptych.plan import make_plan
from triptych.plan.model import Plan
from triptych.spec.reading.document import Entry, Origin, parse, read_text
from triptych.spec.reading.selection import BRANCHES
from triptych.spec.reading.stack_file import from_target
from triptych.spec.reading.validate import read_spec

FieldPath = tuple[str, ...]
Edits = Mapping[FieldPath, object]
"""New values, by their place in the description. None removes one."""

FROM_THE_SANDBOX = "from the sandbox"
BY_HAND = "In a program, give each `Network` its `peers` or `vpn`, as docs/how-to/join-two-clouds.md shows."
_MAKE_A_NETWORK = {"include", "network", "instances", "loadBalancers"}


class StackFile:
    """A stack file as it was when this was made."""

    def __init__(self, file: Path) -> None:
        self.file = file
        with spec_errors():
            self._source = from_target(file)
            self.stack = self._source.stack
            if self._source.description.fields.keys().isdisjoint(_MAKE_A_NETWORK):
                raise self.refusal("this stack file describes no network", BY_HAND)
            self.plan = make_plan(self._source)
            self.spec, _ = read_spec(self._source.description)
        network = self.plan.network
        if not network:
            raise self.refusal("this stack has no network", "Name a stack that has one.")
        if network.existing or not network.cidr:
            remedy = "Join the stack that made the network."
            raise self.refusal("this stack uses an `existing` network, which it never changes", remedy)
        self.network, self.cidr, self.cloud = network, network.cidr, network.cloud
        self._text = read_text(file)

    def refusal(self, message: str, remedy: str, path: FieldPath = ()) -> SpecError:
        written = self.written(path) if path else None
        return SpecError((written.origin if written else Origin(self.file)).problem(message, remedy))

    def written(self, path: FieldPath) -> Entry | None:
        """Returns a value as it was typed, here or in a blueprint."""
        entry: Entry | None = self.plan.written
        for key in path:
            entry = entry and entry.fields.get(key)
        return entry

    def lacking(self, wanted: Edits) -> dict[FieldPath, object]:
        """Returns those of the edits that would change what the description means."""
        return {path: value for path, value in wanted.items() if not self._holds(path, value)}

    def is_from_the_sandbox(self, path: FieldPath) -> bool:
        origin = written.origin if (written := self.written(path)) else Origin()
        if origin.file != self.file or not origin.line:
            return False
        return FROM_THE_SANDBOX in LINE_BREAK.split(self._text)[origin.line - 1]

    def config_key(self, name: str) -> str:
        """Returns a top-level field's key as this file spells it, with or without a prefix."""
        config = self._parse(self._text).fields.get("config")
        spellings = (f"{self._source.project}:{name}", f"triptych:{name}")
        return next((key for key in spellings if config and key in config.fields), name)

    def plan_with(self, edits: Edits, note: Note) -> Plan:
        """Plans the description as the edited file would give it."""
        config = self._parse(self._edited(edits, note)).fields["config"].fields
        description = self._source.description
        edited = {path[0]: config[self.config_key(path[0])] for path in edits}
        return make_plan(replace(self._source, description=description.holding(description.fields | edited)))

    def write(self, edits: Edits, note: Note) -> "StackFile":
        """Makes all of the edits or none, and returns the file as it then is."""
        if not edits:
            return self
        real = Path(os.path.realpath(self.file))
        with file_errors():
            mark = BOM_UTF8 if real.read_bytes().startswith(BOM_UTF8) else b""
            mode = stat.S_IMODE(real.stat().st_mode)
            undo_killed_changes(real.parent)
            apply_changes(real.parent, {real: mark + self._edited(edits, note).encode()})
            real.chmod(mode)
        return StackFile(self.file)

    def _holds(self, path: FieldPath, value: object) -> bool:
        found: object = self.spec
        for key in path:
            fields = dict(found) if isinstance(found, BaseModel | dict) else {}
            found = fields.get(key)
        if value is None:
            return not found
        return path[0] != "secrets" and found is not None and str(found) == str(value)

    def _edited(self, edits: Edits, note: Note) -> str:
        text = self._text
        for path, value in edits.items():
            try:
                text = with_value(text, self._place(text, path), value, is_json=self._is_json, note=note)
            except Refusal as refusal:
                message = f"`{'.'.join(path)}` cannot be written: {refusal.message}"
                raise self.refusal(message, refusal.remedy) from None
        return text

    def _place(self, text: str, path: FieldPath) -> Sequence[str]:
        """Returns the keys that lead to a field in this file. Of a per-cloud value, they take this cloud's."""
        top = self._source.description.fields.get(path[0])
        if top and top.origin.file != self.file:
            remedy = "Move it from there to the stack files, or to a blueprint."
            raise Refusal(f"the project's own file sets `{path[0]}` for every stack", remedy)
        place, entry = list[str](), self._parse(text)
        for key in ("config", self.config_key(path[0]), *path[1:]):
            while len(place) > 1 and entry.fields and all(each.lower() in BRANCHES for each in entry.fields):
                branches = {each.lower(): each for each in entry.fields if each.lower() in CLOUDS}
                default = next((each for each in entry.fields if each.lower() not in CLOUDS), self.cloud)
                place.append(branches.get(self.cloud, default))
                entry = entry.fields.get(place[-1], entry.holding(None))
            place.append(key)
            entry = entry.fields.get(key, entry.holding(None))
        return place

    def _parse(self, text: str) -> Entry:
        return parse(text, Origin(self.file, 1, folder=self.file.parent), is_json=self._is_json)

    @property
    def _is_json(self) -> bool:
        return self.file.suffix.lower() == ".json"
