"""Reads a load balancer's health from the health status of its rules. The metric `DipAvailability` would lag.

See learn.microsoft.com/azure/load-balancer/load-balancer-manage-health-status. The provider lends its own token,
so a secret, a certificate, OIDC, a managed identity and the CLI's login all hold as they are.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from triptych.clouds.azure import azure
from triptych.core.errors import Refusal
from triptych.core.wire import dig
from triptych.engine.health import BalancerOutputs, HealthDriver, LiveMachine, deployed_outputs, passing
from triptych.engine.provider_access import ProviderAccess
from triptych.engine.rest import RestClient

_VERSION = "api-version=2024-05-01"
_PERMISSIONS = (
    "`Microsoft.Network/loadBalancers/read` and `Microsoft.Network/loadBalancers/loadBalancingRules/health/action`,"
    " and on the subscription `Microsoft.Network/locations/operationResults/read`"
)
_MANAGERS = {
    "public": "https://management.azure.com",
    "usgovernment": "https://management.usgovcloudapi.net",
    "china": "https://management.chinacloudapi.cn",
}
# With these reasons a machine is up whatever the probe says, or has not been probed yet.
_UNPROBED = ("Up_Probe_AllDownIsUp", "Up_Admin", "NA")


def _healthy(
    provider: ProviderAccess, balancer: BalancerOutputs, machines: Sequence[LiveMachine]
) -> set[str]:
    [balancer_id] = deployed_outputs(balancer, azure.network.LoadBalancer, "id")
    manager = _manager(provider)
    token = provider.ask("azure-native:authorization:getClientToken", "token")
    healthy = passing(_verdicts(RestClient(provider, manager, token, _PERMISSIONS), balancer_id))
    return {machine.name for machine in machines if machine.private_ip in healthy}


def _verdicts(client: RestClient, balancer_id: str) -> Iterator[tuple[str, bool]]:
    # The state's list of rules may be old, since this update can change the ports.
    rules = dig(client.read("GET", f"{balancer_id}?{_VERSION}"), "properties", "loadBalancingRules") or ()
    # Rules that share a probe and a pool have the same answer, and each answer is slow.
    distinct = {
        (probe, dig(rule, "properties", "backendAddressPool", "id")): rule["name"]
        for rule in rules
        if (probe := dig(rule, "properties", "probe", "id"))
    }
    if not distinct:
        raise Refusal(
            "its load balancer has no rule with a probe", "Restore the load balancer's rules first."
        )
    for name in distinct.values():
        answer = client.read("POST", f"{balancer_id}/loadBalancingRules/{name}/health?{_VERSION}")
        for backend in answer.get("loadBalancerBackendAddresses") or ():
            if address := backend.get("ipAddress"):  # A machine that is turned off has empty values.
                yield address, backend.get("state") == "Up" and backend.get("reason") not in _UNPROBED


def _manager(provider: ProviderAccess) -> str:
    """Finds Resource Manager's endpoint in the provider's cloud."""
    if endpoint := provider.text("resourceManagerEndpoint", "ARM_RESOURCE_MANAGER_ENDPOINT"):
        return endpoint
    if host := provider.text("metadataHost", "ARM_METADATA_HOSTNAME"):
        directory = RestClient(provider, f"https://{host}", None, _PERMISSIONS)
        return str(directory.read("GET", "metadata/endpoints?api-version=2022-09-01")["resourceManager"])
    environment = provider.text("environment", "ARM_ENVIRONMENT", "AZURE_ENVIRONMENT") or "public"
    # The CLI's names, such as AzureCloud and AzureChinaCloud, are valid too.
    name = environment.lower().removeprefix("azure").removesuffix("cloud") or "public"
    if name not in _MANAGERS:
        remedy = f"Use one of {', '.join(_MANAGERS)}, or set `metadataHost`."
        raise Refusal(f"the provider's environment '{environment}' is not known", remedy)
    return _MANAGERS[name]


HEALTH = HealthDriver(reader=lambda network, provider: partial(_healthy, provider))
