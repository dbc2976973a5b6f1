"""The ports that give control of a machine or of its data, which `openPorts` keeps from the internet.

Most are in the sensitive ports of Checkmarx's KICS (`assets/libraries/common.rego`) or in Kubernetes'
"Ports and Protocols". The rest are such services' entries in IANA's registry, or their usual defaults.
Ports that web servers also favour, such as 8080 and 9000, are left out.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from triptych.spec.values import Ports

PROTOCOLS = ("tcp", "udp")
_TCP: dict[str, tuple[int, ...]] = {
    "FTP": (21,),
    "SSH": (22,),
    "Telnet": (23,),
    "rpcbind": (111,),
    "Windows RPC": (135,),
    "SMB": (139, 445),
    "LDAP": (389, 636),
    "Berkeley r-commands": (512, 513, 514),
    "rsync": (873,),
    "Java RMI": (1099,),
    "SQL Server": (1433, 1434),
    "Oracle": (1521, 2483, 2484),
    "NFS": (2049,),
    "ZooKeeper": (2181,),
    "Docker": (2375, 2376, 2377),
    "etcd": (2379, 2380),
    "iSCSI": (3260,),
    "MySQL": (3306,),
    "RDP": (3389,),
    "Erlang": (4369,),
    "Salt": (4505, 4506),
    "Nomad": (4646,),
    "PostgreSQL": (5432,),
    "Kibana": (5601,),
    "RabbitMQ": (5672, 15672),
    "VNC": (5900, 5901),
    "CouchDB": (5984,),
    "WinRM": (5985, 5986),
    "X11": (6000,),
    "Redis": (6379,),
    "Kubernetes": (6443, 10257, 10259),
    "Cassandra": (7199, 9042, 9160),
    "Neo4j": (7474, 7687),
    "HDFS": (8020, 50070),
    "InfluxDB": (8086,),
    "ClickHouse": (8123,),
    "Consul": (8500,),
    "Kafka": (9092,),
    "Elasticsearch": (9200, 9300),
    "kubelet": (10250, 10255),
    "Memcached": (11211,),
    "CockroachDB": (26257,),
    "MongoDB": (27017, 27018, 27019),
}
_UDP: dict[str, tuple[int, ...]] = {
    "rpcbind": (111,),
    "SNMP": (161,),
    "NFS": (2049,),
    "RDP": (3389,),
    "Memcached": (11211,),
}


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
    for protocol, services in zip(PROTOCOLS, (_TCP, _UDP), strict=True)
    for service, numbers in services.items()
    for number in numbers
}


def each_port(ranges: Iterable[Ports]) -> Iterator[Port]:
    for each in ranges:
        yield from (Port(each.protocol, number) for number in _numbers(each))


def _numbers(ports: Ports) -> range:
    return range(0) if ports.first is None or ports.last is None else range(ports.first, ports.last + 1)
