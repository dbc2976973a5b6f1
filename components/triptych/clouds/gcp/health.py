"""Reads a load balancer's health with `regionBackendServices.getHealth`, for each of its instance groups.

The provider lends its own token, so its credentials, impersonation and federation all hold as they are.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from triptych.clouds.gcp import gcp
from triptych.clouds.gcp.api import compute_client, link_from
from triptych.engine.health import BalancerOutputs, HealthDriver, LiveMachine, deployed_outputs, passing
from triptych.engine.provider_access import ProviderAccess
from triptych.engine.rest import RestClient

_PERMISSIONS = "`compute.regionBackendServices.get`"


def _healthy(
    provider: ProviderAccess, balancer: BalancerOutputs, machines: Sequence[LiveMachine]
) -> set[str]:
    services = deployed_outputs(balancer, gcp.compute.RegionBackendService, "selfLink")
    client = compute_client(provider, _PERMISSIONS)
    healthy = passing(verdict for service in services for verdict in _verdicts(client, service))
    return {machine.name for machine in machines if link_from("zones/", machine.id) in healthy}


def _verdicts(client: RestClient, link: str) -> Iterator[tuple[str, bool]]:
    service = link_from("projects/", link)
    # The state's list of instance groups may be old, since this update can add a zone.
    for backend in client.read("GET", service).get("backends", ()):
        answer = client.read("POST", f"{service}/getHealth", {"group": backend["group"]})
        for status in answer.get("healthStatus", ()):
            yield link_from("zones/", status["instance"]), status.get("healthState") == "HEALTHY"


HEALTH = HealthDriver(reader=lambda network, provider: partial(_healthy, provider))
