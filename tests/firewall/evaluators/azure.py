"""A packet must pass the group of the subnet and that of the interface. Each ends in built-in rules."""

from itertools import combinations

from tests.firewall.evaluators.base import (
    Evaluator,
    Rule,
    network,
    port_range,
    protocol_number,
    repeated,
    within,
)

_PROBE_ADDRESS = "168.63.129.16/32"
_BUILT_IN = [
    {
        "direction": direction,
        "priority": priority,
        "access": access,
        "protocol": "*",
        "sourceAddressPrefix": source,
        "sourcePortRange": "*",
        "destinationAddressPrefix": destination,
        "destinationPortRange": "*",
    }
    for direction, priority, access, source, destination in [
        ("Inbound", 65000, "Allow", "VirtualNetwork", "VirtualNetwork"),
        ("Inbound", 65001, "Allow", "AzureLoadBalancer", "*"),
        ("Inbound", 65500, "Deny", "*", "*"),
        ("Outbound", 65000, "Allow", "VirtualNetwork", "VirtualNetwork"),
        ("Outbound", 65001, "Allow", "*", "Internet"),
        ("Outbound", 65500, "Deny", "*", "*"),
    ]
]
_CLIENT_PORT = 50000


class Azure(Evaluator):
    MACHINE = "VirtualMachine"
    UNREAD = ("Route", "SecurityRule", "Peering", "AdminRule")

    def __init__(self, stack):
        super().__init__(stack)
        (vnet,) = stack.of("VirtualNetwork").values()
        self._space = vnet["addressSpace"]["addressPrefixes"]
        self._groups = stack.of("NetworkSecurityGroup")
        self._subnets, self._interfaces = stack.of("Subnet"), stack.of("NetworkInterface")

    def filters(self, machine, peer, inbound):
        groups = [
            _id(each, "networkSecurityGroup") for each in (self._subnet(machine), self._interface(machine))
        ]
        is_standard = self._public_address(machine).get("sku", {}).get("name") == "Standard"
        if not any(groups) and inbound and is_standard and not within(peer, self._space):
            yield []  # with no group all is open, except through a Standard public address
        source, destination = (peer, self.hosts[machine]) if inbound else (self.hosts[machine], peer)
        for group in filter(None, groups):
            rules = [*self._groups[group].get("securityRules", []), *_BUILT_IN]
            yield [
                Rule(
                    rule["access"] == "Allow", protocol_number(rule["protocol"], any_protocol=("*",)), *ports
                )
                for rule in sorted(rules, key=lambda rule: rule["priority"])
                if (rule["direction"] == "Inbound") == inbound
                and self._matches(rule, "source", source)
                and self._matches(rule, "destination", destination)
                and any(first <= _CLIENT_PORT <= last for first, last in _ports(rule, "source"))
                for ports in _ports(rule, "destination")
            ]

    def is_public(self, machine):
        return bool(self._public_address(machine))

    def has_route_out(self, machine):
        subnet = self._subnet(machine)
        if gateway := _id(subnet, "natGateway"):  # it takes over even from a machine's own address
            nat = self.stack.of("NatGateway")[gateway]
            return bool(nat.get("publicIpAddresses") or nat.get("publicIpPrefixes"))
        return self.is_public(machine) or subnet.get("defaultOutboundAccess", True)

    def refusals(self):
        for group in self._groups.values():
            rules = group.get("securityRules", [])
            for name in repeated(rule["name"].lower() for rule in rules):
                yield f"two rules are named {name}"
            for _, priority in repeated((rule["direction"], rule["priority"]) for rule in rules):
                yield f"two rules have priority {priority}"
            for rule in rules:
                yield from (f"{rule['name']} {fault}" for fault in self._faults(rule))

    def _faults(self, rule):
        if not 100 <= rule["priority"] <= 4096:
            yield "has a priority out of range"
        for side in ("source", "destination"):
            prefixes, members = rule.get(f"{side}AddressPrefixes", []), _members(rule, side)
            if sum(map(bool, (rule.get(f"{side}AddressPrefix"), prefixes, members))) != 1:
                yield f"must give its {side} in exactly one way"
            if members - self.stack.of("ApplicationSecurityGroup").keys():
                yield "names a missing application group"
            if not all(each[0].isdigit() for each in prefixes):
                yield "has a tag in a list of prefixes"
            elif any(network(one).overlaps(network(other)) for one, other in combinations(prefixes, 2)):
                yield "has overlapping prefixes"
            if bool(rule.get(f"{side}PortRange")) == bool(rule.get(f"{side}PortRanges")):
                yield f"must give its {side} ports in exactly one way"
            if "*" in rule.get(f"{side}PortRanges", []):
                yield "has * in a list of ports"
            if any(later[0] <= earlier[1] for earlier, later in combinations(sorted(_ports(rule, side)), 2)):
                yield "has overlapping ports"

    def _matches(self, rule, side, host):
        if members := _members(rule, side):
            return host.machine and members & _ids(
                self._configuration(host.machine), "applicationSecurityGroups"
            )
        return any(self._is_in(prefix, host) for prefix in _one_or_many(rule, f"{side}AddressPrefix", "es"))

    def _is_in(self, prefix, host):
        match prefix:
            case "*":
                return True
            case "VirtualNetwork":
                return within(host, self._space)
            case "Internet":
                return not within(host, [*self._space, "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"])
            case "AzureLoadBalancer":
                return within(host, [_PROBE_ADDRESS])
        return within(host, [prefix])

    def _interface(self, machine):
        (key,) = _ids(self.machines[machine]["networkProfile"], "networkInterfaces")
        return self._interfaces[key]

    def _configuration(self, machine):
        (configuration,) = self._interface(machine)["ipConfigurations"]
        return configuration

    def _subnet(self, machine):
        return self._subnets[_id(self._configuration(machine), "subnet")]

    def _public_address(self, machine):
        key = _id(self._configuration(machine), "publicIPAddress")
        return self.stack.of("PublicIPAddress")[key] if key else {}


def _id(inputs, name):
    return inputs.get(name, {}).get("id")


def _ids(inputs, name):
    return {each["id"] for each in inputs.get(name, [])}


def _members(rule, side):
    return _ids(rule, f"{side}ApplicationSecurityGroups")


def _one_or_many(rule, name, plural):
    return [rule[name]] if rule.get(name) else rule.get(name + plural, [])


def _ports(rule, side):
    return [
        port_range("0-65535" if each == "*" else each) for each in _one_or_many(rule, f"{side}PortRange", "s")
    ]
