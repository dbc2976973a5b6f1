"""Azure. Respells each azure-native resource for azurerm, and adds no value or default of its own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from triptych.expressions import Text, join
from triptych.graph import Graph, Key, Node, Ref
from triptych.terraform.hcl import Block
from triptych.terraform.native_fields import Fields
from triptych.terraform.resource import Kind, Resource, addresses

KINDS = {
    "azure.compute.Disk": Kind("azurerm_managed_disk", "volumes"),
    "azure.compute.VirtualMachine": Kind("azurerm_linux_virtual_machine", "machines"),
    "azure.network.ApplicationSecurityGroup": Kind("azurerm_application_security_group", "firewall"),
    "azure.network.FlowLog": Kind("azurerm_network_watcher_flow_log", "flow_logs"),
    "azure.network.NatGateway": Kind("azurerm_nat_gateway", "network"),
    "azure.network.NetworkInterface": Kind("azurerm_network_interface", "addresses"),
    "azure.network.NetworkSecurityGroup": Kind("azurerm_network_security_group", "firewall"),
    "azure.network.PublicIPAddress": Kind("azurerm_public_ip", "addresses"),
    "azure.network.Subnet": Kind("azurerm_subnet", "network"),
    "azure.network.VirtualNetwork": Kind("azurerm_virtual_network", "network"),
    "azure.resources.ResourceGroup": Kind("azurerm_resource_group", "network"),
    "azure.storage.StorageAccount": Kind("azurerm_storage_account", "flow_logs"),
}
# What azure-native says with one argument, azurerm says with a resource.
LINKS = {
    "applicationSecurityGroups": Kind(
        "azurerm_network_interface_application_security_group_association", "firewall"
    ),
    "dataDisks": Kind("azurerm_virtual_machine_data_disk_attachment", "volumes"),
    "natGateway": Kind("azurerm_subnet_nat_gateway_association", "network"),
    "networkSecurityGroup": Kind("azurerm_network_interface_security_group_association", "firewall"),
    "publicIpAddresses": Kind("azurerm_nat_gateway_public_ip_association", "network"),
}
OUTPUTS = {"ip_configurations.0.private_ip_address": "private_ip_address"}
_IGNORED = {
    "storage_profile.image_reference": ["source_image_id", "source_image_reference"],
    "os_profile.custom_data": ["custom_data"],
    "os_profile.linux_configuration.ssh": ["admin_ssh_key"],
}
Body = dict[str, Any]


def resources(graph: Graph) -> Iterator[Resource]:
    spelt = {key: _Spelling(node) for key, node in graph.nodes.items()}

    def links_of(value: object, *keys: Key) -> list[str]:
        """Under Pulumi a resource is not ready until its links are, so whatever uses it waits for them."""
        used = [*(ref.key for ref in graph.references(value)), *keys]
        return sorted({link.address for key in used for link in spelt[key].links})

    for key, spelling in spelt.items():
        node = spelling.node
        yield Resource(
            KINDS[key.type],
            key.name,
            spelling.body,
            node,
            import_id=key.ref(),
            after=[*addresses(node.after, KINDS), *links_of(node.args, *node.after)],
            ignore=[name for path in node.ignore for name in _IGNORED[path]],
        )
        for link in spelling.links:
            others = [value for value in link.body.values() if value != key.ref()]
            yield replace(link, after=links_of(others))


class _Spelling:
    def __init__(self, node: Node) -> None:
        self.node = node
        self.links: list[Resource] = []
        self.fields = Fields(node.args)
        self.body = _SPELLINGS[node.key.type](self.fields, self)
        self.body["tags"] = self.fields.take("tags")
        self.fields.finish()

    def link(self, argument: str, import_id: Text, body: Body, name: str | None = None) -> None:
        why = f"under Pulumi this is `{argument}` of the {self.node.key.type.rpartition('.')[2]} {self.node.key.name}"
        self.links.append(
            Resource(LINKS[argument], name or self.node.key.name, body, self.node, import_id, why_no_twin=why)
        )

    @property
    def id(self) -> Ref:
        return self.node.key.ref()


def _named(fields: Fields, name: str) -> Body:
    return {"name": fields.take(name), **fields.same("resource_group_name", "location")}


def _zone(fields: Fields) -> str | None:
    [zone] = fields.take("zones") or [None]
    return zone and str(zone)


def _resource_group(fields: Fields, _: _Spelling) -> Body:
    return {"name": fields.take("resource_group_name"), **fields.same("location")}


def _virtual_network(fields: Fields, _: _Spelling) -> Body:
    return _named(fields, "virtual_network_name") | {
        "address_space": fields.take("address_space.address_prefixes")
    }


def _subnet(fields: Fields, subnet: _Spelling) -> Body:
    if gateway := fields.take("nat_gateway.id"):
        subnet.link("natGateway", subnet.id, {"subnet_id": subnet.id, "nat_gateway_id": gateway})
    return _named(fields, "subnet_name") | {
        **fields.same("virtual_network_name"),
        "address_prefixes": [fields.take("address_prefix")],
        "default_outbound_access_enabled": fields.take("default_outbound_access"),
    }


def _public_ip(fields: Fields, _: _Spelling) -> Body:
    return _named(fields, "public_ip_address_name") | {
        "sku": fields.take("sku.name"),
        "allocation_method": fields.take("public_ip_allocation_method"),
        **fields.same("zones"),
    }


def _nat_gateway(fields: Fields, gateway: _Spelling) -> Body:
    [address] = [each.take("id") for each in fields.each("public_ip_addresses")]
    body = {"nat_gateway_id": gateway.id, "public_ip_address_id": address}
    gateway.link("publicIpAddresses", join(gateway.id, "|", address), body)
    return _named(fields, "nat_gateway_name") | {"sku_name": fields.take("sku.name")}


def _application_security_group(fields: Fields, _: _Spelling) -> Body:
    return _named(fields, "application_security_group_name")


def _network_security_group(fields: Fields, _: _Spelling) -> Body:
    rules = []
    for rule in fields.each("security_rules"):
        groups = [group.take("id") for group in rule.each("source_application_security_groups")]
        body = rule.same("name", "priority", "direction", "access", "protocol")
        body |= rule.same("source_address_prefix", "source_address_prefixes", "source_port_range")
        body |= rule.same("destination_address_prefix", "destination_port_range", "destination_port_ranges")
        rules.append(Block(body | {"source_application_security_group_ids": groups or None}))
    return _named(fields, "network_security_group_name") | {"security_rule": rules}


def _network_interface(fields: Fields, interface: _Spelling) -> Body:
    def associate(what: str, argument: str, group: Ref, name: str | None = None) -> None:
        body = {"network_interface_id": interface.id, f"{what}_id": group}
        interface.link(argument, join(interface.id, "|", group), body, name)

    associate("network_security_group", "networkSecurityGroup", fields.take("network_security_group.id"))
    [address] = fields.each("ip_configurations")
    for membership in address.each("application_security_groups"):
        group = membership.take("id")
        name = f"{interface.node.key.name}-{group.key.name.rpartition('-')[2]}"
        associate("application_security_group", "applicationSecurityGroups", group, name)
    configuration = {
        **address.same("name"),
        "subnet_id": address.take("subnet.id"),
        "private_ip_address_allocation": address.take("private_ip_allocation_method"),
        "public_ip_address_id": address.take("public_ip_address.id"),
    }
    return _named(fields, "network_interface_name") | {"ip_configuration": Block(configuration)}


def _disk(fields: Fields, _: _Spelling) -> Body:
    return _named(fields, "disk_name") | {
        "zone": _zone(fields),
        "storage_account_type": fields.take("sku.name"),
        "create_option": fields.take("creation_data.create_option"),
        **fields.same("disk_size_gb", "disk_iops_read_write", "network_access_policy"),
        "disk_mbps_read_write": fields.take("disk_m_bps_read_write"),
        "public_network_access_enabled": fields.take("public_network_access") == "Enabled",
    }


def _virtual_machine(fields: Fields, machine: _Spelling) -> Body:
    [system], [storage] = fields.each("os_profile"), fields.each("storage_profile")
    [boot], [image] = storage.each("os_disk"), storage.each("image_reference")
    for disk in storage.each("data_disks"):
        _attach(disk, machine)
    boot.implied("create_option", "FromImage")
    boot.implied("delete_option", "Delete")
    fields.implied("security_profile.security_type", "TrustedLaunch")
    login, image_id = system.take("admin_username"), image.take("id")
    keys = system.each("linux_configuration.ssh.public_keys")
    for key in keys:
        key.implied("path", f"/home/{login}/.ssh/authorized_keys")
    boot_type = {"storage_account_type": boot.take("managed_disk.storage_account_type")}
    return _named(fields, "vm_name") | {
        "zone": _zone(fields),
        "size": fields.take("hardware_profile.vm_size"),
        "network_interface_ids": [
            each.take("id") for each in fields.each("network_profile.network_interfaces")
        ],
        **system.same("computer_name", "custom_data"),
        "admin_username": login,
        "disable_password_authentication": system.take("linux_configuration.disable_password_authentication"),
        "secure_boot_enabled": fields.take("security_profile.uefi_settings.secure_boot_enabled"),
        "vtpm_enabled": fields.take("security_profile.uefi_settings.v_tpm_enabled"),
        "source_image_id": image_id,
        "source_image_reference": None
        if image_id
        else Block(image.same("publisher", "offer", "sku", "version")),
        "plan": [Block(plan.same("publisher", "product", "name")) for plan in fields.each("plan")] or None,
        "os_disk": Block(boot.same("name", "caching", "disk_size_gb") | boot_type),
        "admin_ssh_key": [Block({"username": login, "public_key": key.take("key_data")}) for key in keys],
    }


def _attach(disk: Fields, machine: _Spelling) -> None:
    disk.implied("delete_option", "Detach")
    volume: Ref = disk.take("managed_disk.id")
    body = {
        "virtual_machine_id": machine.id,
        "managed_disk_id": volume,
        **disk.same("lun", "caching", "create_option"),
    }
    machine.link("dataDisks", join(machine.id, "/dataDisks/", volume.key.ref("name")), body, volume.key.name)


def _storage_account(fields: Fields, _: _Spelling) -> Body:
    tier, replication = fields.take("sku.name").split("_")
    rules = {
        "default_action": fields.take("network_rule_set.default_action"),
        "bypass": [fields.take("network_rule_set.bypass")],
    }
    return _named(fields, "account_name") | {
        "account_kind": fields.take("kind"),
        "account_tier": tier,
        "account_replication_type": replication,
        "https_traffic_only_enabled": fields.take("enable_https_traffic_only"),
        "min_tls_version": fields.take("minimum_tls_version"),
        "allow_nested_items_to_be_public": fields.take("allow_blob_public_access"),
        "network_rules": Block(rules),
    }


def _flow_log(fields: Fields, _: _Spelling) -> Body:
    fields.implied("format.type", "JSON")
    [retention] = fields.each("retention_policy")
    return _named(fields, "flow_log_name") | {
        **fields.same("network_watcher_name", "target_resource_id", "enabled"),
        "storage_account_id": fields.take("storage_id"),
        "version": fields.take("format.version"),
        "retention_policy": Block(retention.same("enabled", "days")),
    }


_SPELLINGS: dict[str, Callable[[Fields, _Spelling], Body]] = {
    "azure.compute.Disk": _disk,
    "azure.compute.VirtualMachine": _virtual_machine,
    "azure.network.ApplicationSecurityGroup": _application_security_group,
    "azure.network.FlowLog": _flow_log,
    "azure.network.NatGateway": _nat_gateway,
    "azure.network.NetworkInterface": _network_interface,
    "azure.network.NetworkSecurityGroup": _network_security_group,
    "azure.network.PublicIPAddress": _public_ip,
    "azure.network.Subnet": _subnet,
    "azure.network.VirtualNetwork": _virtual_network,
    "azure.resources.ResourceGroup": _resource_group,
    "azure.storage.StorageAccount": _storage_account,
}
