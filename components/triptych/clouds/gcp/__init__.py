"""All that Triptych knows of GCP."""

from typing import TYPE_CHECKING

from triptych.core.driver import Driver
from triptych.core.graph import Symbol

__all__ = ["DRIVER", "gcp"]

if TYPE_CHECKING:
    import pulumi_gcp as gcp
else:
    gcp = Symbol("gcp")

DRIVER = Driver(
    name="gcp",
    title="GCP",
    plugin="gcp",
    region_key="gcp:region",
    native_keys=("gcp",),
    url_schemes=("gs", "gcpkms"),
)
