"""What a spec promises, read from its plain dict."""

from ipaddress import collapse_addresses, ip_network

from tests.clouds.firewall.traffic import LAST_PORT, PROTOCOLS, Check, Delivery, Packet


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


def read_rules(rules):
    return [(source, read_ports(entry)) for source, ports in rules for entry in listed(ports)]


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
            if fields.get("replicas", {}).get(f"{name}-{index}", {}).get("enabled", True)
        }
        self.balancers = {
            name: fields
            for name, fields in spec.get("loadBalancers", {}).items()
            if fields.get("enabled", True)
        }
        self.routes = {
            ip_network(each["to"]): each["via"] for each in self._network.get("routes", {}).values()
        }
        public, private, *_ = self.cidr.subnets(prefixlen_diff=4)
        self.subnets = {
            "public": {"cidr": public, "access": "public"},
            "private": {"cidr": private, "access": "private"},
        } | self._network.get("subnets", {})

    def passing(self, source, machine, packets):
        """Those of the packets that `source` may send to `machine`."""
        return self._granted(self.grants(machine), source, self.group_of[machine], packets)

    def balanced(self, source, name, packets):
        """Those of the packets that `source` may send through a balancer."""
        balancer = self.balancers[name]
        grants = read_rules(balancer["allow"].items())
        if balancer.get("public") and not source.is_on_the_internet:
            grants = [(each, ports) for each, ports in grants if not self._is_everyone(each)]
        return self._granted(grants, source, balancer["to"], packets)

    def listeners(self, name):
        return {
            Packet(protocol, port)
            for _, (protocol, first, last) in read_rules(self.balancers[name]["allow"].items())
            for port in range(first, last + 1)
        }

    def backends(self, name):
        return [machine for machine, group in self.group_of.items() if group == self.balancers[name]["to"]]

    def deliveries(self, name):
        return {
            Delivery(each, machine, each.port)
            for each in self.listeners(name)
            for machine in self.backends(name)
        }

    def check(self, name):
        if "health" not in self.balancers[name]:
            (port,) = (each.port for each in self.listeners(name) if each.protocol == PROTOCOLS["tcp"])
            return Check("tcp", port, None)
        protocol, _, rest = self.balancers[name]["health"].partition(":")
        port, _, path = rest.partition("/")
        return Check(protocol, int(port), None if protocol == "tcp" else f"/{path}")

    def next_hop(self, machine, destination):
        """An isolated subnet takes only routes through isolated machines."""
        taken = [
            to
            for to, via in self.routes.items()
            if destination.address in to and (self.is_isolated(via) or not self.is_isolated(machine))
        ]
        return self.routes[max(taken, key=lambda to: to.prefixlen)] if taken else None

    def forwards(self, machine):
        return self._fields(machine).get("forwarding", False)

    def is_isolated(self, machine):
        return self._subnet(machine)["access"] == "isolated"

    def grants(self, machine):
        shared = dict(self._network.get("allow", {}))
        if not self.is_public(machine):
            shared.pop("internet", None)
        return read_rules([*shared.items(), *self._fields(machine).get("allow", {}).items()])

    def is_public(self, machine):
        return self._fields(machine).get("public", False)

    def has_way_out(self, machine):
        behind_nat = self._subnet(machine)["access"] == "private" and self._network.get("nat") != "none"
        return self.is_public(machine) or behind_nat

    def is_cut_off(self, machine):
        """It has no way out, not even through a machine. In an existing network that is up to the owner."""
        leads_out = any(to.prefixlen == 0 for to in self.routes)
        return not (self.has_way_out(machine) or leads_out or "existing" in self._network)

    def subnet_range(self, machine):
        return self.range_for(self._fields(machine))

    def range_for(self, fields):
        """That of the subnet of a group or a balancer."""
        return ip_network(self._subnet_for(fields)["cidr"])

    def _fields(self, machine):
        return self.groups[self.group_of[machine]]

    def _subnet(self, machine):
        return self._subnet_for(self._fields(machine))

    def _subnet_for(self, fields):
        return self.subnets[fields.get("subnet", "public" if fields.get("public") else "private")]

    def _granted(self, grants, source, group, packets):
        granted = [ports for name, ports in grants if self._is_one_of(source, name, group)]
        return {
            packet
            for protocol, first, last in granted
            for packet in packets
            if protocol in (None, packet.protocol) and first <= packet.port <= last
        }

    def _is_everyone(self, source):
        return source == "internet" or any(
            each.prefixlen == 0 for each in collapse_addresses(self.ranges[source])
        )

    def _is_one_of(self, host, source, own_group):
        match source:
            case "internet":
                return True
            case "network":
                return host.address in self.cidr
            case "instances":
                return host.machine is not None
            case "self":
                return self.group_of.get(host.machine) == own_group
            case _ if source in self.groups:
                return self.group_of.get(host.machine) == source
        return any(host.address in each for each in self.ranges[source])
