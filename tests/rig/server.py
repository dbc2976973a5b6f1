"""What the three clouds' servers have in common."""

from contextlib import ExitStack

from tests.rig.loopback import Proxy, serving
from tests.rig.tofu import Tofu


class Server:
    """Each cloud adds `name`, `start()`, `resources` ({id: document}) and `requests` ({id: [Write]})."""

    def __init__(self):
        self.running = ExitStack()
        self.environment = {}
        self.proxy = self.serve(Proxy())
        self.environment |= {"HTTP_PROXY": self.proxy.url, "HTTPS_PROXY": self.proxy.url}

    def serve(self, listener):
        return self.running.enter_context(serving(listener))

    def tofu(self, folder, **environment):
        """A driver for a folder, not yet initialised."""
        return Tofu(folder, self.environment | environment)
