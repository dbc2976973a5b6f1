"""Reads a load balancer's health with `regionBackendServices.getHealth`, for each of its instance groups.

The provider lends its own token, so its credentials, impersonation and federation all hold as they are.
"""

import os
from collections.abc import Iterator, Sequence
from functools import partial

from triptych.clouds.gcp import gcp
from triptych.core.errors import Refusal
from triptych.engine.health import BalancerOutputs, HealthDriver, LiveMachine, deployed_outputs, passing
from triptych.engine.provider_access import ProviderAccess
from triptych.engine.rest import RestClient

_PERMISSIONS = "`compute.regionBackendServices.get`"


def _healthy(
    provider: ProviderAccess, balancer: BalancerOutputs, machines: Sequence[LiveMachine]
) -> set[str]:
    services = deployed_outputs(balancer, gcp.compute.RegionBackendService, "selfLink")
    client = _client(provider)
    healthy = passing(verdict for service in services for verdict in _verdicts(client, service))
    return {machine.name for machine in machines if _from("zones/", machine.id) in healthy}


def _verdicts(client: RestClient, link: str) -> Iterator[tuple[str, bool]]:
    service = _from("projects/", link)
    # The state's list of instance groups may be old, since this update can add a zone.
    for backend in client.read("GET", service).get("backends", ()):
        answer = client.read("POST", f"{service}/getHealth", {"group": backend["group"]})
        for status in answer.get("healthStatus", ()):
            yield _from("zones/", status["instance"]), status.get("healthState") == "HEALTHY"


def _from(collection: str, link: str) -> str:
    """Cuts off the start of a link, in which the host, the API's version and the project's spelling may vary."""
    return collection + link.rpartition(collection)[2]


def _client(provider: ProviderAccess) -> RestClient:
    if os.environ.get("GOOGLE_API_USE_CLIENT_CERTIFICATE", "").lower() == "true":
        message = "GOOGLE_API_USE_CLIENT_CERTIFICATE asks for mutual TLS, which Triptych cannot use"
        raise Refusal(message, "Unset it, if your organization allows that.")
    domain = provider.text("universeDomain") or "googleapis.com"
    endpoint = provider.text("computeCustomEndpoint", "GOOGLE_COMPUTE_CUSTOM_ENDPOINT")
    is_billed_apart = provider.flag("userProjectOverride", "USER_PROJECT_OVERRIDE")
    headers = {
        "X-Goog-User-Project": is_billed_apart and provider.text("billingProject", "GOOGLE_BILLING_PROJECT"),
        "X-Goog-Request-Reason": provider.text("requestReason", "CLOUDSDK_CORE_REQUEST_REASON"),
    }
    return RestClient(
        provider,
        endpoint or f"https://compute.{domain}/compute/v1",
        provider.ask("gcp:organizations/getClientConfig:getClientConfig", "accessToken"),
        _PERMISSIONS,
        {name: value for name, value in headers.items() if value},
    )


HEALTH = HealthDriver(reader=lambda network, provider: partial(_healthy, provider))
