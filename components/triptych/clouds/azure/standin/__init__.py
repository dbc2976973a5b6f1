"""A stand-in for Azure's provider. It checks the rest of this package, so it reads none of it."""

from triptych.clouds.azure.standin.console import AzureConsole
from triptych.clouds.azure.standin.provider import AzureStandin
from triptych.sandbox.driver import StandinDriver

STANDIN = StandinDriver(provider=AzureStandin, console=AzureConsole)
