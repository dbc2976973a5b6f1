"""Reads the other files that a description is made of: blueprints, and the parts of an organization."""

import os
from dataclasses import dataclass, field

from triptych.core.errors import TriptychError
from triptych.spec.reading.document import Entry, read_yaml
from triptych.spec.reading.limits import MAX_DEPTH, SizeCounter
from triptych.spec.report import Report
from triptych.spec.values import show

IncludeChain = tuple[str, ...]
"""The files that led to this one."""


@dataclass
class IncludeReader:
    report: Report
    counter: SizeCounter
    max_files: int
    _files_read: int = field(default=0, init=False)

    def follow(self, path: Entry, chain: IncludeChain) -> tuple[Entry, IncludeChain] | None:
        """Reads the map in the file that `path` names, or reports why it cannot and returns None."""
        if not (isinstance(path.value, str) and path.value.isprintable()):
            message = "expected the path of a file for this cloud"
            self.report.add(path.origin, message, "Name a YAML or JSON file.")
            return None
        file = path.origin.folder / path.value
        real = os.path.realpath(file)
        self._files_read += 1
        if real in chain:
            message = f"{show(path.value)} includes itself"
            self.report.stop(path.origin, message, "Remove one link from the circle.")
        if self._files_read > self.max_files or len(chain) >= MAX_DEPTH:
            self.report.stop(
                path.origin,
                f"more than {self.max_files:,} files are included, or more than {MAX_DEPTH} in a row",
                "A file counts each time that it is included. Include a shared one once, at the top.",
            )
        try:
            document = read_yaml(file, path.origin, self.counter)
        except TriptychError as error:
            self.report.include(error)
            if self.counter.is_over:
                raise self.report.error() from None
            return None
        return (document, (*chain, real)) if is_map(document, self.report) else None


def is_map(document: Entry, report: Report) -> bool:
    if not isinstance(document.value, dict):
        found = "nothing" if document.value is None else "text or a list"
        remedy = "Write `key: value` pairs. The least that a blueprint needs is `instances: {web: {}}`."
        report.add(document.origin, f"expected a map of settings, found {found}", remedy)
    return isinstance(document.value, dict)


def is_extension_key(key: str) -> bool:
    """Says whether a top-level key is only for YAML anchors or for an editor."""
    return key.startswith("x-") or key == "$schema"


def settings_of(document: Entry) -> dict[str, Entry]:
    return {key: entry for key, entry in document.fields.items() if not is_extension_key(key)}
