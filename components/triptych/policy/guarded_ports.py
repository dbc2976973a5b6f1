"""The ports that give control of a machine or of its data, which `openPorts` keeps from the internet."""

import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from triptych.spec.values import Ports

PROTOCOLS = ("tcp", "udp")
_LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


class Port(NamedTuple):
    protocol: str
    number: int

    def __str__(self) -> str:
        """Spells the port as `allow` and a waiver do."""
        return str(self.number) if self.protocol == "tcp" else f"{self.protocol}/{self.number}"

    def is_among(self, ranges: Iterable[Ports]) -> bool:
        return any(each.protocol == self.protocol and self.number in _numbers(each) for each in ranges)


SERVICES = {
    Port(protocol, number): service
    for protocol in PROTOCOLS
    for service, numbers in _LISTED[protocol].items()
    for number in numbers
}


def each_port(ranges: Iterable[Ports]) -> Iterator[Port]:
    for each in ranges:
        yield from (Port(each.protocol, number) for number in _numbers(each))


def _numbers(ports: Ports) -> range:
    return range(0) if ports.first is None or ports.last is None else range(ports.first, ports.last + 1)
