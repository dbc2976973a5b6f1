"""Values that may live in a file of their own: user data and public keys."""

import re
from base64 import b64decode
from dataclasses import dataclass
from pathlib import Path

import yaml

from triptych.errors import Refusal, suggest
from triptych.expressions import Late, Text
from triptych.spec import values
from triptych.spec.document import read_text, why_unreadable

_KEY_LINE = re.compile(r"((?:ssh|ecdsa|sk)-[\w@.-]+)\s+([A-Za-z0-9+/]+=*)(?:\s+(.*))?")
_KEY_FIELDS = {"ssh-ed25519": 2, "ssh-rsa": 3} | {f"ecdsa-sha2-nistp{bits}": 3 for bits in (256, 384, 521)}


class Written(str):
    """Text that knows the folder of the file that it was written in."""

    folder: Path


@dataclass(frozen=True)
class UserData:
    source: Text
    is_template: bool = False


def user_data(value: object) -> UserData:
    if not isinstance(value, dict):
        return UserData(values.payload(_sound)(value))
    if len(value) != 1:
        raise Refusal("user data has one source", "Write text, {file: PATH} or {template: PATH}.")
    [(kind, path)] = value.items()
    if kind not in ("file", "template"):
        raise Refusal(f"unknown key {values.show(kind)}", suggest(kind, ["file", "template"]))
    return (
        UserData(_runnable(_read(path)), is_template=True)
        if kind == "template"
        else UserData(_sound(_read(path)))
    )


def is_cloud_config(source: Text | None) -> bool:
    return isinstance(source, str) and source.startswith("#cloud-config")


def public_keys(value: object) -> tuple[Text, ...]:
    """The keys in some text, or in the file that it names."""
    if isinstance(value, Late):
        return (values.payload(_public_key)(value),)
    typed = values.text(value).strip()
    if "PRIVATE KEY" not in typed and "\n" not in typed and not _KEY_LINE.match(typed):
        typed = _read(value)
    lines = [line for line in map(str.strip, typed.splitlines()) if line and not line.startswith("#")]
    if not lines:
        raise Refusal(f"{values.show(value)} holds no key", "Give a public key, or the path of a .pub file.")
    return tuple(map(_public_key, lines))


def _read(path: object) -> str:
    if isinstance(path, Late):
        raise Refusal("a path cannot be an Output", "Pass a plain path, or the text itself as an Output.")
    folder = path.folder if isinstance(path, Written) else Path()
    file = folder / Path(values.text(path).strip())
    try:
        return read_text(folder / Path(values.text(path).strip()).expanduser())
    except (OSError, ValueError, RuntimeError) as error:
        remedy = f"A relative path starts at the file that names it, so this one is {file.absolute()}."
        raise Refusal(f"cannot read {values.show(path)}: {why_unreadable(error)}", remedy) from None


def _runnable(source: str) -> str:
    # The text is never quoted: it may be a secret.
    if not source.startswith(("#!", "#cloud-config")):
        raise Refusal(
            "a machine would not run this user data",
            "Make its first line `#!/bin/bash` or `#cloud-config`. For a file, write {file: PATH}.",
        )
    return source


def _sound(source: str) -> str:
    """cloud-init passes over a config that it cannot parse, and the machine boots without it."""
    try:
        if is_cloud_config(source):
            yaml.compose(source, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at its line {mark.line + 1}" if mark else ""
        raise Refusal(
            f"this #cloud-config is not valid YAML{where}", "Check it with `cloud-init schema`."
        ) from None
    return _runnable(source)


def _public_key(line: str) -> str:
    # The line is never quoted: it may be a private key.
    match = _KEY_LINE.fullmatch(line.strip())
    fields = _key_fields(match[2]) if match else []
    if not match or fields[:1] != [match[1].encode()] or len(fields) != _KEY_FIELDS.get(match[1]):
        raise Refusal(
            "this is not a whole Ed25519, RSA or ECDSA public key",
            "Give the one line of a .pub file, never the private key. `ssh-keygen -t ed25519` makes a pair.",
        )
    if match[1] == "ssh-rsa" and int.from_bytes(fields[2]).bit_length() < 2048:
        raise Refusal(
            "this RSA key is shorter than 2048 bits", "Make a new one with `ssh-keygen -t ed25519`."
        )
    # GCP gives some comments a meaning, so only a plain label is kept.
    label = match[3] if re.fullmatch(r"[A-Za-z0-9_@.+-]+", match[3] or "") else ""
    return f"{match[1]} {match[2]} {label}".rstrip()


def _key_fields(encoded: str) -> list[bytes]:
    """The length-prefixed fields of a key (RFC 4253, section 6.6), or none if it was cut short."""
    if len(encoded) % 4 or encoded.endswith("==="):
        return []
    rest, fields = b64decode(encoded), []
    while rest:
        end = 4 + int.from_bytes(rest[:4])
        if end > len(rest):
            return []
        fields.append(rest[4:end])
        rest = rest[end:]
    return fields
