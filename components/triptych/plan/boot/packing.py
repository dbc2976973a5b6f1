"""Packs user data and Triptych's own parts into one document that fits a cloud's limit."""

import string
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from triptych.core.errors import Problem, Refusal
from triptych.core.expressions import (
    Base64,
    Fact,
    Fitted,
    Join,
    Late,
    QuotedPrintable,
    Secret,
    Shared,
    Text,
    digest,
    encode,
    fit,
    join,
    quoted_printable,
)
from triptych.spec.formats import MIME

_LONGEST = {"host": 85, "device": 70, "client_id": 36}
_LONGEST_KEY = 2_900  # This is RSA with 16,384 bits, the most that OpenSSH makes.
_NEEDS_NO_ESCAPE = "\t\n" + string.punctuation.replace("=", "").replace("%", "")
_MOST_SHARED = 256  # Every machine of a group has the same shared values, and a list of peers can be long.
_SHORTEN = "Keep it short, and have it download the rest."

MakeProblem = Callable[[str, str], Problem]
"""Turns a message and a remedy into a problem at the line of `userData`, for what is found only at deployment."""


class Part(NamedTuple):
    """A part of a MIME message. Its body must be ASCII: cloud-init damages any other that is not encoded."""

    headers: str
    body: Text

    @property
    def text(self) -> Text:
        return join(self.headers, "\n\n", self.body)


class OwnParts(NamedTuple):
    """Triptych's parts, on each side of the user's."""

    before: Sequence[Part]
    after: Sequence[Part]


class Files(NamedTuple):
    """The files in which the export keeps a group's own user data, and the document that wraps it."""

    user_data: str
    document: str


def check_size(value: Text, limit: int) -> None:
    if (size := _size(value)) > limit:
        raise Refusal(f"the user data comes to {size:,} bytes; the limit is {limit:,}", _SHORTEN)


def pack(
    user_data: Text, kind: str | None, own: OwnParts, limit: int, files: Files, make_problem: MakeProblem
) -> Text:
    """Makes the document, in base64. It is compressed only if it must be, so that people can read it."""
    parts, file = [*own.before, *own.after], files.user_data
    if not parts and _size(user_data) <= limit:
        return Base64(user_data, file)

    if not user_data:
        uncompressed = compressible = parts[0].body if len(parts) == 1 else _message("", own, "=_triptych")
    elif kind == MIME:
        # A message has headers of its own, so it is a part as it stands.
        uncompressed = compressible = _message(user_data, own, boundary=f"=_{digest(_sample(user_data))}")
    else:
        # Neither encoding can spell `=_`, so no byte of the user's can end its part.
        uncompressed = _message(_encoded("base64", Base64(user_data, file)), own, boundary="=_triptych")
        compressible = None

    has_secrets = any(isinstance(piece, Secret) for piece in _pieces(user_data))
    if not has_secrets and _size(uncompressed, output_size=_LONGEST_KEY) <= limit:
        return Base64(uncompressed, files.document)

    if compressible is None:
        quoted = _quoted(user_data, limit, file)
        compressible = _message(_encoded("quoted-printable", quoted), own, boundary="=_triptych")
    contents = "the user data, keys and boot steps" if own.before else "the user data and keys"
    too_large = f"even compressed, {contents} are over the limit of {limit:,} bytes"
    remedy = f"Give fewer keys, or Ed25519 ones. {_SHORTEN}"
    if len(fit(_sample(compressible), limit)) > limit:
        raise Refusal(too_large, remedy)
    return Fitted(compressible, limit, files.document, make_problem(too_large, remedy))


def _message(users: Text, own: OwnParts, boundary: str) -> Text:
    parts = [*(part.text for part in own.before), users, *(part.text for part in own.after)]
    return join(
        f'Content-Type: multipart/mixed; boundary="{boundary}"\nMIME-Version: 1.0\n',
        *(join(f"\n--{boundary}\n", part) for part in parts if part),
        f"\n--{boundary}--\n",
    )


def _encoded(encoding: str, body: Text) -> Text:
    """Wraps the user's text in a text/plain part, whose kind cloud-init tells from its first line."""
    return Part(f"Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: {encoding}", body).text


def _quoted(user_data: Text, limit: int, file: str) -> Text:
    """Makes quoted-printable. Short text stays readable in the export. Long text is escaped here, to be smaller."""
    if isinstance(user_data, Join) and _size(user_data) < limit // 2:
        return QuotedPrintable(user_data, file)
    return _escaped(user_data)


def _escaped(value: Text) -> Text:
    match value:
        case str():
            return quoted_printable(value, _NEEDS_NO_ESCAPE)
        case Join(parts):
            return join(*map(_escaped, parts))
        case Shared():
            return _escaped_shared(value)
    return QuotedPrintable(value)


@lru_cache(maxsize=_MOST_SHARED)
def _escaped_shared(shared: Shared) -> Shared:
    return Shared(f"{shared.name}-escaped", _escaped(shared.value))


@lru_cache(maxsize=_MOST_SHARED)
def _shared_sample(shared: Shared, output_size: int) -> str:
    return _sample(shared.value, output_size)


def _pieces(value: Text) -> Sequence[Text]:
    return value.parts if isinstance(value, Join) else [value]


def _size(value: Text, output_size: int = 0) -> int:
    return len(_sample(value, output_size).encode())


def _sample(value: Text, output_size: int = 0) -> str:
    """Gives the text with what the cloud fills in at its longest. Secrets count as empty."""
    match value:
        case str():
            return value
        case Join(parts):
            return "".join(_sample(part, output_size) for part in parts)
        case Shared():
            return _shared_sample(value, output_size)
        case Base64(inner):
            return encode(_sample(inner))
        case QuotedPrintable(inner):
            return quoted_printable(_sample(inner))
        case Fact(kind):
            return "0" * _LONGEST.get(kind, len("255.255.255.255"))
        case Late():
            return "0" * output_size
    return ""
