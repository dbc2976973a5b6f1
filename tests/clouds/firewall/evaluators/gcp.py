"""Rules belong to the network, and cover every machine unless they name targets."""

from ipaddress import ip_address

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
from tests.clouds.firewall.traffic import OPEN_INTERNET, PROTOCOLS, Check, Delivery, Host, Packet

_USUAL_PRIORITY = 1000
_SOURCES = ("sourceRanges", "sourceTags", "sourceServiceAccounts")
# From "Firewall rules" in the documentation of Cloud Load Balancing, for passthrough balancers.
_PROBE_RANGES = {
    "EXTERNAL": ["35.191.0.0/16", "209.85.152.0/22", "209.85.204.0/22"],
    "INTERNAL": ["35.191.0.0/16", "130.211.0.0/22"],
}


class Gcp(Evaluator):
    MACHINE = "Instance"
    UNREAD = ("FirewallPolicy", "Peering", "TargetPool", "TargetInstance", "PolicyBasedRoute")

    def __init__(self, stack):
        super().__init__(stack)
        self._subnets = self._by_name("Subnetwork")
        # At equal priority a denial wins.
        self._firewalls = sorted(
            stack.of("Firewall").values(), key=lambda each: (_priority(each), not each.get("denies"))
        )
        self.balancers = {name: self._read_balancer(each["host"]) for name, each in stack.balancers.items()}

    def filters(self, machine, source, destination, inbound):
        """A rule with no destination covers the machine's address, its balancers' and the ranges routed to it."""
        explicit = [
            rule
            for firewall in self._firewalls
            if _is_inbound(firewall) == inbound
            and not firewall.get("disabled")
            and self._covers(firewall, machine)
            and self._matches(firewall, source, destination)
            for rule in _rules(firewall)
        ]
        yield [*explicit, Rule(allows=not inbound)]  # the implied rule

    def balanced(self, source, name, machine, packets):
        """Clients' packets and probes alike arrive with the balancer's address on them."""
        return self.passing(source, machine, packets, *self.balancers[name].fronts)

    def routes(self, machine):
        return [
            Route(network(each["destRange"]), self._machine_at(each.get("nextHopIp")))
            for each in self._routes(machine)
        ]

    def forwards(self, machine):
        return self.machines[machine].get("canIpForward", False)

    def is_public(self, machine):
        return bool(self._interface(machine).get("accessConfigs")) and self._routes_to_gateway(machine)

    def has_route_out(self, machine):
        return self.is_public(machine) or (self._has_nat(machine) and self._routes_to_gateway(machine))

    def refusals(self):
        for name in repeated(each["name"] for each in self._firewalls):
            yield f"two rules are named {name}"
        for firewall in self._firewalls:
            name = firewall["name"]
            if _is_inbound(firewall) and not any(map(firewall.get, _SOURCES)):
                yield f"{name} names no source"
            if bool(firewall.get("allows")) == bool(firewall.get("denies")):
                yield f"{name} must either allow or deny"
            if not 0 <= _priority(firewall) <= 65535:
                yield f"{name} has a priority out of range"
            tags = firewall.get("sourceTags") or firewall.get("targetTags")
            if tags and (firewall.get("sourceServiceAccounts") or firewall.get("targetServiceAccounts")):
                yield f"{name} mixes tags and service accounts"
            for entry in _entries(firewall):
                if entry.get("ports") and entry["protocol"] not in ("tcp", "udp", "sctp", "6", "17", "132"):
                    yield f"{name} gives ports for {entry['protocol']}"
        for nat in self.stack.of("RouterNat").values():
            if (nat["sourceSubnetworkIpRangesToNat"] == "LIST_OF_SUBNETWORKS") != bool(
                nat.get("subnetworks")
            ):
                yield f"{nat['name']} must list subnets exactly when it is told to use a list"

    def service_exits(self, machine, packets):
        if self._subnets[_name(self._interface(machine)["subnetwork"])].get("privateIpGoogleAccess"):
            yield f"Google's APIs, from {machine}"

    def _read_balancer(self, address):
        """Forwarding rules that share an address. They never change a port."""
        rules = [each for each in self.stack.of("ForwardingRule").values() if each["ipAddress"] == address]
        (scheme,) = {rule.get("loadBalancingScheme", "EXTERNAL") for rule in rules}
        deliveries, checks = set(), set()
        for rule in rules:
            service = self._by_name("RegionBackendService")[_name(rule["backendService"])]
            check = self._by_name("RegionHealthCheck")[_name(service["healthChecks"])]
            checks |= {
                Check(protocol, block["port"], block.get("requestPath"))
                for protocol in ("tcp", "http", "https")
                if (block := check.get(f"{protocol}HealthCheck"))
            }
            if (service["protocol"], service["loadBalancingScheme"]) == (rule["ipProtocol"], scheme):
                deliveries |= {
                    Delivery(Packet(PROTOCOLS[rule["ipProtocol"].lower()], port), machine, port)
                    for port in map(int, rule["ports"])
                    for machine in self._backends(service)
                }
        return Balancer(
            scheme == "EXTERNAL", [Host(ip_address(address))], deliveries, checks, _PROBE_RANGES[scheme]
        )

    def _backends(self, service):
        groups = {_name(each["group"]) for each in service.get("backends", [])}
        members = {
            _name(each["instance"])
            for each in self.stack.of("InstanceGroupMembership").values()
            if _name(each["instanceGroup"]) in groups
        }
        return [machine for machine, instance in self.machines.items() if instance["name"] in members]

    def _covers(self, firewall, machine):
        untargeted = not (firewall.get("targetTags") or firewall.get("targetServiceAccounts"))
        targeted = untargeted or self._is_named(machine, firewall, "target")
        return targeted and _name(firewall["network"]) == self._network(machine)

    def _matches(self, firewall, source, destination):
        from_source = (
            not any(map(firewall.get, _SOURCES))  # which the API reads as everyone
            or within(source, firewall.get("sourceRanges", []))
            or (source.machine and self._is_named(source.machine, firewall, "source"))
        )
        return from_source and within(destination, firewall.get("destinationRanges") or ["0.0.0.0/0"])

    def _is_named(self, machine, firewall, side):
        instance = self.machines[machine]
        tagged = set(instance.get("tags", [])) & set(firewall.get(f"{side}Tags", []))
        account = instance.get("serviceAccount", {}).get("email")
        return tagged or account in firewall.get(f"{side}ServiceAccounts", [])

    def _has_nat(self, machine):
        subnet = _name(self._interface(machine)["subnetwork"])
        for nat in self.stack.of("RouterNat").values():
            router = self._by_name("Router")[_name(nat["router"])]
            nearby = router.get("region") == self._subnets[subnet].get("region")
            listed = [
                _name(each["name"])
                for each in nat.get("subnetworks", [])
                if {"ALL_IP_RANGES", "PRIMARY_IP_RANGE"} & set(each["sourceIpRangesToNats"])
            ]
            serves = nat["sourceSubnetworkIpRangesToNat"].startswith("ALL_SUBNETWORKS") or subnet in listed
            if serves and nearby and _name(router["network"]) == self._network(machine):
                return True
        return False

    def _routes_to_gateway(self, machine):
        matching = [each for each in self._routes(machine) if within(OPEN_INTERNET, [each["destRange"]])]
        return bool(matching and matching[0].get("nextHopGateway"))

    def _routes(self, machine):
        own, tags = self._network(machine), set(self.machines[machine].get("tags", []))
        routes = [
            each
            for each in self.stack.of("Route").values()
            if _name(each["network"]) == own and (not each.get("tags") or tags & set(each["tags"]))
        ]
        if not self._by_name("Network")[own].get("deleteDefaultRoutesOnCreate"):
            routes.append({"destRange": "0.0.0.0/0", "nextHopGateway": "default-internet-gateway"})
        return sorted(routes, key=lambda each: (-network(each["destRange"]).prefixlen, _priority(each)))

    def _interface(self, machine):
        (interface,) = self.machines[machine]["networkInterfaces"]
        return interface

    def _network(self, machine):
        return _name(self._subnets[_name(self._interface(machine)["subnetwork"])]["network"])

    def _by_name(self, kind):
        return {each["name"]: each for each in self.stack.of(kind).values()}


def _name(link):
    """A reference may be a name, a path or a URL."""
    return link.rpartition("/")[2]


def _priority(inputs):
    return inputs.get("priority", _USUAL_PRIORITY)


def _is_inbound(firewall):
    return firewall.get("direction", "INGRESS") == "INGRESS"


def _entries(firewall):
    return firewall.get("denies") or firewall.get("allows", [])


def _rules(firewall):
    for entry in _entries(firewall):
        protocol = protocol_number(entry["protocol"], any_protocol=("all",))
        for ports in entry.get("ports") or ["0-65535"]:
            yield Rule(not firewall.get("denies"), protocol, *port_range(ports))
