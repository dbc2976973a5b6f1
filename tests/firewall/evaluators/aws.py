"""Security groups only allow, and add up. The provider removes the egress rule that AWS gives a new one."""

from typing import NamedTuple

from tests.firewall.evaluators.base import Evaluator, Rule, network, protocol_number, repeated, within
from tests.firewall.traffic import LAST_PORT, OPEN_INTERNET, PROTOCOLS

_RULES_A_GROUP, _GROUPS_AN_INTERFACE = 60, 5  # default quotas


class Permission(NamedTuple):
    inbound: bool
    peer: str  # a range, or the id of a group
    rule: Rule


class Aws(Evaluator):
    MACHINE = "Instance"
    UNREAD = (
        "NetworkAcl",
        "SecurityGroupRule",
        "PrefixList",
        "Peering",
        "MainRouteTable",
        "DefaultRouteTable",
    )

    def __init__(self, stack):
        super().__init__(stack)
        self._subnets = stack.of("Subnet")
        self._permissions = dict(self._read_groups())
        self._interfaces = {name: self._read_interface(name) for name in self.machines}

    def filters(self, machine, peer, inbound):
        peer_groups = self._interfaces[peer.machine]["securityGroups"] if peer.machine else []
        yield [
            each.rule
            for group in self._interfaces[machine]["securityGroups"]
            for each in self._permissions[group]
            if each.inbound == inbound
            and (each.peer in peer_groups if each.peer.startswith("sg-") else within(peer, [each.peer]))
        ]

    def is_public(self, machine):
        interface = self._interfaces[machine]
        return interface["hasPublicAddress"] and self._faces_internet(interface["subnetId"])

    def has_route_out(self, machine):
        route = self._route_out(self._interfaces[machine]["subnetId"])
        nat = self.stack.of("NatGateway").get(route.get("natGatewayId"))
        if not nat:
            return self.is_public(machine)
        if nat.get("availabilityMode") == "regional":
            return any(
                each.get("vpcId") == nat["vpcId"] for each in self.stack.of("InternetGateway").values()
            )
        return nat.get("allocationId") in self.stack.of("Eip") and self._faces_internet(nat["subnetId"])

    def refusals(self):
        for name in repeated(each["name"] for each in self.stack.of("SecurityGroup").values()):
            yield f"two groups are named {name}"
        for group, permissions in self._permissions.items():
            for each in repeated(permissions):
                yield f"{group} repeats a permission: {each}"
            for inbound in (True, False):
                if sum(each.inbound == inbound for each in permissions) > _RULES_A_GROUP:
                    yield f"{group} has too many rules"
            for _, peer, rule in permissions:
                if peer.startswith("sg-") and peer not in self._permissions:
                    yield f"{group} names a missing group, {peer}"
                if not 0 <= rule.first <= rule.last <= LAST_PORT:
                    yield f"{group} has impossible ports: {rule}"
        for name, interface in self._interfaces.items():
            if len(interface["securityGroups"]) > _GROUPS_AN_INTERFACE:
                yield f"{name} is in too many groups"
        for subnet in repeated(each["subnetId"] for each in self.stack.of("RouteTableAssociation").values()):
            yield f"{subnet} has two route tables"

    def _read_groups(self):
        for vpc in self.stack.of("Vpc"):
            group = self._default_group(vpc)
            yield group, [Permission(True, group, Rule(True)), Permission(False, "0.0.0.0/0", Rule(True))]
        # Coming later, an adopted default group loses the rules above.
        for group, inputs in self.stack.of("SecurityGroup", "DefaultSecurityGroup").items():
            yield group, [*self._inline(group, inputs), *self._standalone(group)]

    def _inline(self, group, inputs):
        for direction in ("ingress", "egress"):
            for block in inputs.get(direction, []):
                itself = [group] if block.get("self") else []
                for peer in [*block.get("cidrBlocks", []), *block.get("securityGroups", []), *itself]:
                    yield Permission(direction == "ingress", peer, _rule(block["protocol"], block))

    def _standalone(self, group):
        for direction in ("Ingress", "Egress"):
            for each in self.stack.of(f"SecurityGroup{direction}Rule").values():
                if each["securityGroupId"] == group:
                    peer = each.get("cidrIpv4") or each["referencedSecurityGroupId"]
                    yield Permission(direction == "Ingress", peer, _rule(each["ipProtocol"], each))

    def _default_group(self, vpc):
        adopted = {each["vpcId"]: key for key, each in self.stack.of("DefaultSecurityGroup").items()}
        return adopted.get(vpc, f"sg-default-of-{vpc}")

    def _read_interface(self, machine):
        instance = self.machines[machine]
        interface_id = instance.get("primaryNetworkInterface", {}).get("networkInterfaceId")
        if interface_id:  # only an interface that is made at launch gets an automatic address
            interface = self.stack.of("NetworkInterface")[interface_id]
            subnet, groups, automatic = interface["subnetId"], interface.get("securityGroups"), False
        else:
            subnet, groups = instance["subnetId"], instance.get("vpcSecurityGroupIds")
            automatic = instance.get(
                "associatePublicIpAddress", self._subnets[subnet].get("mapPublicIpOnLaunch")
            )
        holders = {
            each.get(key)
            for each in self.stack.of("Eip", "EipAssociation").values()
            for key in ("networkInterface", "networkInterfaceId", "instance", "instanceId")
        }
        elastic = holders & {interface_id, self.stack.machines[machine]["id"]} - {None}
        return {
            "subnetId": subnet,
            "securityGroups": groups or [self._default_group(self._subnets[subnet]["vpcId"])],
            "hasPublicAddress": bool(automatic or elastic),
        }

    def _faces_internet(self, subnet):
        gateway = self.stack.of("InternetGateway").get(self._route_out(subnet).get("gatewayId"), {})
        return gateway.get("vpcId") == self._subnets[subnet]["vpcId"]

    def _route_out(self, subnet):
        """The most specific route to the internet. A subnet with no table gets the main one, which has none."""
        tables = {
            each["subnetId"]: each["routeTableId"] for each in self.stack.of("RouteTableAssociation").values()
        }
        table = tables.get(subnet)
        inline = self.stack.of("RouteTable").get(table, {}).get("routes", [])
        routes = {each["cidrBlock"]: each for each in inline} | {
            each["destinationCidrBlock"]: each
            for each in self.stack.of("Route").values()
            if each["routeTableId"] == table
        }
        matching = [cidr for cidr in routes if within(OPEN_INTERNET, [cidr])]
        return routes[max(matching, key=lambda cidr: network(cidr).prefixlen)] if matching else {}


def _rule(spelling, ports):
    protocol = protocol_number(spelling, any_protocol=("-1", "all"))
    if protocol in (PROTOCOLS["tcp"], PROTOCOLS["udp"]):
        return Rule(True, protocol, ports["fromPort"], ports["toPort"])
    if protocol == PROTOCOLS["icmp"] and ports["fromPort"] != -1:
        return Rule(True, protocol, ports["fromPort"], ports["fromPort"])  # the type; `toPort` is the code
    return Rule(True, protocol)  # for any other protocol AWS ignores the ports
