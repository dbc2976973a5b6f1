"""A stand-in for Compute Engine's API."""

from collections import defaultdict

from tests.rig.gcp.compute import Compute
from tests.rig.loopback import Api
from tests.rig.server import Server

PROJECT = "sandbox"


class Gcp(Server):
    """Ids are paths such as `projects/sandbox/global/networks/main`. A NAT is part of its router."""

    name = "gcp"

    def start(self):
        self.requests = defaultdict(list)
        self._compute = Compute(self.requests)
        self.resources = self._compute.resources
        api = self.serve(Api(self._compute.answer, _describe))
        self.environment |= {
            "GOOGLE_PROJECT": PROJECT,
            "GOOGLE_COMPUTE_CUSTOM_ENDPOINT": f"{api.url}/compute/v1/",
        }

    def publish_newer_images(self):
        """Moves every family on to a new image."""
        self._compute.images.publish()


def _describe(error):
    reasons = [{"reason": error.code, "message": str(error)}]
    return {"error": {"code": error.status, "message": str(error), "errors": reasons}}
