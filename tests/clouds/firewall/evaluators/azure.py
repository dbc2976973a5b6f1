"""A packet must pass the group of the subnet and that of the interface. Each ends in built-in rules."""

from ipaddress import ip_address
from itertools import combinations

from tests.clouds.firewall.evaluators.base import (
    Balancer,
    Evaluator,
    Route,
    Rule,
    network,
    port_range,
    protocol_number,
    repeated,
    within,
)
from tests.clouds.firewall.traffic import AZURE_HOST, OPEN_INTERNET, PROTOCOLS, Check, Delivery, Host, Packet

_PROBE_ADDRESS = f"{AZURE_HOST}/32"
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
_STORAGE = Host(ip_address("20.60.0.4"))  # anyone's storage account in the machine's region


class Azure(Evaluator):
    MACHINE = "VirtualMachine"
    UNREAD = ("InboundNat", "OutboundRule", "SecurityRule", "Peering", "AdminRule")

    def __init__(self, stack):
        super().__init__(stack)
        (vnet,) = stack.of("VirtualNetwork").values()
        self._space = vnet["addressSpace"]["addressPrefixes"]
        self._groups = stack.of("NetworkSecurityGroup")
        self._subnets, self._interfaces = stack.of("Subnet"), stack.of("NetworkInterface")
        self._routes = {machine: self._read_routes(machine) for machine in self.machines}
        self.balancers = {name: self._read_balancer(each["host"]) for name, each in stack.balancers.items()}

    def filters(self, machine, source, destination, inbound):
        groups = [
            _id(each, "networkSecurityGroup") for each in (self._subnet(machine), self._interface(machine))
        ]
        is_standard = self._public_address(machine).get("sku", {}).get("name") == "Standard"
        if not any(groups) and inbound and is_standard and not within(source, self._space):
            yield []  # with no group all is open, except through a Standard public address
        for group in filter(None, groups):
            rules = [*self._groups[group].get("securityRules", []), *_BUILT_IN]
            yield [
                Rule(
                    rule["access"] == "Allow", protocol_number(rule["protocol"], any_protocol=("*",)), *ports
                )
                for rule in sorted(rules, key=lambda rule: rule["priority"])
                if (rule["direction"] == "Inbound") == inbound
                and self._matches(rule, "source", source, machine)
                and self._matches(rule, "destination", destination, machine)
                and any(first <= _CLIENT_PORT <= last for first, last in _ports(rule, "source"))
                for ports in _ports(rule, "destination")
            ]

    def balanced(self, source, name, machine, packets):
        """The balancer puts the machine's own address on a packet before any group sees it."""
        if source.machine:
            packets = self._filtered(source.machine, source, *self.balancers[name].fronts, False, packets)
        return self._filtered(machine, source, self.hosts[machine], True, packets)

    def routes(self, machine):
        return self._routes[machine]

    def forwards(self, machine):
        return self._interface(machine).get("enableIPForwarding", False)

    def is_public(self, machine):
        return bool(self._public_address(machine))

    def has_route_out(self, machine):
        subnet = self._subnet(machine)
        if any(OPEN_INTERNET.address in route.to for route in self.routes(machine)):
            return False
        if gateway := _id(subnet, "natGateway"):  # it takes over even from a machine's own address
            nat = self.stack.of("NatGateway")[gateway]
            return bool(nat.get("publicIpAddresses") or nat.get("publicIpPrefixes"))
        return self.is_public(machine) or self._has_snat(machine) or subnet.get("defaultOutboundAccess", True)

    def refusals(self):
        for group in self._groups.values():
            rules = group.get("securityRules", [])
            for name in repeated(rule["name"].lower() for rule in rules):
                yield f"two rules are named {name}"
            for _, priority in repeated((rule["direction"], rule["priority"]) for rule in rules):
                yield f"two rules have priority {priority}"
            for rule in rules:
                yield from (f"{rule['name']} {fault}" for fault in self._faults(rule))

    def service_exits(self, machine, packets):
        """Storage in the region needs no outbound access. Only a route or a rule keeps a machine from it."""
        is_diverted = any(_STORAGE.address in route.to for route in self.routes(machine))
        if not is_diverted and self._filtered(machine, self.hosts[machine], _STORAGE, False, packets):
            yield f"the region's storage accounts, from {machine}"

    def _has_snat(self, machine):
        """A public balancer's rule is a way out for its pool, unless it says otherwise."""
        return any(
            machine in self._pool(_id(rule, "backendAddressPool"))
            for balancer in self.stack.of("LoadBalancer").values()
            if any(_id(front, "publicIPAddress") for front in balancer["frontendIPConfigurations"])
            for rule in [*balancer["loadBalancingRules"], *balancer.get("outboundRules", [])]
            if not rule.get("disableOutboundSnat")
        )

    def _read_routes(self, machine):
        table = self.stack.of("RouteTable").get(_id(self._subnet(machine), "routeTable"))
        return [
            Route(
                network(route["addressPrefix"]),
                self._machine_at(route["nextHopType"] == "VirtualAppliance" and route["nextHopIpAddress"]),
            )
            for route in self.stack.of("Route").values()
            if table and route["routeTableName"] == table["routeTableName"]
        ]

    def _read_balancer(self, address):
        key = self.stack.holder_of(address)
        ((key, balancer),) = (
            (own, inputs)
            for own, inputs in self.stack.of("LoadBalancer").items()
            if key in (own, _id(inputs["frontendIPConfigurations"][0], "publicIPAddress"))
        )
        (front,) = balancer["frontendIPConfigurations"]
        parts = {
            f"{key}/{kind}/{part['name']}": part
            for kind in ("frontendIPConfigurations", "backendAddressPools", "probes")
            for part in balancer[kind]
        }
        deliveries, checks = set(), set()
        for rule in balancer["loadBalancingRules"]:
            if probe := parts.get(_id(rule, "probe")):
                checks.add(Check(probe["protocol"].lower(), probe["port"], probe.get("requestPath")))
            pool = _id(rule, "backendAddressPool")
            # With a floating address a packet keeps the balancer's, on which a stock machine does not listen.
            if {pool, _id(rule, "frontendIPConfiguration")} <= parts.keys() and not rule.get(
                "enableFloatingIP"
            ):
                heard = Packet(PROTOCOLS[rule["protocol"].lower()], rule["frontendPort"])
                deliveries |= {Delivery(heard, machine, rule["backendPort"]) for machine in self._pool(pool)}
        is_public = bool(_id(front, "publicIPAddress"))
        return Balancer(is_public, [Host(ip_address(address))], deliveries, checks, [_PROBE_ADDRESS])

    def _pool(self, key):
        return [
            machine
            for machine in self.machines
            if key in _ids(self._configuration(machine), "loadBalancerBackendAddressPools")
        ]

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

    def _matches(self, rule, side, host, machine):
        if members := _members(rule, side):
            return host.machine and members & _ids(
                self._configuration(host.machine), "applicationSecurityGroups"
            )
        return any(
            self._is_in(prefix, host, machine) for prefix in _one_or_many(rule, f"{side}AddressPrefix", "es")
        )

    def _is_in(self, prefix, host, machine):
        match prefix:
            case "*":
                return True
            case (
                "VirtualNetwork"
            ):  # the tag takes in the linked networks and the ranges of the subnet's routes
                routed = (route.to for route in self.routes(machine))
                return host.is_linked or within(host, [*self._space, _PROBE_ADDRESS, *routed])
            case "Internet":  # Azure's listing of effective rules has the probes' address in both tags
                is_inside = host.address != AZURE_HOST and self._is_in("VirtualNetwork", host, machine)
                return host.is_on_the_internet and not is_inside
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
