"""Reads the values that may live in a file of their own: user data and public keys."""

import gzip
import os
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from triptych.core.errors import Refusal, suggest
from triptych.core.expressions import Late, Text
from triptych.spec import values
from triptych.spec.formats import contents_of
from triptych.spec.keys import KEY_LINE, public_key
from triptych.spec.reading.document import read_text, why_unreadable
from triptych.spec.reading.limits import MAX_USER_DATA_BYTES
from triptych.spec.reading.project import Project

T = TypeVar("T")
SOURCES = ("file", "template", "verbatim")
_WINDOWS_LINE_END = re.compile(r"(?<!\r)\r\n")


class SourceText(str):
    """Text from a description, with the folder that relative paths in it start from."""

    folder: Path
    _results: dict[object, Any]

    def __new__(cls, text: str, folder: Path = Path()) -> Self:
        self = super().__new__(cls, text)
        self.folder, self._results = folder, {}
        return self

    def read_as(self, read: Callable[["SourceText"], T]) -> T:
        """Calls `read` once, however many groups share this text or the file that it names."""
        if read not in self._results:
            try:
                self._results[read] = read(self)
            except Refusal as refusal:
                # A copy has none of the frames that hold the file.
                self._results[read] = Refusal(refusal.message, refusal.remedy)
        result = self._results[read]
        if isinstance(result, Refusal):
            raise Refusal(result.message, result.remedy)
        return cast(T, result)


@dataclass(frozen=True)
class UserData:
    source: Text
    is_template: bool = False
    is_verbatim: bool = False
    """Whether what looks like a template's placeholder is meant to stay as it is."""
    was_gzipped: bool = False


def user_data(value: object) -> UserData:
    if not isinstance(value, dict):
        return _inline(value)
    if len(value) != 1:
        remedy = "Write text, {file: PATH}, {template: PATH} or {verbatim: PATH}."
        raise Refusal("user data has one source", remedy)
    [(kind, given)] = value.items()
    if kind not in SOURCES:
        raise Refusal(f"unknown key {values.show(kind)}", suggest(kind, SOURCES))
    if kind == "verbatim":
        is_text = isinstance(given, Late) or re.search(r"^#|\n", values.text(given).strip())
        data = _inline(given) if is_text else _source_text(given).read_as(_plain_file)
        return replace(data, is_verbatim=True)
    if isinstance(given, Late):
        raise Refusal("a path cannot be an Output", "Pass a plain path, or the text itself as an Output.")
    return _source_text(given).read_as(_template_file if kind == "template" else _plain_file)


def public_keys(value: object) -> tuple[Text, ...]:
    """Reads the keys in some text, or in the file that it names."""
    if isinstance(value, Late):
        return (value.then(public_key),)
    return _source_text(value).read_as(_keys)


def _source_text(value: object) -> SourceText:
    return value if isinstance(value, SourceText) else SourceText(values.text(value))


def _inline(value: object) -> UserData:
    if isinstance(value, Late):
        return UserData(value.then(_validated))
    return UserData(_source_text(value).read_as(_validated))


def _plain_file(path: SourceText) -> UserData:
    if path.strip().endswith(".gz"):
        return UserData(_validated(_read(path, _read_gzipped)), was_gzipped=True)
    return UserData(_validated(_read(path)))


def _template_file(path: SourceText) -> UserData:
    """Reads a template. Its format can be checked only once its values are filled in."""
    return UserData(_normalize(_read(path)), is_template=True)


def _keys(typed: SourceText) -> tuple[str, ...]:
    is_text = "\n" in typed.strip() or KEY_LINE.match(typed.strip()) or re.search(" AAAA|PRIVATE KEY", typed)
    text = typed if is_text else _read(typed)
    lines = dict(enumerate(map(str.strip, text.splitlines()), start=1))
    keys = [
        public_key(line, f"its line {number}" if len(lines) > 1 else "this")
        for number, line in lines.items()
        if line and not line.startswith("#")
    ]
    if not keys:
        raise Refusal("this holds no key", "Give a public key, or the path of a .pub file.")
    return tuple(dict.fromkeys(keys))


def _read(path: SourceText, read: Callable[[Path], str] = read_text) -> str:
    file = Path(path.strip())
    try:
        if _is_shared(file, path.folder):
            return read(path.folder / file)
    except (OSError, ValueError, RuntimeError) as error:
        remedy = "Name a file saved as UTF-8."
        if not file.is_absolute():
            remedy += f" A relative path starts at the file that names it, here in {path.folder.absolute()}."
        raise Refusal(f"cannot read {values.show(path)}: {why_unreadable(error)}", remedy) from None
    raise Refusal(
        f"{values.show(path)} is outside the project, so someone else's run could read another file "
        "and replace the machines",
        "Copy the file into the project, and name the copy. "
        "A copy of the file that the machines were deployed with replaces nothing.",
    )


def _is_shared(file: Path, folder: Path) -> bool:
    """Says whether everyone who has the description in `folder` has this file too, with links followed."""
    target, folder = (folder / file).resolve(), folder.resolve()
    home = Path(os.path.expanduser("~")).resolve()  # noqa: PTH111 (`Path.home` raises if there is none)
    if str(file).startswith("~") or target.is_relative_to((home / ".ssh").resolve()):
        return False
    if target.is_relative_to(folder):
        return True
    # A repository may hold several projects, and the files that they share.
    roots = [above for above in folder.parents if (above / ".git").exists() and above != home]
    if project := Project.around(folder):
        roots.append(project.root)
    if not roots:
        return not file.is_absolute()
    return any(target.is_relative_to(root) for root in roots)


def _read_gzipped(file: Path) -> str:
    if file.exists() and not file.is_file():
        raise ValueError("it is not a regular file")
    try:
        with gzip.open(file, "rt", encoding="utf-8", newline="") as unpacked:
            return unpacked.read(MAX_USER_DATA_BYTES + 2)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise ValueError("it is not whole gzip data") from None


def _normalize(source: str) -> str:
    """Removes a byte order mark and Windows line endings. No message quotes the text: it may be a secret."""
    source = str(source).removeprefix("\ufeff")
    if len(source) > MAX_USER_DATA_BYTES:
        message = f"the user data is over {MAX_USER_DATA_BYTES:,} bytes, which no cloud takes"
        raise Refusal(message, "Keep it short, and have it download the rest.")
    first_line = source.partition("\n")[0]
    if first_line.startswith("#!") and "\r" in first_line.rstrip("\r"):
        raise Refusal("this script's lines end in bare carriage returns", "Save it with LF line endings.")
    # Only a file saved on Windows has a return on its first line. In any other, a return is meant.
    return _WINDOWS_LINE_END.sub("\n", source) if first_line.endswith("\r") else source


def _validated(source: str) -> str:
    source = _normalize(source)
    contents_of(source)
    return source
