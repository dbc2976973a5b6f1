"""The health status of a load balancer's rule: a POST that is accepted, and a result that comes later."""

import re

from tests.rig.documents import strings
from tests.rig.loopback import ApiError
from tests.rig.probes import Probes

_FIRST_VERSION = "2024-03-01"


class Health:
    """Machines go by their private addresses. `reasons` overrides the reason for one that is up."""

    def __init__(self, manager):
        self._manager, self._results = manager, []
        self.probes, self.reasons = Probes(lambda: set(self._pooled("/backendAddressPools/"))), {}

    def answer(self, request):
        if found := re.fullmatch(r".*/operationResults/(\d+)", request.path):
            answers = self._results[int(found[1])]
            return answers.pop(0) if answers[1:] else answers[0]
        found = re.fullmatch(r"((/subscriptions/[^/]+)/.*/loadBalancingRules/[^/]+)/health", request.path)
        if not (found and request.method == "POST"):
            return None
        if request.query.get("api-version", "") < _FIRST_VERSION:
            raise ApiError(400, "InvalidApiVersionParameter", f"Health needs {_FIRST_VERSION} or later")
        if self.probes.is_denied:
            raise ApiError(403, "AuthorizationFailed", "The client does not have authorization")
        pool = self._manager.get(found[1])["properties"]["backendAddressPool"]["id"]
        backends = [self._backend(address) for address in self._pooled(pool)]
        self._results.append([(202, None), (200, {"loadBalancerBackendAddresses": backends})])
        result = f"{found[2]}/providers/Microsoft.Network/locations/here/operationResults"
        return 202, None, {"Location": f"https://{request.host}{result}/{len(self._results) - 1}"}

    def _backend(self, address):
        if not self.probes.passes(address):
            return {"ipAddress": address, "state": "Down", "reason": "Down_Probe_HttpNoResponse"}
        return {"ipAddress": address, "state": "Up", "reason": self.reasons.get(address, "Up_Probe_Success")}

    def _pooled(self, pool):
        interfaces = (each for key, each in self._manager.resources.items() if "/networkInterfaces/" in key)
        configurations = (
            each for one in interfaces for each in one["properties"].get("ipConfigurations", ())
        )
        return [
            each["properties"]["privateIPAddress"]
            for each in configurations
            if any(pool.lower() in text.lower() for text in strings(each))
        ]
