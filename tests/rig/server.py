"""What the three clouds' servers have in common."""

from contextlib import ExitStack

from tests.rig.loopback import Proxy, serving
from tests.rig.tofu import Tofu


class Server:
    """Each cloud adds `name`, `start()`, `resources` ({id: document}), `requests` ({id: [Write]}),
    `balanced_machines()` (ids), `probes`, `calls` (each request) and `hierarchy` ({id: Member}),
    whose root is `r-ab12`, `organizations/123456789012` or `mg-root`.
    """

    def __init__(self):
        self.running = ExitStack()
        self.environment = {}
        self.proxy = self.serve(Proxy())
        self.environment |= {"HTTP_PROXY": self.proxy.url, "HTTPS_PROXY": self.proxy.url}

    def serve(self, listener):
        return self.running.enter_context(serving(listener))

    def add_account(self, account_id, name="Existing"):
        """Puts an account, project or subscription under the root, as if someone else had made it."""
        self.hierarchy.place(account_id, "account", name, self.hierarchy.root)

    def tofu(self, folder, **environment):
        """A driver for a folder, not yet initialised."""
        return Tofu(folder, self.environment | environment)
