"""Machines, with their interfaces, disks and identities."""

from triptych.clouds.azure.terraform.fields import Fields
from triptych.clouds.azure.terraform.spelling import Body, Spelling, Spellings, named, zone_of
from triptych.core.expressions import join
from triptych.core.graph import Ref
from triptych.terraform.hcl import Block
from triptych.terraform.resource import Kind

_APPLICATION_GROUP = Kind("azurerm_network_interface_application_security_group_association", "firewall")
_DATA_DISKS = Kind("azurerm_virtual_machine_data_disk_attachment", "volumes")
_POOL = Kind("azurerm_network_interface_backend_address_pool_association", "load_balancers")
_SECURITY_GROUP = Kind("azurerm_network_interface_security_group_association", "firewall")


def _network_interface(fields: Fields, interface: Spelling) -> Body:
    own, name = {"network_interface_id": interface.id}, interface.node.key.name
    rules = fields.take("network_security_group.id")
    body = own | {"network_security_group_id": rules}
    interface.link(_SECURITY_GROUP, "networkSecurityGroup", join(interface.id, "|", rules), body)
    [address] = fields.each("ip_configurations")
    configuration = {
        **address.same("name"),
        "subnet_id": address.take("subnet.id"),
        "private_ip_address_allocation": address.take("private_ip_allocation_method"),
        **address.same("private_ip_address"),
        "public_ip_address_id": address.take("public_ip_address.id"),
    }
    for group in (each.take("id") for each in address.each("application_security_groups")):
        interface.link(
            _APPLICATION_GROUP,
            "applicationSecurityGroups",
            join(interface.id, "|", group),
            own | {"application_security_group_id": group},
            f"{name}-{group.key.name.rpartition('-')[2]}",
        )
    for pool in (each.take("id") for each in address.each("load_balancer_backend_address_pools")):
        interface.link(
            _POOL,
            "loadBalancerBackendAddressPools",
            join(interface.id, "/ipConfigurations/", configuration["name"], "|", pool),
            own | {"ip_configuration_name": configuration["name"], "backend_address_pool_id": pool},
            f"{name}-{pool.parts[0].key.name}",
        )
    return named(fields, "network_interface_name") | {
        "ip_forwarding_enabled": fields.take("enable_ip_forwarding"),
        "ip_configuration": Block(configuration),
    }


def _disk(fields: Fields, _: Spelling) -> Body:
    return named(fields, "disk_name") | {
        "zone": zone_of(fields),
        "storage_account_type": fields.take("sku.name"),
        "create_option": fields.take("creation_data.create_option"),
        **fields.same("disk_size_gb", "disk_iops_read_write", "network_access_policy"),
        "disk_mbps_read_write": fields.take("disk_m_bps_read_write"),
        "public_network_access_enabled": fields.take("public_network_access") == "Enabled",
    }


def _virtual_machine(fields: Fields, machine: Spelling) -> Body:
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
    return named(fields, "vm_name") | {
        "zone": zone_of(fields),
        "size": fields.take("hardware_profile.vm_size"),
        "network_interface_ids": [
            each.take("id") for each in fields.each("network_profile.network_interfaces")
        ],
        **system.same("computer_name", "custom_data"),
        "admin_username": login,
        "disable_password_authentication": system.take("linux_configuration.disable_password_authentication"),
        "secure_boot_enabled": fields.take("security_profile.uefi_settings.secure_boot_enabled"),
        "vtpm_enabled": fields.take("security_profile.uefi_settings.v_tpm_enabled"),
        **fields.same("priority", "eviction_policy"),
        "max_bid_price": fields.take("billing_profile.max_price"),
        "virtual_machine_scale_set_id": fields.take("virtual_machine_scale_set.id"),
        "identity": [
            Block({**each.same("type"), "identity_ids": each.take("user_assigned_identities")})
            for each in fields.each("identity")
        ]
        or None,
        "source_image_id": image_id,
        "source_image_reference": None
        if image_id
        else Block(image.same("publisher", "offer", "sku", "version")),
        "plan": [Block(plan.same("publisher", "product", "name")) for plan in fields.each("plan")] or None,
        "os_disk": Block(boot.same("name", "caching", "disk_size_gb") | boot_type),
        "admin_ssh_key": [Block({"username": login, "public_key": key.take("key_data")}) for key in keys],
    }


def _attach(disk: Fields, machine: Spelling) -> None:
    disk.implied("delete_option", "Detach")
    volume: Ref = disk.take("managed_disk.id")
    body = {
        "virtual_machine_id": machine.id,
        "managed_disk_id": volume,
        **disk.same("lun", "caching", "create_option"),
    }
    machine.link(
        _DATA_DISKS,
        "dataDisks",
        join(machine.id, "/dataDisks/", volume.key.ref("name")),
        body,
        volume.key.name,
    )


def _scale_set(fields: Fields, scale_set: Spelling) -> Body:
    # Azure keeps these in a profile, which this one lacks. After an import their defaults would replace it.
    scale_set.ignored += ["extensions_time_budget", "max_bid_price", "priority"]
    fields.implied("orchestration_mode", "Flexible")
    return named(fields, "vm_scale_set_name") | fields.same(
        "zones", "platform_fault_domain_count", "single_placement_group"
    )


def _identity(fields: Fields, _: Spelling) -> Body:
    return named(fields, "resource_name")


def _role_assignment(fields: Fields, _: Spelling) -> Body:
    return fields.same("scope", "role_definition_id", "principal_id", "principal_type")


SPELLINGS: Spellings = {
    "azure.authorization.RoleAssignment": (Kind("azurerm_role_assignment", "identities"), _role_assignment),
    "azure.authorization.get_client_config": (Kind("azurerm_client_config", "identities"), lambda *_: {}),
    "azure.compute.Disk": (Kind("azurerm_managed_disk", "volumes"), _disk),
    "azure.compute.VirtualMachine": (Kind("azurerm_linux_virtual_machine", "machines"), _virtual_machine),
    "azure.compute.VirtualMachineScaleSet": (
        Kind("azurerm_orchestrated_virtual_machine_scale_set", "machines"),
        _scale_set,
    ),
    "azure.managedidentity.UserAssignedIdentity": (
        Kind("azurerm_user_assigned_identity", "identities"),
        _identity,
    ),
    "azure.network.NetworkInterface": (Kind("azurerm_network_interface", "addresses"), _network_interface),
}
