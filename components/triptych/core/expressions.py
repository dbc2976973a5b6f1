"""Values that are not plain text when a plan is made. Pulumi evaluates them; the export prints them as HCL."""

import zlib
from base64 import b64encode
from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import quote

from triptych.core.errors import Problem

DIGEST_LENGTH = 12


class Expr:
    if TYPE_CHECKING:
        # Being awaitable is what lets an expression pass for a `pulumi.Input` in an SDK's arguments.
        def __await__(self) -> Generator[Any, None, Any]: ...


Text = str | Expr


@dataclass(frozen=True)
class Fact(Expr):
    """Something that only the cloud knows. Each cloud's graph says which resource has it."""

    kind: Literal[
        "network",
        "machine",
        "unique_id",
        "tags",
        "volume",
        "device",
        "blank",
        "private_ip",
        "public_ip",
        "public_ipv6",
        "scaled_group",
        "scaled_group_name",
        "zone",
        "identity",
        "client_id",
        "balancer",
        "host",
        "nat_address",
        "peering",
        "tunnel",
        "vpn_address",
        "organization",
    ]
    subject: str


@dataclass(frozen=True, eq=False)
class Late(Expr):
    """A Python caller's Output, and the check that its value must pass when it arrives."""

    output: Any
    blame: Callable[[str, str], Problem]
    check: Callable[[str], str] = str
    expand: Callable[[str], Text] = str
    """What the checked value becomes."""
    convert: Callable[[object], object] | None = None
    """Takes the place of both, for a value that need not be text."""

    def then(self, check: Callable[[str], str]) -> "Late":
        return replace(self, check=lambda text: check(self.check(text)))


@dataclass(frozen=True, eq=False, repr=False)
class Function:
    """A Python caller's function. It has a type of its own, so that a plan can leave the process without it."""

    call: Any

    def __call__(self, *arguments: object) -> object:
        return self.call(*arguments)

    def __repr__(self) -> str:
        return "a function"


@dataclass(frozen=True)
class Secret(Expr):
    name: str
    check: Callable[[str], str] = field(default=str, compare=False, repr=False)
    """What its value must pass under Pulumi. It raises a TriptychError that does not quote the value."""


@dataclass(frozen=True)
class Join(Expr):
    parts: tuple[Text, ...]


@dataclass(frozen=True)
class Without(Expr):
    """The value with every `text` in it taken out."""

    value: Text
    text: str


@dataclass(frozen=True)
class Ipv6Subnet(Expr):
    """One of the 256 subnets of a /56, as Terraform's `cidrsubnet(value, 8, number)` gives it."""

    value: Text
    number: int


@dataclass(frozen=True)
class Base64(Expr):
    value: Text
    file: str | None = None
    """The file in which the export keeps the value. If that is plain text, Terraform leaves its Unicode alone."""


@dataclass(frozen=True)
class QuotedPrintable(Expr):
    """The value in MIME's other encoding, which compresses far better than base64 does."""

    value: Text
    file: str | None = None
    """The file in which the export keeps the value."""


@dataclass(frozen=True)
class Fitted(Expr):
    """The value in base64, gzipped first if it is over `limit` bytes."""

    value: Text
    limit: int
    file: str
    """The file in which the export keeps the value."""
    too_large: Problem
    """What to report if even that is not enough."""


@dataclass(frozen=True)
class Digest(Expr):
    """A short hash of the parts. A secret Output counts as empty, so that the hash gives nothing away."""

    parts: tuple[Text, ...]


@dataclass(frozen=True, eq=False)
class Shared(Expr):
    """A value that many resources use: worked out once under Pulumi, a local value in the export."""

    name: str
    value: Text


@dataclass(frozen=True, eq=False)
class Setting(Expr):
    """A value that the caller of an exported module may change. Under Pulumi it is simply `value`."""

    name: Literal["name_prefix", "tags", "type"]
    value: Any
    group: str | None = None
    without: tuple[str, ...] = ()
    """Keys of a map that `native` has removed. `value` already lacks them."""


@dataclass(frozen=True, eq=False)
class Tags(Expr):
    """The user's tags, with Triptych's own on top."""

    users: Setting
    own: dict[str, Text]


def join(*parts: Text, separator: str = "") -> Text:
    """Concatenates the parts, and returns plain text where it can."""
    flat: list[Text] = []
    for part in parts:
        flat += [separator, *part.parts] if isinstance(part, Join) else [separator, part]
    pieces: list[Text] = []
    for is_expression, run in groupby(flat[1:], key=lambda piece: isinstance(piece, Expr)):
        adjacent = list(run)
        pieces += adjacent if is_expression else ["".join(map(str, adjacent))]
    pieces = [piece for piece in pieces if piece != ""] or [""]
    return Join(tuple(pieces)) if len(pieces) > 1 else pieces[0]


def encode(text: str) -> str:
    return b64encode(text.encode()).decode()


def quoted_printable(text: str, keep: str = "") -> str:
    """Escapes what Terraform's `urlencode` does, but for spaces and the characters in `keep`.

    `quopri` would change line endings, and Terraform has nothing like it.
    """
    return quote(text, safe=f" {keep}").replace("%", "=")


def fit(text: str, limit: int) -> bytes:
    """Returns the text's bytes, gzipped with no timestamp if they are over `limit`."""
    plain = text.encode()
    return plain if len(plain) <= limit else zlib.compress(plain, wbits=16 + zlib.MAX_WBITS)


def digest(text: str, length: int = DIGEST_LENGTH) -> str:
    return sha256(text.encode()).hexdigest()[:length]


def digest_of(*parts: Text) -> Text:
    """Returns the parts' digest, as plain text where it can."""
    return digest("".join(map(str, parts))) if all(isinstance(part, str) for part in parts) else Digest(parts)
