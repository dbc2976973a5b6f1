"""YAML as it was typed: every scalar stays text, and every value remembers where it stands.

Pulumi's parser and PyYAML both damage some scalars (`24.10`, `0123`, `NO`). Nothing is converted here, so
that the field that receives a value decides what it means.
"""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from triptych.errors import Problem, TriptychError

MAX_FILE_BYTES = 8 * 2**20
MAX_VALUES = 200_000
MAX_DEPTH = 64
_ODD_BLANK = re.compile(r"^ *[\t\xa0]|:\xa0", re.MULTILINE)
_NULLS = {"", "~", "null", "Null", "NULL"}


@dataclass(frozen=True, slots=True)
class Origin:
    file: Path | None = None
    line: int | None = None
    path: str = ""
    folder: Path = Path()
    """What a relative path written here is relative to."""

    def at(self, key: str | int, line: int | None = None) -> "Origin":
        path = f"{self.path}[{key}]" if isinstance(key, int) else f"{self.path}.{key}".removeprefix(".")
        return Origin(self.file, line or self.line, path, self.folder)

    def problem(self, message: str, remedy: str) -> Problem:
        file = os.path.relpath(self.file) if self.file else None
        return Problem(message, remedy, self.path.removeprefix("config.") or None, file, self.line)


@dataclass(frozen=True, slots=True)
class Entry:
    """A value and its origin. Maps and lists hold entries in their turn."""

    value: object
    origin: Origin

    @property
    def fields(self) -> dict[str, "Entry"]:
        return self.value if isinstance(self.value, dict) else {}

    def text(self, key: str) -> str | None:
        entry = self.fields.get(key)
        return entry.value if entry and isinstance(entry.value, str) else None

    def holding(self, value: object) -> "Entry":
        return replace(self, value=value)


def read_text(file: Path) -> str:
    """A user's file, with its line endings. Raises OSError or ValueError, which name the cause."""
    if file.exists() and not (file.is_file() and file.stat().st_size <= MAX_FILE_BYTES):
        raise ValueError(f"it is not a regular file of at most {MAX_FILE_BYTES // 2**20} MiB")
    return file.read_bytes().decode("utf-8-sig")


def why_unreadable(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "it is not UTF-8 text"
    return str(error.strerror).lower() if isinstance(error, OSError) else str(error)


def read_yaml(file: Path, named_at: Origin | None = None) -> Entry:
    origin = Origin(file, 1, folder=file.parent)
    try:
        text = read_text(file)
    except (OSError, ValueError) as error:
        message = f"cannot read {os.path.relpath(file)}: {why_unreadable(error)}"
        raise TriptychError(
            (named_at or Origin()).problem(message, "Name a YAML file saved as UTF-8.")
        ) from None
    try:
        return _Reader(text, origin).document()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "unreadable text")
        remedy = "Indent with spaces, close brackets, and quote text that holds ': ' or starts with a symbol."
        if blank := _ODD_BLANK.search(text):
            line = text.count("\n", 0, blank.end()) + 1
            remedy = f"Line {line} has a tab or a no-break space where YAML needs a plain one. {remedy}"
        broken = replace(origin, line=mark.line + 1 if mark else None)
        raise TriptychError(broken.problem(f"this is not valid YAML: {cause}", remedy)) from None


class _Reader:
    def __init__(self, text: str, origin: Origin) -> None:
        self._text = text
        self._origin = origin
        self._problems: list[Problem] = []
        self._values = 0

    def document(self) -> Entry:
        node = yaml.compose(self._text, yaml.CBaseLoader)
        entry = self._entry(node, self._origin, 0) if node else Entry(None, self._origin)
        if self._problems:
            raise TriptychError(*self._problems)
        return entry

    def _check_limits(self, depth: int) -> None:
        if depth > MAX_DEPTH or self._values > MAX_VALUES:
            message = f"the file nests more than {MAX_DEPTH} deep or holds more than {MAX_VALUES:,} values"
            raise TriptychError(
                self._origin.problem(message, "Look for an alias that repeats or contains itself.")
            )

    def _entry(self, node: yaml.Node, origin: Origin, depth: int) -> Entry:
        self._values += 1
        self._check_limits(depth)
        if node.tag.startswith("!"):
            self._problems.append(
                origin.problem(f"'{node.tag}' is read as a YAML tag", "Put the value in quotes.")
            )
        if isinstance(node, yaml.MappingNode):
            return Entry(self._fields(node, origin, depth + 1), origin)
        if isinstance(node, yaml.ScalarNode):
            return Entry(None if not node.style and node.value in _NULLS else node.value, origin)
        items = enumerate(node.value)
        return Entry(
            [self._entry(item, origin.at(i, item.start_mark.line + 1), depth + 1) for i, item in items],
            origin,
        )

    def _fields(self, node: yaml.MappingNode, origin: Origin, depth: int) -> dict[str, Entry]:
        merged: dict[str, Entry] = {}
        own: dict[str, Entry] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                self._problems.append(
                    replace(origin, line=line).problem("a key must be text", "Put the value in quotes.")
                )
            elif key.value == "<<":
                for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(source, yaml.MappingNode):
                        self._problems.append(
                            origin.at("<<", line).problem("only maps can be merged", "Write `<<: *name`.")
                        )
                    merged = self._entry(source, origin, depth).fields | merged
            elif key.value in own:
                message = f"'{key.value}' is also on line {own[key.value].origin.line}"
                self._problems.append(origin.at(key.value, line).problem(message, "Keep one of the two."))
            else:
                own[key.value] = self._entry(value, origin.at(key.value, line), depth)
        return merged | own
