"""The formats of user data, read as cloud-init reads them (its `user_data.py` and `handlers/`).

cloud-init passes over what it cannot read, and the machine boots without it, so that is refused here.
No message quotes the text: it may be a secret.
"""

import json
import re
from collections.abc import Iterable, Mapping
from email import message_from_string
from email.message import Message
from functools import lru_cache
from typing import Any, NamedTuple

import yaml

from triptych.core.errors import Refusal

UNKNOWN = "triptych-unknown"
"""Stands in for a secret, or for a value that is not known yet."""

SCRIPT, CONFIG, MIME = "text/x-shellscript", "text/cloud-config", "multipart/mixed"
_ARCHIVE, _PATCH = "text/cloud-config-archive", "text/cloud-config-jsonp"
_JINJA, _BOOTHOOK = "text/jinja2", "text/cloud-boothook"
_INCLUDE, _HANDLER = "text/x-include-url", "text/part-handler"
_BY_PREFIX = {
    "#!": SCRIPT,
    "#cloud-config-archive": _ARCHIVE,
    "#cloud-config-jsonp": _PATCH,
    "#cloud-config": CONFIG,
    "#cloud-boothook": _BOOTHOOK,
    "#include": _INCLUDE,
    "#part-handler": _HANDLER,
    "## template: jinja": _JINJA,
}
_JINJA_TAG = re.compile(r"\{[{%#]")
_JINJA_VALUE = re.compile(r"\{\{[^{}]*\}\}")
_UNKNOWN_YAML = re.compile(rf"""^[ \t]*{UNKNOWN}[ \t]*$|!!\w+ +(["']?){UNKNOWN}\1""", re.MULTILINE)
_BAD_SCALAR = (ValueError, LookupError, AttributeError, OverflowError)
_CHECK_IT = "Check it with `cloud-init schema`."


class Contents(NamedTuple):
    """What cloud-init will find in some user data."""

    configs: tuple[Mapping[Any, Any], ...] = ()
    """In the order in which they are merged."""
    is_opaque: bool = False
    """Whether it may hold configuration that only the machine will see."""
    downloads: bool = False


def kind_of(text: str) -> str | None:
    """Returns the content type that cloud-init takes the text for, if it is one that it runs."""
    start = text.lstrip()[:32].lower()
    for prefix, kind in _BY_PREFIX.items():
        if start.startswith(prefix):
            return kind
    has_headers = re.match(r"From |[!-9;-~]+:", text)
    return MIME if has_headers and b"mime-version:" in text[:4096].encode()[:4096].lower() else None


def is_jinja(text: str) -> bool:
    return kind_of(text) == _JINJA


@lru_cache(maxsize=64)
def contents_of(text: str) -> Contents:
    """Parses user data, and refuses what cloud-init would not run."""
    try:
        found = _part(kind_of(text), text)
    except RecursionError:
        raise Refusal("this user data is nested too deeply", _CHECK_IT) from None
    if found:
        return found
    if text.lower().startswith("content-type:"):
        remedy = "Give it the header `MIME-Version: 1.0`, and a part that is a script or a #cloud-config."
    else:
        remedy = "Make its first line `#!/bin/bash` or `#cloud-config`. For a file, write {file: PATH}."
    raise Refusal("a machine would not run this user data", remedy)


def _part(kind: str | None, text: str) -> Contents | None:
    """Parses one part of the given content type. Returns None if nothing in it would run."""
    if not kind:
        return None
    if kind.startswith(SCRIPT):  # This covers `-per-boot`, `-per-instance` and `-per-once`
        return Contents() if text.startswith("#!") else None
    if kind in (_INCLUDE, "text/x-include-once-url"):
        return Contents(is_opaque=True, downloads=True)
    if kind == _HANDLER or re.fullmatch(r"application/.*(gzip|gunzip|compress).*", kind):
        return Contents(is_opaque=True)
    if kind == _BOOTHOOK:
        return Contents()
    read = {CONFIG: _config, _ARCHIVE: _archive, _PATCH: _patch, _JINJA: _jinja, MIME: _message}.get(kind)
    return read(text) if read else None


def _config(text: str) -> Contents:
    try:
        config = _load(text, "#cloud-config", dict)
    except Refusal:
        # A value that has a line to itself may bring YAML of its own, and one after `!!binary` has its own form.
        if not _UNKNOWN_YAML.search(text):
            raise
        _config(_UNKNOWN_YAML.sub("", text))
        return Contents(is_opaque=True)
    is_opaque = "launch-index" in config or any(UNKNOWN in str(key) for key in config)
    return Contents((config,), is_opaque)


