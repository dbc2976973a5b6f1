"""A made-up cloud, with the least that a cloud needs. Each part of `Driver` is in the file of its name."""

from triptych.core.driver import Driver
from triptych.core.symbols import Symbol

toy = Symbol("toy")
"""Stands in for `pulumi_toy`, so that planning imports no SDK."""

DRIVER = Driver(
    name="toy",
    title="Toy Cloud",
    plugin="toy",
    region_key="toy:region",
    native_keys=("toy",),
    url_schemes=(),
    credential_prefixes=("TOY_",),
    sandbox_environment=lambda home: {},
)
