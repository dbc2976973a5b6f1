"""The terms in which the questions are asked."""

from ipaddress import IPv4Address
from typing import NamedTuple

PROTOCOLS = {"icmp": 1, "tcp": 6, "udp": 17, "gre": 47, "esp": 50, "ah": 51, "sctp": 132}
LAST_PORT = 65535


class Packet(NamedTuple):
    protocol: int
    port: int  # for ICMP, the type


class Host(NamedTuple):
    address: IPv4Address
    machine: str | None = None

    def __str__(self):
        return self.machine or str(self.address)


OPEN_INTERNET = Host(IPv4Address("93.184.215.14"))
