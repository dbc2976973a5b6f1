"""What Azure fills in when a resource is written. `previous` is None for a new one."""

from tests.rig.azure.storage import complete_account
from tests.rig.documents import free_address

# Kinds that must exist before another resource names them. Images are left out: they belong to others.
REFERABLE = {
    "applicationSecurityGroups",
    "disks",
    "natGateways",
    "networkInterfaces",
    "networkSecurityGroups",
    "publicIPAddresses",
    "storageAccounts",
    "subnets",
    "virtualNetworks",
}


def _virtual_network(manager, network, previous):
    """Azure makes a region's watcher along with the first network there."""
    group = network["id"].partition("/resourceGroups/")[0] + "/resourceGroups/NetworkWatcherRG"
    watcher = f"{group}/providers/Microsoft.Network/networkWatchers/NetworkWatcher_{network['location']}"
    for resource_id in (group, watcher):
        if not manager.find(resource_id):
            manager.store(resource_id, {"location": network["location"]})


def _public_address(manager, address, previous):
    kept = previous and previous["properties"]["ipAddress"]
    address["properties"]["ipAddress"] = kept or free_address(manager.resources)


def _security_group(manager, group, previous):
    for rule in group["properties"].setdefault("securityRules", []):
        rule["id"] = f"{group['id']}/securityRules/{rule['name']}"


def _interface(manager, interface, previous):
    earlier = previous["properties"]["ipConfigurations"] if previous else []
    addresses = {
        each["properties"]["subnet"]["id"]: each["properties"]["privateIPAddress"] for each in earlier
    }
    for number, configuration in enumerate(interface["properties"]["ipConfigurations"]):
        configuration["id"] = f"{interface['id']}/ipConfigurations/{configuration['name']}"
        settings = configuration["properties"]
        settings["primary"] = number == 0
        if settings.get("privateIPAllocationMethod") != "Static":
            subnet_id = settings["subnet"]["id"]
            subnet = manager.get(subnet_id)["properties"]
            cidr = subnet.get("addressPrefix") or subnet["addressPrefixes"][0]
            settings["privateIPAddress"] = addresses.get(subnet_id) or free_address(manager.resources, cidr)


def _virtual_machine(manager, machine, previous):
    settings = machine["properties"]
    settings["osProfile"].pop("customData", None)  # Azure never returns it
    if not settings.get("additionalCapabilities"):
        settings.pop("additionalCapabilities", None)
    disks = settings["storageProfile"]
    disks.setdefault("dataDisks", [])
    if previous is None:
        _create_os_disk(manager, machine, disks["osDisk"])


def _create_os_disk(manager, machine, disk):
    name = disk.setdefault("name", f"{machine['name']}_OsDisk")
    disk_id = disk["managedDisk"]["id"] = f"{machine['id'].rsplit('/', 2)[0]}/disks/{name}"
    settings = {
        "diskSizeGB": disk.setdefault("diskSizeGB", 30),
        "creationData": {"createOption": "FromImage"},
    }
    sku = {"name": disk["managedDisk"]["storageAccountType"]}
    manager.store(disk_id, {"location": machine["location"], "sku": sku, "properties": settings})


def _disk(manager, disk, previous):
    """A machine reports its OS disk's size too."""
    for user in map(manager.get, manager.users(disk["id"])):
        os_disk = user["properties"]["storageProfile"]["osDisk"]
        if os_disk["name"] == disk["name"]:
            os_disk["diskSizeGB"] = disk["properties"]["diskSizeGB"]


COMPLETIONS = {
    "disks": _disk,
    "networkInterfaces": _interface,
    "networkSecurityGroups": _security_group,
    "publicIPAddresses": _public_address,
    "storageAccounts": complete_account,
    "virtualMachines": _virtual_machine,
    "virtualNetworks": _virtual_network,
}
