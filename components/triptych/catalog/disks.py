"""Where a type of disk is offered."""

from typing import Any

from triptych.catalog.data import read_data
from triptych.catalog.regions import Region


def offers_disk(region: Region, disk_type: str) -> bool:
    """Whether the region has the type, in one zone at least."""
    offer = _offer(region, disk_type)
    return not offer or region.name in offer["some_zones"] or region.name in offer["throughout"].split()


def most_zones_with_disk(region: Region, disk_type: str) -> int | None:
    """How many of the region's zones have the type, where only some do."""
    count: int | None = _offer(region, disk_type).get("some_zones", {}).get(region.name)
    return count


def _offer(region: Region, disk_type: str) -> dict[str, Any]:
    """Empty for a type that is wherever the machines that take it are."""
    offer: dict[str, Any] = read_data("azure", "disks").get(disk_type, {}) if region.cloud == "azure" else {}
    return offer
