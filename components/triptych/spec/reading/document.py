"""Reads YAML as it was typed: every scalar stays text, and every value keeps its file and line.

Pulumi's parser and PyYAML both damage some scalars (`24.10`, `0123`, `NO`). Nothing is converted here, so
that the field that receives a value decides what it means.
"""

import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from triptych.core.errors import Problem, Refusal, TriptychError
from triptych.spec.reading.limits import MAX_DEPTH, MAX_FILE_BYTES, MIB, SizeCounter

_MAX_PATH_LENGTH = 240
_TAB_OR_NO_BREAK_SPACE = re.compile(r"^ *[\t\xa0]|:\xa0", re.MULTILINE)
_JSON_ESCAPE = re.compile(r"\\\\|(\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})", re.IGNORECASE)
NULLS = {"", "~", "null", "Null", "NULL"}
_SECRET_PATH = re.compile(r"(config\.)?([\w.-]+:)?secrets[.\[].*", re.DOTALL)
_TEXT_TAG = "tag:yaml.org,2002:str"
_ALLOWED_TAGS = {
    None,
    *(f"tag:yaml.org,2002:{kind}" for kind in ("bool", "float", "int", "map", "merge", "seq", "str")),
}


@dataclass(frozen=True, slots=True)
class Origin:
    file: Path | None = None
    line: int | None = None
    path: str = ""
    folder: Path = Path()
    """What a relative path written here is relative to."""
    is_as_typed: bool = True
    """False for a value that the engine gave in place of the file's text, as when it has decrypted a secret."""

    def at(self, key: str | int, line: int | None = None) -> "Origin":
        # A key beneath a secret is a piece of that secret, so it is left out of the path.
        if "secrets" in self.path and _SECRET_PATH.fullmatch(self.path):
            return replace(self, line=line or self.line)
        path = f"{self.path}[{key}]" if isinstance(key, int) else f"{self.path}.{key}".removeprefix(".")
        return Origin(self.file, line or self.line, path[:_MAX_PATH_LENGTH], self.folder)

    @property
    def name(self) -> str:
        path = self.path.removeprefix("config.")
        return path if path.isprintable() else repr(path)[1:-1]

    def problem(self, message: str, remedy: str) -> Problem:
        file = os.path.relpath(self.file) if self.file else None
        return Problem(message, remedy, self.name or None, file, self.line)


@dataclass(frozen=True, slots=True)
class Entry:
    """A value and its origin. The items of a map or a list are entries too."""

    value: object
    origin: Origin
    is_bare: bool = False
    """Whether this is text in a file that a YAML parser may take for a number, a date or a boolean."""
    is_folded: bool = False
    """Whether this is a block of text after `>`."""
    has_quoted_key: bool = False

    @property
    def fields(self) -> dict[str, "Entry"]:
        return self.value if isinstance(self.value, dict) else {}

    def text(self, key: str) -> str | None:
        entry = self.fields.get(key)
        return entry.value if entry and isinstance(entry.value, str) else None

    def holding(self, value: object) -> "Entry":
        """Returns an entry with another value and the same origin."""
        return Entry(value, self.origin)

    def map(self, change: Callable[[str | int, "Entry"], "Entry"]) -> "Entry":
        """Changes each item of a list or a map, given its index or key. Any other entry stays as it is."""
        if isinstance(self.value, list):
            return self.holding([change(index, item) for index, item in enumerate(self.value)])
        if self.fields:
            return self.holding({key: change(key, item) for key, item in self.fields.items()})
        return self

    def plain(self, read: Callable[["Entry"], object] = lambda entry: entry.value) -> Any:
        """Returns the value as plain maps and lists, with what `read` makes of each piece of text."""
        if isinstance(self.value, dict):
            return {key: item.plain(read) for key, item in self.value.items()}
        if isinstance(self.value, list):
            return [item.plain(read) for item in self.value]
        return read(self) if isinstance(self.value, str) else self.value

    def walk(self) -> Iterator["Entry"]:
        """Yields this entry and all beneath it."""
        yield self
        children = self.value if isinstance(self.value, list) else self.fields.values()
        for child in children:
            yield from child.walk()


def read_text(file: Path) -> str:
    """Reads a user's file with its line endings. Raises OSError or ValueError, which name the cause."""
    if file.exists() and not (file.is_file() and file.stat().st_size <= MAX_FILE_BYTES):
        raise ValueError(f"it is not a regular file of at most {MAX_FILE_BYTES // MIB} MiB")
    return file.read_bytes().decode("utf-8-sig")


def why_unreadable(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "it is not UTF-8 text"
    return str(error.strerror).lower() if isinstance(error, OSError) else str(error)


def read_yaml(file: Path, named_at: Origin | None = None, counter: SizeCounter | None = None) -> Entry:
    """Reads a YAML or JSON file. Files that are given one `counter` share its limits."""
    try:
        text = read_text(file)
    except (OSError, ValueError) as error:
        message = f"cannot read {os.path.relpath(file)}: {why_unreadable(error)}"
        problem = (named_at or Origin()).problem(message, "Name a YAML or JSON file saved as UTF-8.")
        raise TriptychError(problem) from None
    return parse(text, Origin(file, 1, folder=file.parent), counter, is_json=file.suffix.lower() == ".json")


def parse(text: str, origin: Origin, counter: SizeCounter | None = None, *, is_json: bool = False) -> Entry:
    """Parses the document in `text`, which starts at `origin`."""
    if is_json:  # JSON is YAML, except that it escapes an emoji as a surrogate pair.
        text = _JSON_ESCAPE.sub(lambda found: json.loads(f'"{found[1]}"') if found[1] else found[0], text)
    reader = _Reader(text, origin, counter or SizeCounter())
    try:
        return reader.document()
    except Refusal as refusal:
        problem = replace(origin, line=reader.line).problem(refusal.message, refusal.remedy)
        raise TriptychError(problem) from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "unreadable text")
        remedy = "Indent with spaces, close brackets, and quote text that holds ': ' or starts with a symbol."
        if blank := _TAB_OR_NO_BREAK_SPACE.search(text):
            line = text.count("\n", 0, blank.end()) + 1
            remedy = f"Line {line} has a tab or a no-break space where YAML needs a plain one. {remedy}"
        if text.lstrip().startswith("```"):
            remedy = "Remove the lines of backticks, which belong to the Markdown that this was copied from."
        broken = replace(origin, line=reader.line_of(mark) if mark else None)
        raise TriptychError(broken.problem(f"this is not valid YAML: {cause}", remedy)) from None


