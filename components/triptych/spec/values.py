"""The small languages inside a description: names, sizes, address ranges and ports."""

import re
from collections.abc import Callable
from ipaddress import IPv4Network
from typing import Literal, NamedTuple, cast

from triptych.errors import Refusal
from triptych.expressions import Late, Text

MAX_NAME_LENGTH = 40
MAX_DISK_GB = 32_767
Protocol = Literal["all", "esp", "icmp", "tcp", "udp"]


class Ports(NamedTuple):
    protocol: Protocol
    first: int | None = None
    last: int | None = None

    @property
    def range(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

    def __str__(self) -> str:
        return self.protocol if self.first is None else f"{self.protocol}/{self.range}"


def show(value: object) -> str:
    """A bad value, as a message quotes it."""
    if isinstance(value, dict | list):
        return "a map" if isinstance(value, dict) else "a list"
    quoted = repr(str(value) if isinstance(value, str) else value)
    return quoted if len(quoted) <= 60 else f"{quoted[:56]}...{quoted[-1]}"


def text(value: object) -> str:
    if not isinstance(value, str):
        raise Refusal(
            f"{show(value)} is not text", "Write text here; quotes keep a value exactly as it is typed."
        )
    return str(value)


def payload(check: Callable[[str], str]) -> Callable[[object], Text]:
    """Checks text now, or an Output when its value arrives."""
    return lambda value: value.then(check) if isinstance(value, Late) else check(text(value))


def name(value: object) -> str:
    typed = text(value)
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", typed) or len(typed) > MAX_NAME_LENGTH:
        raise Refusal(
            f"{show(typed)} cannot be used as a name",
            f"Use at most {MAX_NAME_LENGTH} lower-case letters, digits and single hyphens, starting with a letter.",
        )
    return typed


def matching(pattern: str, remedy: str) -> Callable[[object], str]:
    def check(value: object) -> str:
        if not re.fullmatch(pattern, text(value)):
            raise Refusal(f"{show(value)} is not allowed here", remedy)
        return str(value)

    return check


def gigabytes(value: object) -> int:
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,2})?) ?([gt])i?b?", str(value).strip().lower())
    if not match:
        raise Refusal(
            f"{show(value)} is not a disk size", "Write a number and its unit, such as 100gb or 2tb."
        )
    size = float(match[1]) * (1024 if match[2] == "t" else 1)
    if not (size.is_integer() and 1 <= size <= MAX_DISK_GB):
        raise Refusal(
            f"{show(value)} is not a possible disk size", f"Use a whole number from 1gb to {MAX_DISK_GB}gb."
        )
    return int(size)


def cidr(value: object) -> IPv4Network:
    typed = text(value).strip()
    try:
        network = IPv4Network(typed, strict=False)
    except ValueError:
        raise Refusal(
            f"{show(value)} is not an IPv4 range", "Write it as 203.0.113.0/24, or as one address."
        ) from None
    if str(network.network_address) != typed.partition("/")[0]:
        host = typed.partition("/")[0]
        raise Refusal(
            f"{show(value)} has bits set beyond its prefix", f"Write {network} for the range, or {host}/32."
        )
    return network


def ports(value: object) -> Ports:
    typed = str(value).strip().lower()
    if typed in ("all", "esp", "icmp"):
        return Ports(cast(Protocol, typed))
    match = re.fullmatch(r"(?:(tcp|udp)/)?([1-9][0-9]{0,5})(?: ?- ?([1-9][0-9]{0,5}))?", typed)
    if not match:
        forms = "22, 2379-2380, udp/8472, icmp, esp or all, or a list such as [80, 443]"
        raise Refusal(f"{show(value)} is not a port", f"Write {forms}.")
    first, last = int(match[2]), int(match[3] or match[2])
    if not first <= last <= 65_535:
        raise Refusal(
            f"{show(value)} is not a possible port", "Ports run from 1 to 65535, the lower one first."
        )
    return Ports(cast(Protocol, match[1] or "tcp"), first, last)
