"""Mistakes in load balancers and their probes, planted in the resources of `CLUSTER`."""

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
_NODE_2_IS_LEFT_OUT = (
    "closed: the listeners of api, such as Delivery(heard=Packet(protocol=6, port=6443), machine='node-2'"
)
_HEALTH = "to node-0, such as Packet(protocol=6, port=8081)"


@_fault(_NODE_2_IS_LEFT_OUT)
def aws_forgets_a_target(stack):
    remove(stack, "TargetGroupAttachment", stack.machines["node-2"]["id"])


@_fault(_NODE_2_IS_LEFT_OUT)
def aws_balances_in_one_zone(stack):
    first = next(key for key, each in stack.of("Subnet").items() if each["cidrBlock"] == "10.128.16.0/22")
    set_all(stack, "LoadBalancer", subnetMappings=[{"subnetId": first}])


@_fault("closed: the listeners of site, such as Delivery(heard=Packet(protocol=17, port=443)")
def aws_listens_to_tcp_alone(stack):
    set_all(stack, "Listener", protocol="TCP")


@_fault("open: 93.184.215.14 through site to node-0")
def aws_widens_the_balancers_sources(stack):
    for group in named(stack, "SecurityGroup", "site"):
        for rule in group["ingress"]:
            rule["cidrBlocks"] = ["0.0.0.0/0"]


@_fault("closed: db-0 through api to node-0")
def aws_balancer_has_no_group_to_be_known_by(stack):
    drop(stack, "LoadBalancer", "securityGroups")


@_fault(f"through site {_HEALTH}")
def aws_keeps_its_probes_in(stack):
    for group in named(stack, "SecurityGroup", "site"):
        group["egress"] = [rule for rule in group["egress"] if rule["fromPort"] != 8081]


@_fault(f"open: db-0 {_HEALTH}")
def aws_admits_probes_from_the_whole_network(stack):
    for rule in nested(stack, "SecurityGroup", "ingress"):
        if rule["fromPort"] == 8081:
            rule["cidrBlocks"] = ["10.128.0.0/16"]


@_fault("wrong check: site")
def aws_checks_another_path(stack):
    for group in stack.of("TargetGroup").values():
        group["healthCheck"]["path"] = "/"


@_fault("not public: the balancer site")
def aws_makes_every_balancer_internal(stack):
    set_all(stack, "LoadBalancer", internal=True)


@_fault(_NODE_2_IS_LEFT_OUT)
def gcp_forgets_a_member(stack):
    remove(stack, "InstanceGroupMembership", "node-2")


@_fault("open: the listeners of api")
def gcp_forwards_another_port(stack):
    for rule in stack.of("ForwardingRule").values():
        rule["ports"] = [*rule["ports"], "22"]


@_fault("open: db-0 to node-0, such as Packet(protocol=6, port=6443)")
def gcp_opens_the_machines_own_address(stack):
    for rule in named(stack, "Firewall", "api-lb-from-"):
        del rule["destinationRanges"]


@_fault("open: 203.0.113.0 through site to node-0, such as Packet(protocol=6, port=443)")
def gcp_lets_the_groups_rules_open_the_balancer(stack):
    remove(stack, "Firewall", "denies")


@_fault(f"closed: 209.85.152.0 through site {_HEALTH}")
def gcp_expects_internal_probes_everywhere(stack):
    for rule in named(stack, "Firewall", "probes"):
        rule["sourceRanges"] = ["35.191.0.0/16", "130.211.0.0/22"]


@_fault(f"open: 35.190.255.255 through site {_HEALTH}")
def gcp_widens_the_probes_range(stack):
    for rule in named(stack, "Firewall", "probes"):
        rule["sourceRanges"].append("35.190.0.0/16")


@_fault("open: 35.191.0.0 through site to node-0")
def gcp_opens_every_port_to_probes(stack):
    for rule in named(stack, "Firewall", "probes"):
        rule["allows"] = [{"protocol": "tcp"}]


@_fault("wrong check: api")
def gcp_checks_another_port(stack):
    for check in named(stack, "RegionHealthCheck", "api"):
        check["tcpHealthCheck"]["port"] = 80


@_fault(_NODE_2_IS_LEFT_OUT)
def azure_leaves_an_interface_out_of_the_pool(stack):
    for key, interface in stack.of("NetworkInterface").items():
        if key.endswith("node-2"):
            del interface["ipConfigurations"][0]["loadBalancerBackendAddressPools"]


@_fault("open: the listeners of api")
def azure_translates_a_port(stack):
    for rule in nested(stack, "LoadBalancer", "loadBalancingRules"):
        rule["backendPort"] = 22


@_fault("closed: the listeners of api")
def azure_misspells_its_own_frontend(stack):
    for rule in nested(stack, "LoadBalancer", "loadBalancingRules"):
        rule["frontendIPConfiguration"]["id"] += "s"


@_fault("open: db-0 to node-0, such as Packet(protocol=6, port=80)")
def azure_takes_the_network_for_a_public_balancers_client(stack):
    for rule in azure_rules(stack, "public-balancer-internet"):
        rule["sourceAddressPrefix"] = "*"


@_fault("open: db-0 to node-0, such as Packet(protocol=6, port=6444)")
def azure_widens_its_exception_by_a_port(stack):
    for rule in azure_rules(stack, "internal-balancer"):
        rule["destinationPortRanges"] = ["6443-6444"]


@_fault("open: edge-0 to 10.200.1.0 via node-0, such as Packet(protocol=6, port=6443)")
def azure_widens_its_exception_to_a_routed_range(stack):
    for rule in azure_rules(stack, "internal-balancer"):
        rule.update(destinationAddressPrefix="*", destinationApplicationSecurityGroups=[])


@_fault("open: 203.0.113.0 through site to node-0, such as Packet(protocol=6, port=443)")
def azure_lets_a_private_groups_rules_open_the_balancer(stack):
    for rule in azure_rules(stack, "deny-internet"):
        rule["priority"] = 4000


@_fault("closed: 168.63.129.16 through api to node-0, such as Packet(protocol=6, port=6443)")
def azure_shuts_out_its_probes_with_the_internet(stack):
    for rule in azure_rules(stack, "internal-probes"):
        rule["priority"] = 4000


@_fault(f"closed: 168.63.129.16 through site {_HEALTH}")
def azure_denies_its_probes(stack):
    for rule in azure_rules(stack, "public-probes"):
        rule["access"] = "Deny"


@_fault(f"open: db-0 {_HEALTH}")
def azure_admits_probes_from_the_whole_network(stack):
    for rule in azure_rules(stack, "public-probes"):
        rule["sourceAddressPrefix"] = "VirtualNetwork"


@_fault("wrong check: api")
def azure_rules_name_no_probe(stack):
    for rule in nested(stack, "LoadBalancer", "loadBalancingRules"):
        del rule["probe"]


@_fault("open: node-0 to the internet")
def azure_balancer_is_a_way_out(stack):
    drop_azure_outbound_rules(stack)
    for rule in nested(stack, "LoadBalancer", "loadBalancingRules"):
        del rule["disableOutboundSnat"]
