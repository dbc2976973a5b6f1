"""The rules of a Standard load balancer."""

from tests.rig.loopback import ApiError


def rule(manager, rule, previous):
    def pools(settings):
        named = [settings.get("backendAddressPool"), *(settings.get("backendAddressPools") or [])]
        return {each["id"] for each in named if each}

    ours = rule["properties"]
    if ours["frontendPort"] > 65534:
        raise ApiError(400, "PortValueIsOutOfRange", f"{rule['id']} has a frontend port over 65534")
    ours["backendAddressPools"] = [{"id": each} for each in sorted(pools(ours))]
    for other in manager.listing(rule["id"].rpartition("/")[0]):
        theirs = other["properties"]
        same = all(theirs[name] == ours[name] for name in ("protocol", "backendPort"))
        if other["id"] != rule["id"] and same and pools(theirs) & pools(ours):
            raise ApiError(400, "RulesUseSameBackendPortProtocolAndPool", f"{rule['id']} and {other['id']}")


def check_pools(manager, configuration):
    """An interface may be behind one public balancer and one internal one."""
    pools = configuration["properties"].get("loadBalancerBackendAddressPools") or []
    balancers = {each["id"].rsplit("/", 2)[0] for each in pools}
    frontends = [manager.listing(f"{each}/frontendIPConfigurations")[0] for each in balancers]
    if len({"publicIPAddress" in each["properties"] for each in frontends}) < len(balancers):
        raise ApiError(400, "NicReferencesMultipleLoadBalancersOfSameType", configuration["id"])
