"""The network, its routes, its rules and its flow logs."""

from triptych.clouds.azure.terraform.fields import Fields
from triptych.clouds.azure.terraform.spelling import Body, Spelling, Spellings, named
from triptych.core.expressions import join
from triptych.terraform.hcl import Block
from triptych.terraform.resource import Kind

_NAT_GATEWAY = Kind("azurerm_subnet_nat_gateway_association", "network")
_PUBLIC_IP_ADDRESSES = Kind("azurerm_nat_gateway_public_ip_association", "network")
_ROUTE_TABLE = Kind("azurerm_subnet_route_table_association", "network")


def _resource_group(fields: Fields, _: Spelling) -> Body:
    return {"name": fields.take("resource_group_name"), **fields.same("location")}


def _virtual_network(fields: Fields, _: Spelling) -> Body:
    return named(fields, "virtual_network_name") | {
        "address_space": fields.take("address_space.address_prefixes")
    }


def _subnet(fields: Fields, subnet: Spelling) -> Body:
    if gateway := fields.take("nat_gateway.id"):
        subnet.link(
            _NAT_GATEWAY, "natGateway", subnet.id, {"subnet_id": subnet.id, "nat_gateway_id": gateway}
        )
    if table := fields.take("route_table.id"):
        subnet.link(_ROUTE_TABLE, "routeTable", subnet.id, {"subnet_id": subnet.id, "route_table_id": table})
    return named(fields, "subnet_name") | {
        **fields.same("virtual_network_name"),
        "address_prefixes": [fields.take("address_prefix")],
        "default_outbound_access_enabled": fields.take("default_outbound_access"),
    }


def _route_table(fields: Fields, _: Spelling) -> Body:
    return named(fields, "route_table_name")


def _route(fields: Fields, _: Spelling) -> Body:
    return named(fields, "route_name") | {
        **fields.same("route_table_name", "address_prefix", "next_hop_type"),
        "next_hop_in_ip_address": fields.take("next_hop_ip_address"),
    }


def _found_public_ip(fields: Fields, _: Spelling) -> Body:
    return named(fields, "public_ip_address_name")


def _public_ip(fields: Fields, _: Spelling) -> Body:
    return named(fields, "public_ip_address_name") | {
        "sku": fields.take("sku.name"),
        "allocation_method": fields.take("public_ip_allocation_method"),
        **fields.same("zones"),
    }


def _nat_gateway(fields: Fields, gateway: Spelling) -> Body:
    [address] = [each.take("id") for each in fields.each("public_ip_addresses")]
    body = {"nat_gateway_id": gateway.id, "public_ip_address_id": address}
    gateway.link(_PUBLIC_IP_ADDRESSES, "publicIpAddresses", join(gateway.id, "|", address), body)
    return named(fields, "nat_gateway_name") | {"sku_name": fields.take("sku.name")}


def _application_security_group(fields: Fields, _: Spelling) -> Body:
    return named(fields, "application_security_group_name")


def _network_security_group(fields: Fields, _: Spelling) -> Body:
    rules = []
    for rule in fields.each("security_rules"):
        body = rule.same("name", "priority", "direction", "access", "protocol")
        body |= rule.same("source_address_prefix", "source_address_prefixes", "source_port_range")
        body |= rule.same("destination_address_prefix", "destination_port_range", "destination_port_ranges")
        for end in ("source", "destination"):
            groups = [group.take("id") for group in rule.each(f"{end}_application_security_groups")]
            body[f"{end}_application_security_group_ids"] = groups or None
        rules.append(Block(body))
    return named(fields, "network_security_group_name") | {"security_rule": rules}


def _storage_account(fields: Fields, _: Spelling) -> Body:
    tier, replication = fields.take("sku.name").split("_")
    rules = {
        "default_action": fields.take("network_rule_set.default_action"),
        "bypass": [fields.take("network_rule_set.bypass")],
    }
    return named(fields, "account_name") | {
        "account_kind": fields.take("kind"),
        "account_tier": tier,
        "account_replication_type": replication,
        "https_traffic_only_enabled": fields.take("enable_https_traffic_only"),
        "min_tls_version": fields.take("minimum_tls_version"),
        "allow_nested_items_to_be_public": fields.take("allow_blob_public_access"),
        "network_rules": Block(rules),
    }


def _flow_log(fields: Fields, _: Spelling) -> Body:
    fields.implied("format.type", "JSON")
    [retention] = fields.each("retention_policy")
    return named(fields, "flow_log_name") | {
        **fields.same("network_watcher_name", "target_resource_id", "enabled"),
        "storage_account_id": fields.take("storage_id"),
        "version": fields.take("format.version"),
        "retention_policy": Block(retention.same("enabled", "days")),
    }


SPELLINGS: Spellings = {
    "azure.network.ApplicationSecurityGroup": (
        Kind("azurerm_application_security_group", "firewall"),
        _application_security_group,
    ),
    "azure.network.FlowLog": (Kind("azurerm_network_watcher_flow_log", "flow_logs"), _flow_log),
    "azure.network.NatGateway": (Kind("azurerm_nat_gateway", "network"), _nat_gateway),
    "azure.network.NetworkSecurityGroup": (
        Kind("azurerm_network_security_group", "firewall"),
        _network_security_group,
    ),
    "azure.network.PublicIPAddress": (Kind("azurerm_public_ip", "addresses"), _public_ip),
    "azure.network.Route": (Kind("azurerm_route", "network"), _route),
    "azure.network.RouteTable": (Kind("azurerm_route_table", "network"), _route_table),
    "azure.network.Subnet": (Kind("azurerm_subnet", "network"), _subnet),
    "azure.network.VirtualNetwork": (Kind("azurerm_virtual_network", "network"), _virtual_network),
    "azure.network.get_public_ip_address": (Kind("azurerm_public_ip", "addresses"), _found_public_ip),
    "azure.resources.ResourceGroup": (Kind("azurerm_resource_group", "network"), _resource_group),
    "azure.storage.StorageAccount": (Kind("azurerm_storage_account", "flow_logs"), _storage_account),
}
