"""Azure ignores the case of an id's fixed words, and does not always return the same one. azurerm insists on it."""

_WORDS = {
    word.lower(): word
    for word in (
        *("subscriptions", "resourceGroups", "providers"),
        *("Microsoft.Authorization", "Microsoft.ManagedIdentity", "Microsoft.Management"),
        *("Microsoft.Compute", "Microsoft.Network", "Microsoft.Storage"),
        *("virtualNetworks", "subnets", "natGateways", "publicIPAddresses", "networkInterfaces"),
        *("networkSecurityGroups", "applicationSecurityGroups", "networkWatchers", "flowLogs"),
        *("loadBalancers", "routeTables", "routes", "storageAccounts"),
        *("virtualMachines", "virtualMachineScaleSets", "disks", "galleries", "images", "versions"),
        *("userAssignedIdentities", "roleAssignments", "managementGroups"),
    )
}


def canonical_id(resource_id: str) -> str:
    """Returns the id in azurerm's case. Kinds and names take turns in it, and names stay as they are."""
    steps = resource_id.split("/")
    for index, step in enumerate(steps):
        is_kind = index % 2 == 1
        if is_kind or (index > 0 and steps[index - 1] == "providers"):
            steps[index] = _WORDS.get(step.lower(), step)
    return "/".join(steps)
