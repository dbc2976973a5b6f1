"""Load balancers, with their frontends, pools, probes and rules inline."""

from triptych.clouds.azure.standin.network import connect
from triptych.core.wire import dig
from triptych.sandbox.provider.request import Request, require
from triptych.sandbox.provider.standin import TypeRules

_BARRED_FOR_HTTP = {19, 21, 25, 70, 110, 119, 143, 220, 993}


def _balancer(request: Request) -> None:
    connect(request, "frontendIPConfigurations")
    for address in request.store.used_by(request.id, "network.PublicIPAddress"):
        same_sku = dig(address.inputs, "sku", "name") == dig(request.inputs, "sku", "name")
        require(same_sku, f"{address.id} has another SKU than the load balancer")
    for probe in request.inputs.get("probes", []):
        require(
            (probe["protocol"] == "Tcp") != bool(probe.get("requestPath")),
            "an Http or Https probe needs a requestPath, and a Tcp probe takes none",
        )
        require(
            probe["protocol"] != "Http" or probe["port"] not in _BARRED_FOR_HTTP,
            f"an Http probe cannot use port {probe['port']}",
        )
    rules = request.inputs.get("loadBalancingRules", [])
    require(all(rule["frontendPort"] <= 65534 for rule in rules), "a frontendPort runs from 0 to 65534")
    for side, port in (("frontendIPConfiguration", "frontendPort"), ("backendAddressPool", "backendPort")):
        ends = [(dig(rule, side, "id"), rule["protocol"], rule.get(port)) for rule in rules if side in rule]
        require(len(ends) == len(set(ends)), f"two rules have the same {side}, protocol and {port}")


RULES = {"network.LoadBalancer": TypeRules(apply=_balancer, max_name_length=80, immutable=["sku"])}
