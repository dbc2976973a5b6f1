"""All that Triptych knows of GCP."""

from typing import TYPE_CHECKING

from triptych.core.driver import Driver
from triptych.core.symbols import Symbol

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
    credential_prefixes=("CLOUDSDK_", "GCLOUD_", "GCP_", "GOOGLE_"),
    sandbox_environment=lambda home: {
        "CLOUDSDK_CONFIG": str(home / "gcloud"),
        "GCE_METADATA_HOST": "127.0.0.1:9",
        "GCE_METADATA_IP": "127.0.0.1:9",
    },
)
