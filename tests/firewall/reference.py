"""What a spec promises, read from its plain dict."""

from ipaddress import ip_network

from tests.firewall.traffic import LAST_PORT, PROTOCOLS


def listed(value):
    return value if isinstance(value, list) else [value]


def read_ports(entry):
    """(protocol, first port, last port). The protocol of `all` is None."""
    if entry == "all":
        return None, 0, LAST_PORT
    if entry in ("icmp", "esp"):
        return PROTOCOLS[entry], 0, LAST_PORT
    protocol, _, ports = str(entry).rpartition("/")
    first, _, last = ports.partition("-")
    return PROTOCOLS[protocol or "tcp"], int(first), int(last or first)


def with_defaults(defaults, fields):
    """Maps merge deeply. Lists and scalars replace."""
    if not (isinstance(defaults, dict) and isinstance(fields, dict)):
        return fields
    return defaults | {key: with_defaults(defaults.get(key), value) for key, value in fields.items()}


class Reference:
    def __init__(self, spec):
        self._network = spec.get("network", {})
        self.cidr = ip_network(self._network.get("cidr", "10.0.0.0/16"))
        self.ranges = {
            name: [ip_network(each) for each in listed(ranges)]
            for name, ranges in spec.get("addresses", {}).items()
        }
        self.groups = {
            name: with_defaults(spec.get("defaults", {}), fields)
            for name, fields in spec["instances"].items()
        }
        self.group_of = {
            f"{name}-{index}": name
            for name, fields in self.groups.items()
            if fields.get("enabled", True)
            for index in range(fields.get("count", 1))
        }
        public, private, *_ = self.cidr.subnets(prefixlen_diff=4)
        self._subnets = {
            "public": {"cidr": public, "access": "public"},
            "private": {"cidr": private, "access": "private"},
        } | self._network.get("subnets", {})

    def passing(self, source, machine, packets):
        """Those of the packets that `source` may send to `machine`."""
        granted = [ports for name, ports in self.grants(machine) if self._is_one_of(source, name, machine)]
        return {
            packet
            for protocol, first, last in granted
            for packet in packets
            if protocol in (None, packet.protocol) and first <= packet.port <= last
        }

    def grants(self, machine):
        shared = dict(self._network.get("allow", {}))
        if not self.is_public(machine):
            shared.pop("internet", None)
        rules = [*shared.items(), *self._fields(machine).get("allow", {}).items()]
        return [(source, read_ports(entry)) for source, ports in rules for entry in listed(ports)]

    def is_public(self, machine):
        return self._fields(machine).get("public", False)

    def has_way_out(self, machine):
        behind_nat = self._subnet(machine)["access"] == "private" and self._network.get("nat") != "none"
        return self.is_public(machine) or behind_nat

    def subnet_range(self, machine):
        return ip_network(self._subnet(machine)["cidr"])

    def _fields(self, machine):
        return self.groups[self.group_of[machine]]

    def _subnet(self, machine):
        usual = "public" if self.is_public(machine) else "private"
        return self._subnets[self._fields(machine).get("subnet", usual)]

    def _is_one_of(self, host, source, target):
        match source:
            case "internet":
                return True
            case "network":
                return host.address in self.cidr
            case "instances":
                return host.machine is not None
            case "self":
                return self.group_of.get(host.machine) == self.group_of[target]
            case _ if source in self.groups:
                return self.group_of.get(host.machine) == source
        return any(host.address in each for each in self.ranges[source])