def _archive(text: str) -> Contents | None:
    parts = []
    for entry in _load(text, "#cloud-config-archive", list):
        fields = entry if isinstance(entry, dict) else {"content": entry}
        content, kind = fields.get("content", ""), fields.get("type")
        if isinstance(content, bytes):
            parts.append(Contents(is_opaque=True))
            continue
        if not isinstance(content, str) or (kind and not (isinstance(kind, str) and "/" in kind)):
            remedy = "Give each entry text as its `content`, and a `type` such as text/cloud-config."
            raise Refusal("cloud-init cannot read an entry of this #cloud-config-archive", remedy)
        if found := _part(kind or kind_of(content) or CONFIG, content):
            parts.append(_with_headers(found, map(str, fields)))
    return _combine(parts)


def _patch(text: str) -> Contents:
    try:
        json.loads(text.lstrip().removeprefix("#cloud-config-jsonp").replace(UNKNOWN, "0"))
    except ValueError:
        raise Refusal("this #cloud-config-jsonp is not valid JSON", "Write a JSON patch.") from None
    return Contents(is_opaque=True)


def _jinja(text: str) -> Contents | None:
    header, _, body = text.partition("\n")
    if not re.fullmatch(r"##\s*template:\s*jinja\s*", header, re.IGNORECASE):
        return None
    outline = _JINJA_VALUE.sub(UNKNOWN, body)
    kind = kind_of(outline)
    if kind not in (SCRIPT, CONFIG, _PATCH, _BOOTHOOK):
        return Contents(is_opaque=True) if _JINJA_TAG.match(body.lstrip()) else None
    if kind == CONFIG and _JINJA_TAG.search(outline):
        return Contents(is_opaque=True)
    try:
        return _part(kind, outline)
    except Refusal:
        if not _JINJA_TAG.search(body):
            raise
        return Contents(is_opaque=True)  # It may be valid once Jinja has filled it in.


def _message(text: str) -> Contents | None:
    leaves = (part for part in message_from_string(text).walk() if not part.is_multipart())
    parts = []
    for number, part in enumerate(leaves, start=1):
        try:
            if found := _message_part(part):
                parts.append(_with_headers(found, part.keys()))
        except Refusal as refusal:
            raise Refusal(f"in its part {number}, {refusal.message}", refusal.remedy) from None
    return _combine(parts)


def _message_part(part: Message) -> Contents | None:
    kind, payload = part.get_content_type(), part.get_payload(decode=True)
    if part.get_content_maintype() == "multipart" or not isinstance(payload, bytes):
        return None
    try:
        text = payload.decode() if part.get_content_maintype() == "text" else ""
    except UnicodeDecodeError:
        remedy = "Encode the part's UTF-8 as base64, as `cloud-init devel make-mime` does."
        raise Refusal("cloud-init cannot read the text that is not ASCII", remedy) from None
    if kind in ("text/plain", "text/x-not-multipart", SCRIPT) and (found := kind_of(text)) != MIME:
        kind = found or kind
    return _part(kind, text)


def _with_headers(found: Contents, headers: Iterable[str]) -> Contents:
    """Marks a config as opaque if a header changes how it is merged, or may leave it out."""
    names = {name.lower().removeprefix("x-") for name in headers}
    if found.configs and names & {"merge-type", "launch-index"}:
        return Contents(found.configs, is_opaque=True)
    return found


def _combine(parts: list[Contents]) -> Contents | None:
    if not parts:
        return None
    configs = tuple(config for part in parts for config in part.configs)
    return Contents(configs, any(part.is_opaque for part in parts), any(part.downloads for part in parts))


class _Loader(yaml.SafeLoader):
    """The pure Python loader, as in cloud-init: the C one accepts more, and crashes on deep nesting."""

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        """Drops repeats, so that `<<` keys that name each other cannot multiply."""
        super().flatten_mapping(node)
        node.value = list(dict.fromkeys(reversed(node.value)))[::-1]


_Loader.add_constructor(
    "tag:yaml.org,2002:python/unicode", _Loader.yaml_constructors["tag:yaml.org,2002:str"]
)


def _load(text: str, name: str, root: type) -> Any:
    try:
        loaded = yaml.load(text, _Loader)
    except (yaml.YAMLError, *_BAD_SCALAR) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at its line {mark.line + 1}" if mark else ""
        hint = " Only a {template: PATH} has its placeholders filled in." if "{{" in text else ""
        raise Refusal(f"this {name} is not valid YAML{where}", _CHECK_IT + hint) from None
    if loaded is not None and not isinstance(loaded, root):
        raise Refusal(f"this {name} is not a YAML {'map' if root is dict else 'list'}", _CHECK_IT)
    return loaded or root()
