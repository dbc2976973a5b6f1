"""The terms in which the questions are asked."""

from ipaddress import IPv4Address, ip_network
from typing import NamedTuple

PROTOCOLS = {"icmp": 1, "tcp": 6, "udp": 17, "gre": 47, "esp": 50, "ah": 51, "sctp": 132}
LAST_PORT = 65535
AZURE_HOST = IPv4Address("168.63.129.16")  # where its probes come from
_PRIVATE = [ip_network(each) for each in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")]


class Packet(NamedTuple):
    protocol: int
    port: int  # for ICMP, the type


class Host(NamedTuple):
    address: IPv4Address
    machine: str | None = None
    balancer: str | None = None  # on AWS a balancer has interfaces of its own
    is_linked: bool = False  # a public address that comes over a VPN or a peering

    @property
    def is_on_the_internet(self):
        return not self.is_linked and not any(self.address in each for each in _PRIVATE)

    def __str__(self):
        return self.machine or f"{'linked ' * self.is_linked}{self.address}"


class Delivery(NamedTuple):
    """A balancer hands what it hears to a port of a machine."""

    heard: Packet
    machine: str
    port: int


class Check(NamedTuple):
    protocol: str
    port: int
    path: str | None


OPEN_INTERNET = Host(IPv4Address("93.184.215.14"))
