"""Mistakes in the rules and the way out, planted in the resources of `RICH`."""

from functools import partial

from tests.clouds.firewall.evaluators.base import Resource
from tests.clouds.firewall.faults.planting import (
    azure_rules,
    drop,
    drop_azure_outbound_rules,
    fault,
    nested,
    set_all,
)

_fault = partial(fault, "rich")


def _widen(lists_of_ports):
    for ports in lists_of_ports:
        ports[:] = ["8080-8081" if each == "8080" else each for each in ports]


_WIDENED = "open: web-0 to app-0, such as Packet(protocol=6, port=8081)"


@_fault("closed: web-0 to app-0")
def aws_loses_its_egress(stack):
    drop(stack, "SecurityGroup", "egress")


@_fault(_WIDENED)
def aws_widens_a_port(stack):
    for rule in nested(stack, "SecurityGroup", "ingress"):
        rule["toPort"] += rule["toPort"] == 8080


@_fault("closed: db-0 to app-0")
def aws_lands_in_the_adopted_default_group(stack):
    drop(stack, "NetworkInterface", "securityGroups")


@_fault("open: db-0 to app-0")
def aws_lands_in_the_untouched_default_group(stack):
    drop(stack, "NetworkInterface", "securityGroups")
    stack.resources = [each for each in stack.resources if each.kind != "DefaultSecurityGroup"]


@_fault("closed: app-0 to db-0, such as Packet(protocol=1, port=3)")
def aws_admits_one_icmp_type(stack):
    for rule in nested(stack, "SecurityGroup", "ingress"):
        if rule["protocol"] == "icmp":
            rule["fromPort"] = 0


@_fault("open: 93.184.215.14 to db-0")
def aws_gains_a_standalone_rule(stack):
    for group in stack.of("SecurityGroup"):
        rule = {"securityGroupId": group, "ipProtocol": "-1", "cidrIpv4": "0.0.0.0/0"}
        stack.resources.append(Resource("SecurityGroupIngressRule", f"rule-of-{group}", rule))


@_fault("open: db-0 to the internet")
def aws_routes_every_table_through_nat(stack):
    (nat,) = stack.of("NatGateway")
    set_all(stack, "RouteTable", routes=[{"cidrBlock": "0.0.0.0/0", "natGatewayId": nat}])


@_fault("closed: app-0 to the internet")
def aws_cuts_nat_off_from_the_gateway(stack):
    drop(stack, "Route", "gatewayId")


@_fault("not public: web-0")
def aws_detaches_its_addresses(stack):
    drop(stack, "Eip", "networkInterface")


@_fault("repeats a permission")
def aws_repeats_a_permission(stack):
    for group in stack.of("SecurityGroup").values():
        group["ingress"] = group.get("ingress", []) * 2


@_fault("two groups are named")
def aws_repeats_a_name(stack):
    set_all(stack, "SecurityGroup", name="same")


@_fault("open: app-0 to db-0")
def gcp_loses_its_target_tags(stack):
    drop(stack, "Firewall", "targetTags")


@_fault(_WIDENED)
def gcp_widens_a_port(stack):
    _widen(each.get("ports", []) for each in nested(stack, "Firewall", "allows"))


@_fault("open: 93.184.215.14 to db-0")
def gcp_loses_its_source_tags(stack):
    drop(stack, "Firewall", "sourceTags")


@_fault("open: db-0 to web-0")
def gcp_hopes_that_a_range_narrows_a_tag(stack):
    for firewall in stack.of("Firewall").values():
        firewall.setdefault("sourceRanges", ["10.0.0.0/16"])


@_fault("closed: web-0 to app-0")
def gcp_denies_at_the_same_priority(stack):
    (network,) = stack.of("Network")
    denial = {
        "name": "no",
        "network": network,
        "denies": [{"protocol": "tcp"}],
        "sourceRanges": ["10.0.0.0/8"],
    }
    stack.resources.append(Resource("Firewall", "no", denial))


@_fault("closed: web-0 to app-0")
def gcp_overrides_its_implied_egress(stack):
    (network,) = stack.of("Network")
    denial = {"name": "no", "network": network, "denies": [{"protocol": "all"}], "direction": "EGRESS"}
    stack.resources.append(Resource("Firewall", "no", denial | {"priority": 65534}))


@_fault("open: db-0 to the internet")
def gcp_gives_nat_to_every_subnet(stack):
    set_all(stack, "RouterNat", sourceSubnetworkIpRangesToNat="ALL_SUBNETWORKS_ALL_IP_RANGES", subnetworks=[])


@_fault("closed: app-0 to the internet")
def gcp_deletes_its_default_route(stack):
    set_all(stack, "Network", deleteDefaultRoutesOnCreate=True)


@_fault("two rules are named")
def gcp_repeats_a_name(stack):
    set_all(stack, "Firewall", name="same")


def _set_on_azure_rules(stack, having, **values):
    for rule in azure_rules(stack):
        if having in rule:
            rule.update(values)


@_fault("open: db-0 to app-0")
def azure_loses_its_denial(stack):
    for group in stack.of("NetworkSecurityGroup").values():
        group["securityRules"] = [rule for rule in group["securityRules"] if rule["access"] == "Allow"]


@_fault(_WIDENED)
def azure_widens_a_port(stack):
    _widen(rule.get("destinationPortRanges", []) for rule in azure_rules(stack))


@_fault("closed: web-0 to app-0")
def azure_denies_first(stack):
    for rule in azure_rules(stack):
        rule["priority"] = 100 if rule["access"] == "Deny" else rule["priority"] + 1


@_fault("open: db-0 to app-0")
def azure_has_no_group(stack):
    drop(stack, "NetworkInterface", "networkSecurityGroup")


@_fault("closed: 93.184.215.14 to web-0")
def azure_has_an_empty_group_on_the_subnet_too(stack):
    stack.resources.append(Resource("NetworkSecurityGroup", "empty", {}))
    set_all(stack, "Subnet", networkSecurityGroup={"id": "empty"})


@_fault("closed: db-0 to web-0")
def azure_takes_the_internet_tag_for_everyone(stack):
    for rule in azure_rules(stack):
        if rule["access"] == "Allow" and rule.get("sourceAddressPrefix") == "*":
            rule["sourceAddressPrefix"] = "Internet"


@_fault("open: db-0 to the internet")
def azure_leaves_outbound_access_to_the_default(stack):
    drop_azure_outbound_rules(stack)
    drop(stack, "Subnet", "defaultOutboundAccess")


@_fault("closed: app-0 to the internet")
def azure_has_nat_without_an_address(stack):
    drop(stack, "NatGateway", "publicIpAddresses")


@_fault("two rules have priority")
def azure_repeats_a_priority(stack):
    _set_on_azure_rules(stack, "priority", priority=100)


@_fault("two rules are named")
def azure_repeats_a_name(stack):
    _set_on_azure_rules(stack, "name", name="same")


@_fault("overlapping ports")
def azure_overlaps_ports(stack):
    _set_on_azure_rules(stack, "destinationPortRanges", destinationPortRanges=["80-90", "90"])


@_fault("overlapping prefixes")
def azure_overlaps_prefixes(stack):
    _set_on_azure_rules(stack, "sourceAddressPrefixes", sourceAddressPrefixes=["10.0.0.0/8", "10.1.0.0/16"])
