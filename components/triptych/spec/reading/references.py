"""Reads the other files that a description is made of: blueprints, and the parts of an organization."""

import os
from dataclasses import dataclass, field

from triptych.core.errors import TriptychError
from triptych.spec.reading.document import Entry, read_yaml
from triptych.spec.reading.limits import MAX_DEPTH, Tally
from triptych.spec.report import Report
from triptych.spec.values import show

Chain = tuple[str, ...]
"""The files that led to this one."""


@dataclass
class References:
    report: Report
    tally: Tally
    most_files: int
    _files_read: int = field(default=0, init=False)

    def follow(self, path: Entry, chain: Chain) -> tuple[Entry, Chain] | None:
        """The map in the file that `path` names, or None when the reason has been reported."""
        if not (isinstance(path.value, str) and path.value.isprintable()):
            self.report.add(
                path.origin, "expected the path of a file for this cloud", "Name a YAML or JSON file."
            )
            return None
        file = path.origin.folder / path.value
        real = os.path.realpath(file)
        self._files_read += 1
        if real in chain:
            self.report.stop(
                path.origin, f"{show(path.value)} includes itself", "Remove one link from the circle."
            )
        if self._files_read > self.most_files or len(chain) >= MAX_DEPTH:
            self.report.stop(
                path.origin,
                f"more than {self.most_files:,} files are included, or more than {MAX_DEPTH} in a row",
                "A file counts each time that it is included. Include a shared one once, at the top.",
            )
        try:
            document = read_yaml(file, path.origin, self.tally)
        except TriptychError as error:
            self.report.include(error)
            if self.tally.is_over:
                raise self.report.error() from None
            return None
        return (document, (*chain, real)) if is_map(document, self.report) else None


def is_map(document: Entry, report: Report) -> bool:
    if not isinstance(document.value, dict):
        found = "nothing" if document.value is None else "text or a list"
        remedy = "Write `key: value` pairs. The least that a blueprint needs is `instances: {web: {}}`."
        report.add(document.origin, f"expected a map of settings, found {found}", remedy)
    return isinstance(document.value, dict)


def is_aside(key: str) -> bool:
    """A key at the top of a file that describes nothing: a home for anchors, or a word to an editor."""
    return key.startswith("x-") or key == "$schema"


def settings_of(document: Entry) -> dict[str, Entry]:
    return {key: entry for key, entry in document.fields.items() if not is_aside(key)}
