"""Where NAT can outlast the loss of a zone."""

from triptych.catalog.data import read_data
from triptych.catalog.regions import Region


def has_zone_redundant_nat(region: Region) -> bool:
    """Only Azure needs a kind of gateway for it that some regions lack."""
    return (
        region.cloud != "azure" or region.name not in read_data("azure", "nat")["without_standard_v2"].split()
    )
