"""What GCP's values look like, where no stand-in models them."""

from triptych.catalog import list_regions
from triptych.clouds.gcp.standin.ids import API
from triptych.sandbox.provider.draft import decimal_digits
from triptych.sandbox.provider.made_up import Blank, Vocabulary


def _region(blank: Blank) -> str:
    return blank.place["region"] or "us-central1"


def _zone(blank: Blank) -> str:
    region = _region(blank)
    zones = [zone.name for known in list_regions("gcp") if known.name == region for zone in known.zones]
    return zones[blank.index % len(zones)] if zones else f"{region}-{'abc'[blank.index % 3]}"


def _email(blank: Blank) -> str:
    """The same for an account's `email` as for its `member`."""
    name = blank.owner.rpartition("/")[2]
    return name if "@" in name else f"{name}@{blank.place['project']}.iam.gserviceaccount.com"


def _link(path: str, blank: Blank) -> str:
    return API + f"projects/{blank.place['project']}/{path}/{blank.word}"


VOCABULARY = Vocabulary(
    {
        "project(_id)?": lambda blank: blank.place["project"],
        "region": _region,
        r"zone|getZones\.name": _zone,
        "number|numeric_id|unique_id|instance_id|org_id": lambda blank: decimal_digits(blank.digits),
        "email(_address)?": _email,
        "member": lambda blank: f"serviceAccount:{_email(blank)}",
        "network": lambda blank: _link("global/networks", blank),
        "subnetwork|subnetworks_self_link": lambda blank: _link(
            f"regions/{_region(blank)}/subnetworks", blank
        ),
        r"self_link(_unique)?": lambda blank: API + blank.owner,
        r"compute\.\w*Address\.address|gateway_address": lambda blank: f"192.0.2.{blank.octet}",
        r"storage\.Bucket\.url": lambda blank: f"gs://{blank.owner.rpartition('/')[2]}",
        "connection_name": lambda blank: (
            f"{blank.place['project']}:{_region(blank)}:{blank.owner.rpartition('/')[2]}"
        ),
    },
    always_set=("network_interface.network_ip", "network_interface.access_config.nat_ip"),
)
