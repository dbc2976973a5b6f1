"""Rules belong to the network, and cover every machine unless they name targets."""

from tests.firewall.evaluators.base import (
    Evaluator,
    Rule,
    network,
    port_range,
    protocol_number,
    repeated,
    within,
)
from tests.firewall.traffic import OPEN_INTERNET

_USUAL_PRIORITY = 1000
_SOURCES = ("sourceRanges", "sourceTags", "sourceServiceAccounts")


class Gcp(Evaluator):
    MACHINE = "Instance"
    UNREAD = ("FirewallPolicy", "Peering")

    def __init__(self, stack):
        super().__init__(stack)
        self._subnets = self._by_name("Subnetwork")
        # At equal priority a denial wins.
        self._firewalls = sorted(
            stack.of("Firewall").values(), key=lambda each: (_priority(each), not each.get("denies"))
        )

    def filters(self, machine, peer, inbound):
        explicit = [
            rule
            for firewall in self._firewalls
            if _is_inbound(firewall) == inbound
            and not firewall.get("disabled")
            and self._covers(firewall, machine)
            and self._matches(
                firewall, *((peer, self.hosts[machine]) if inbound else (self.hosts[machine], peer))
            )
            for rule in _rules(firewall)
        ]
        yield [*explicit, Rule(allows=not inbound)]  # the implied rule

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
        own, tags = self._network(machine), set(self.machines[machine].get("tags", []))
        routes = [
            each
            for each in self.stack.of("Route").values()
            if _name(each["network"]) == own
            and within(OPEN_INTERNET, [each["destRange"]])
            and (not each.get("tags") or tags & set(each["tags"]))
        ]
        if not self._by_name("Network")[own].get("deleteDefaultRoutesOnCreate"):
            routes.append({"destRange": "0.0.0.0/0", "nextHopGateway": "default-internet-gateway"})
        routes.sort(key=lambda each: (-network(each["destRange"]).prefixlen, _priority(each)))
        return bool(routes and routes[0].get("nextHopGateway"))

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
