"""Security groups only allow, and add up. The provider removes the egress rule that AWS gives a new one."""

from typing import NamedTuple

from tests.clouds.firewall.evaluators.base import (
    Balancer,
    Evaluator,
    Route,
    Rule,
    first_match,
    network,
    protocol_number,
    repeated,
    within,
)
from tests.clouds.firewall.traffic import LAST_PORT, OPEN_INTERNET, PROTOCOLS, Check, Delivery, Host, Packet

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
        "ListenerRule",
        "VpcEndpoint",
    )

    def __init__(self, stack):
        super().__init__(stack)
        self._subnets = stack.of("Subnet")
        self._permissions = dict(self._read_groups())
        self._interfaces = {name: self._read_interface(name) for name in self.machines}
        self._fronts = {name: self._find_balancer(output["host"]) for name, output in stack.balancers.items()}
        self.balancers = {name: self._read_balancer(name) for name in self._fronts}

    def filters(self, machine, source, destination, inbound):
        yield self._rules(self.hosts[machine], source if inbound else destination, inbound)

    def balanced(self, source, name, machine, packets):
        """The machine sees the client's address, but a rule that names the balancer's group matches too."""
        front, target = self.balancers[name].fronts[0], self.hosts[machine]
        if source.machine:
            packets = first_match(self._rules(source, front, False), packets)
        if not source.balancer and self._groups(front):  # its own probes meet only its outbound rules
            packets = first_match(self._rules(front, source, True), packets)
        if self._groups(front):
            packets = first_match(self._rules(front, target, False), packets)
        return first_match(self._rules(target, Host(source.address, balancer=name), True), packets)

    def routes(self, machine):
        holders = {interface["id"]: name for name, interface in self._interfaces.items() if interface["id"]}
        return [
            Route(network(cidr), holders.get(route.get("networkInterfaceId")))
            for cidr, route in self._table(self._interfaces[machine]["subnetId"]).items()
        ]

    def forwards(self, machine):
        return not self._interfaces[machine]["sourceDestCheck"]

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

    def service_exits(self, machine, packets):
        """Without a route out, only a VPC endpoint leads to a service, and that kind is among the unread."""
        return ()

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

    def _groups(self, host):
        if host.balancer:
            return self._fronts[host.balancer][1].get("securityGroups", [])
        return self._interfaces[host.machine]["securityGroups"] if host.machine else []

    def _rules(self, host, peer, inbound):
        peer_groups = self._groups(peer)
        return [
            each.rule
            for group in self._groups(host)
            for each in self._permissions[group]
            if each.inbound == inbound
            and (each.peer in peer_groups if each.peer.startswith("sg-") else within(peer, [each.peer]))
        ]

    def _find_balancer(self, host):
        """Its DNS name holds its name."""
        (found,) = (
            (arn, inputs)
            for arn, inputs in self.stack.of("LoadBalancer").items()
            if inputs["name"] in host
            or any(each.get("privateIpv4Address") == host for each in inputs["subnetMappings"])
        )
        return found

    def _read_balancer(self, name):
        arn, inputs = self._fronts[name]
        subnets = [each["subnetId"] for each in inputs["subnetMappings"]]
        zones = {self._subnets[subnet]["availabilityZone"] for subnet in subnets}
        served = {
            self.stack.machines[machine]["id"]: machine
            for machine, interface in self._interfaces.items()
            if self._subnets[interface["subnetId"]]["availabilityZone"] in zones
        }
        deliveries, checks = set(), set()
        for listener in self.stack.of("Listener").values():
            if listener["loadBalancerArn"] == arn:
                (action,) = listener["defaultActions"]
                group = self.stack.of("TargetGroup")[action["targetGroupArn"]]
                check = group["healthCheck"]
                checks.add(Check(check["protocol"].lower(), int(check["port"]), check.get("path") or None))
                carried = set(listener["protocol"].split("_")) & set(group["protocol"].split("_"))
                deliveries |= {
                    Delivery(
                        Packet(PROTOCOLS[protocol.lower()], listener["port"]),
                        served[target["targetId"]],
                        target.get("port", group["port"]),
                    )
                    for target in self.stack.of("TargetGroupAttachment").values()
                    if target["targetGroupArn"] == action["targetGroupArn"] and target["targetId"] in served
                    for protocol in carried
                }
        fronts = [Host(network(self._subnets[subnet]["cidrBlock"])[-2], balancer=name) for subnet in subnets]
        is_public = not inputs.get("internal") and all(map(self._faces_internet, subnets))
        return Balancer(is_public, fronts, deliveries, checks, [])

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
            interface = instance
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
            "id": interface_id,
            "subnetId": subnet,
            "sourceDestCheck": interface.get("sourceDestCheck", True),
            "securityGroups": groups or [self._default_group(self._subnets[subnet]["vpcId"])],
            "hasPublicAddress": bool(automatic or elastic),
        }

    def _faces_internet(self, subnet):
        gateway = self.stack.of("InternetGateway").get(self._route_out(subnet).get("gatewayId"), {})
        return gateway.get("vpcId") == self._subnets[subnet]["vpcId"]

    def _route_out(self, subnet):
        routes = self._table(subnet)
        matching = [cidr for cidr in routes if within(OPEN_INTERNET, [cidr])]
        return routes[max(matching, key=lambda cidr: network(cidr).prefixlen)] if matching else {}

    def _table(self, subnet):
        """{range: route}. A subnet with no table gets the main one, which leads nowhere."""
        tables = {
            each["subnetId"]: each["routeTableId"] for each in self.stack.of("RouteTableAssociation").values()
        }
        table = tables.get(subnet)
        inline = self.stack.of("RouteTable").get(table, {}).get("routes", [])
        return {each["cidrBlock"]: each for each in inline} | {
            each["destinationCidrBlock"]: each
            for each in self.stack.of("Route").values()
            if each["routeTableId"] == table
        }


def _rule(spelling, ports):
    protocol = protocol_number(spelling, any_protocol=("-1", "all"))
    if protocol in (PROTOCOLS["tcp"], PROTOCOLS["udp"]):
        return Rule(True, protocol, ports["fromPort"], ports["toPort"])
    if protocol == PROTOCOLS["icmp"] and ports["fromPort"] != -1:
        return Rule(True, protocol, ports["fromPort"], ports["fromPort"])  # the type; `toPort` is the code
    return Rule(True, protocol)  # for any other protocol AWS ignores the ports
