"""A stand-in for GCP's provider. It checks the rest of this package, so it reads none of it."""

from triptych.clouds.gcp.standin.console import GcpConsole
from triptych.clouds.gcp.standin.provider import GcpStandin
from triptych.sandbox.driver import StandinDriver

STANDIN = StandinDriver(provider=GcpStandin, console=GcpConsole)