class _Reader:
    """Builds entries from the parser's events, so that it stops at a limit before the rest is in memory."""

    def __init__(self, text: str, origin: Origin, counter: SizeCounter) -> None:
        self._events: Iterator[Any] = yaml.parse(text, yaml.CBaseLoader)
        self._origin = origin
        self._counter = counter
        self._problems: list[Problem] = []
        self._anchors: dict[str, Entry] = {}
        self.line = origin.line

    def line_of(self, mark: Any) -> int:
        return (self._origin.line or 1) + int(mark.line)

    def document(self) -> Entry:
        entry = Entry(None, self._origin)
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                found = self._entry(next(self._events), self._origin, 0)
                if entry.value is not None and found.value is not None:
                    self.line = self.line_of(event.start_mark)
                    raise Refusal("a second document starts here", "Remove the `---`, or use `include`.")
                entry = entry if found.value is None else found
        if self._problems:
            raise TriptychError(*self._problems)
        return entry

    def _until(self, end: type[yaml.Event]) -> Iterator[Any]:
        while not isinstance(event := next(self._events), end):
            self.line = self.line_of(event.start_mark)
            yield event

    def _count(self, value: object, depth: int) -> None:
        self._counter.add(len(value) if isinstance(value, str) else 0)
        if depth > MAX_DEPTH:
            raise Refusal(f"this nests more than {MAX_DEPTH} deep", "Look for brackets that are not closed.")

    def _entry(self, event: Any, origin: Origin, depth: int) -> Entry:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise Refusal(
                    "this alias has no anchor that ends above it in this file",
                    "Write `&name` before `*name`; a value cannot hold itself. Quote text that starts with `*`.",
                )
            return self._copy(self._anchors[event.anchor], origin, depth)
        if event.tag not in _ALLOWED_TAGS:
            # The tag is not quoted, because it may be a password that starts with `!`.
            message = "a value that starts with `!` is read as a YAML tag"
            self._problems.append(origin.problem(message, "Put the value in quotes."))
        value: object = None
        style, is_bare = None, False
        if isinstance(event, yaml.ScalarEvent):
            value, style = event.value, event.style
            is_bare = event.tag != _TEXT_TAG if event.tag else not style
        self._count(value, depth)
        if isinstance(event, yaml.MappingStartEvent):
            value = self._fields(origin, depth + 1)
        elif isinstance(event, yaml.SequenceStartEvent):
            items = enumerate(self._until(yaml.SequenceEndEvent))
            value = [self._entry(item, origin.at(index, self.line), depth + 1) for index, item in items]
        elif value in NULLS and is_bare:
            value = None
        entry = Entry(value, origin, is_bare, is_folded=style == ">")
        if event.anchor:
            self._anchors[event.anchor] = entry
        return entry

    def _copy(self, entry: Entry, origin: Origin, depth: int) -> Entry:
        """Copies an anchor's entry. The copy keeps the anchor's lines, and takes the alias's path."""
        self._count(entry.value, depth)
        copy = entry.map(lambda key, item: self._copy(item, origin.at(key, item.origin.line), depth + 1))
        return replace(entry, value=copy.value, origin=origin)

    def _fields(self, origin: Origin, depth: int) -> dict[str, Entry]:
        merged: dict[str, Entry] = {}
        own: dict[str, Entry] = {}
        for event in self._until(yaml.MappingEndEvent):
            key, line = self._key(event, origin, depth), self.line
            if key == "<<":
                merged = self._merged(origin, depth) | merged
                continue
            entry = self._entry(next(self._events), origin.at(key, line), depth)
            if isinstance(event, yaml.ScalarEvent) and (event.style or event.tag == _TEXT_TAG):
                entry = replace(entry, has_quoted_key=True)
            if (first := own.setdefault(key, entry)) is not entry:
                message = f"this key is also on line {first.origin.line}"
                self._problems.append(entry.origin.problem(message, "Keep one of the two."))
        return merged | own

    def _merged(self, origin: Origin, depth: int) -> dict[str, Entry]:
        event = next(self._events)
        fields: dict[str, Entry] = {}
        is_list = isinstance(event, yaml.SequenceStartEvent)
        sources = self._until(yaml.SequenceEndEvent) if is_list else [event]
        for source in sources:
            found = self._entry(source, origin, depth).value
            if not isinstance(found, dict):
                raise Refusal("only maps can be merged", "Write `<<: *name`.")
            fields |= {key: item for key, item in found.items() if key not in fields}
        return fields

    def _key(self, event: Any, origin: Origin, depth: int) -> str:
        if isinstance(event, yaml.ScalarEvent) and not event.anchor:
            return event.value
        if isinstance(key := self._entry(event, origin, depth).value, str):
            return key
        raise Refusal("a key must be text", "Put a value that starts with `{{` in quotes.")
