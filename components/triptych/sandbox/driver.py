"""What a cloud gives the sandbox and the mocks."""

from dataclasses import dataclass

from triptych.core.driver import Driver, all_drivers
from triptych.sandbox.provider.console import CloudConsole
from triptych.sandbox.provider.standin import Standin


@dataclass(frozen=True, kw_only=True)
class StandinDriver:
    provider: type[Standin]
    console: type[CloudConsole] | None
    """Changes its machines outside Pulumi, to rehearse drift. With None, `Console` finds no machine of it."""


def driver_of(package: str) -> Driver | None:
    """Returns the driver of the cloud whose provider has this name, if any has."""
    return next((driver for driver in all_drivers() if driver.plugin == package), None)


def standin_for(package: str) -> type[Standin]:
    driver = driver_of(package)
    return driver.standin.provider if driver else Standin
