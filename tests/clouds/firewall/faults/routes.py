"""Mistakes in routes and isolation, planted in the resources of `CLUSTER`, also in an existing network."""

from functools import partial

from tests.clouds.firewall.faults.planting import (
    azure_rules,
    drop,
    drop_azure_outbound_rules,
    fault,
    named,
    nested,
    remove,
    set_all,
)

_fault = partial(fault, "cluster")
_DROPPED = "closed: edge-0 to 10.200.1.0 via node-0"
_MISLED = "wrong hop: edge-0 sends 10.200.1.0 to db-0"
_BY_ROUTE = "not isolated: db-0 has the route out of edge-0"
_BY_BALANCER = "not isolated: db-0 has the balancer site"


@_fault(_DROPPED)
def aws_checks_source_and_destination(stack):
    drop(stack, "NetworkInterface", "sourceDestCheck")


@_fault(_MISLED)
def aws_loses_a_route(stack):
    remove(stack, "Route", "10.200.1.0/24")


@_fault(_BY_ROUTE)
def aws_gives_every_subnet_one_table(stack):
    table = next(each["routeTableId"] for each in stack.of("Route").values() if each.get("gatewayId"))
    set_all(stack, "RouteTableAssociation", routeTableId=table)


@_fault(_BY_BALANCER)
def aws_targets_an_isolated_machine(stack):
    set_all(stack, "TargetGroupAttachment", targetId=stack.machines["db-0"]["id"])


@fault("existing", "open: db-0 to node-0")
def aws_lands_in_the_owners_default_group(stack):
    drop(stack, "NetworkInterface", "securityGroups")


@_fault(_DROPPED)
def gcp_cannot_forward(stack):
    drop(stack, "Instance", "canIpForward")


@_fault(_MISLED)
def gcp_routes_for_a_tag_that_nobody_has(stack):
    for route in named(stack, "Route", "10-200-1-0"):
        route["tags"] = ["nobody"]


@_fault(_DROPPED)
def gcp_admits_only_to_the_networks_addresses(stack):
    for rule in named(stack, "Firewall", "node-from"):
        rule["destinationRanges"] = ["10.128.0.0/16"]


@_fault(_BY_ROUTE)
def gcp_routes_for_every_machine(stack):
    drop(stack, "Route", "tags")


@_fault(_BY_BALANCER)
def gcp_balances_to_an_isolated_machine(stack):
    set_all(stack, "InstanceGroupMembership", instance=stack.machines["db-0"]["id"])


@_fault("not isolated: db-0 has Google's APIs")
def gcp_opens_its_apis_to_every_subnet(stack):
    set_all(stack, "Subnetwork", privateIpGoogleAccess=True)


@_fault("a way out: node-0 has Google's APIs")
def gcp_opens_its_apis_to_a_subnet_without_nat(stack):
    for subnet in named(stack, "Subnetwork", "private"):
        subnet["privateIpGoogleAccess"] = True


@fault("existing", "open: 93.184.215.14 to edge-0, such as Packet(protocol=1, port=0)")
def gcp_relies_on_the_implied_denial(stack):
    remove(stack, "Firewall", "denies")


@fault("existing", "open: 10.140.0.9 to db-0")
def gcp_denies_after_the_owners_rules(stack):
    for rule in named(stack, "Firewall", "deny"):
        rule["priority"] = 65535


@_fault(_DROPPED)
def azure_interface_does_not_forward(stack):
    drop(stack, "NetworkInterface", "enableIPForwarding")


@_fault("wrong hop: edge-0 sends 10.200.1.0 to None")
def azure_subnets_name_no_table(stack):
    drop(stack, "Subnet", "routeTable")


@_fault(_DROPPED)
def azure_admits_only_to_the_networks_addresses(stack):
    for rule in azure_rules(stack, "allow-"):
        rule["destinationAddressPrefix"] = "10.128.0.0/16"


@_fault(_BY_ROUTE)
def azure_gives_every_subnet_one_table(stack):
    table = next(each["routeTable"] for key, each in stack.of("Subnet").items() if key.endswith("/public"))
    set_all(stack, "Subnet", routeTable=table)


@_fault(_BY_BALANCER)
def azure_pools_an_isolated_machine(stack):
    configurations = nested(stack, "NetworkInterface", "ipConfigurations")
    pools = max((each.get("loadBalancerBackendAddressPools", []) for each in configurations), key=len)
    for each in configurations:
        each["loadBalancerBackendAddressPools"] = pools


@_fault("not isolated: db-0 has the region's storage accounts")
def azure_relies_on_having_no_outbound_access(stack):
    drop_azure_outbound_rules(stack)


@_fault("a way out: node-0 has the region's storage accounts")
def azure_denies_only_udp_outbound(stack):
    for rule in azure_rules(stack, "outbound-deny"):
        rule["protocol"] = "Udp"


@_fault("closed: node-0 to 192.0.2.0 via edge-0")
def azure_denies_the_routed_ranges_too(stack):
    for rule in azure_rules(stack, "outbound-allow"):
        rule["access"] = "Deny"


@fault("existing", "open: db-0 to node-0")
def azure_relies_on_the_owners_subnet(stack):
    drop(stack, "NetworkInterface", "networkSecurityGroup")
