"""A fresh cloud for a test."""

from contextlib import contextmanager

from tests.rig.aws import Aws
from tests.rig.azure import Azure
from tests.rig.gcp import Gcp

CLOUDS = {"aws": Aws, "gcp": Gcp, "azure": Azure}


@contextmanager
def cloud(name):
    """Starts an empty server. Its `tofu(folder)` gives a driver whose provider talks to it."""
    server = CLOUDS[name]()
    with server.running:
        server.start()
        yield server
