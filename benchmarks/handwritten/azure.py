"""What a careful engineer writes by hand for the groups in groups.json on Azure: the resources that Triptych makes."""

import json
from base64 import b64encode
from pathlib import Path

import pulumi
from pulumi_azure_native import compute, network, resources

KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINRn+0ZuB05CdgewLKnb6NH31RRtpzvgjahFYI9uNL4t"
TYPES = {"small": "Standard_B2als_v2", "large": "Standard_D2as_v5", "4cpu-16gb": "Standard_D4as_v5"}

groups = json.loads(Path("groups.json").read_text())
resource_group = resources.ResourceGroup("main", location="germanywestcentral")
place = {"resource_group_name": resource_group.name, "location": "germanywestcentral"}
vnet = network.VirtualNetwork("main", address_space={"address_prefixes": ["10.0.0.0/16"]}, **place)
static = {"sku": {"name": "Standard"}, "public_ip_allocation_method": "Static", **place}
address = network.PublicIPAddress("nat", **static)
nat = network.NatGateway("nat", sku={"name": "Standard"}, public_ip_addresses=[{"id": address.id}], **place)
in_vnet = {"resource_group_name": resource_group.name, "virtual_network_name": vnet.name}
public = network.Subnet("public", address_prefix="10.0.0.0/20", **in_vnet)
private = network.Subnet(
    "private",
    address_prefix="10.0.16.0/20",
    nat_gateway={"id": nat.id},
    opts=pulumi.ResourceOptions(depends_on=[public]),
    **in_vnet,
)
members = {name: {"id": network.ApplicationSecurityGroup(name, **place).id} for name in ("all", *groups)}
inbound = {"direction": "Inbound", "source_port_range": "*", "destination_address_prefix": "*"}
deny_the_rest = inbound | {
    "name": "deny-the-rest",
    "priority": 4096,
    "access": "Deny",
    "protocol": "*",
    "source_address_prefix": "*",
    "destination_port_range": "*",
}

machines = {}
for group, fields in groups.items():
    allowed = [
        inbound
        | {
            "name": f"allow-{source}",
            "priority": priority,
            "access": "Allow",
            "protocol": "Tcp",
            "source_application_security_groups": [members[source]],
            "destination_port_ranges": list(map(str, ports)),
        }
        for priority, (source, ports) in enumerate(fields.get("allow", {}).items(), 100)
    ]
    rules = network.NetworkSecurityGroup(group, security_rules=[*allowed, deny_the_rest], **place)
    user_data = b64encode(fields["userData"].encode()).decode() if "userData" in fields else None
    for index in range(fields["count"]):
        name, zones = f"{group}-{index}", [str(index % 3 + 1)]
        configuration = {
            "name": "primary",
            "subnet": {"id": (public if fields.get("public") else private).id},
            "application_security_groups": [members["all"], members[group]],
        }
        if fields.get("public"):
            configuration["public_ip_address"] = {"id": network.PublicIPAddress(name, **static).id}
        interface = network.NetworkInterface(
            name, network_security_group={"id": rules.id}, ip_configurations=[configuration], **place
        )
        disks = [
            compute.Disk(
                f"{name}-{label}",
                zones=zones,
                creation_data={"create_option": "Empty"},
                disk_size_gb=int(size.removesuffix("gb")),
                sku={"name": "Premium_LRS"},
                opts=pulumi.ResourceOptions(protect=True),
                **place,
            )
            for label, size in fields.get("volumes", {}).items()
        ]
        machine = compute.VirtualMachine(
            name,
            zones=zones,
            hardware_profile={"vm_size": TYPES[fields.get("size", "small")]},
            network_profile={"network_interfaces": [{"id": interface.id}]},
            os_profile={
                "computer_name": name,
                "admin_username": "ops",
                "custom_data": user_data,
                "linux_configuration": {
                    "disable_password_authentication": True,
                    "ssh": {"public_keys": [{"key_data": KEY, "path": "/home/ops/.ssh/authorized_keys"}]},
                },
            },
            storage_profile={
                "image_reference": {
                    "publisher": "Canonical",
                    "offer": "ubuntu-24_04-lts",
                    "sku": "server",
                    "version": "latest",
                },
                "os_disk": {
                    "create_option": "FromImage",
                    "delete_option": "Delete",
                    "disk_size_gb": 30,
                    "managed_disk": {"storage_account_type": "Premium_LRS"},
                },
                "data_disks": [
                    {"lun": lun, "create_option": "Attach", "managed_disk": {"id": disk.id}}
                    for lun, disk in enumerate(disks)
                ],
            },
            security_profile={
                "security_type": "TrustedLaunch",
                "uefi_settings": {"secure_boot_enabled": True, "v_tpm_enabled": True},
            },
            **place,
        )
        private_ip = interface.ip_configurations.apply(lambda found: found[0].private_ip_address)
        machines[name] = {"id": machine.id, "privateIp": private_ip}
pulumi.export("machines", machines)
