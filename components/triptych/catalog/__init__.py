"""Reads each cloud's regions, zones, machine types and images. `docs/clouds.md` describes them."""

from triptych.catalog.data import Arch
from triptych.catalog.images import IMAGES, Image, find_image, list_images
from triptych.catalog.machines import MachineType, find_type, list_types, resize_obstacle
from triptych.catalog.neutral import NAMED_SIZES
from triptych.catalog.regions import (
    Region,
    Zone,
    all_region_names,
    find_region,
    list_places,
    list_regions,
    refuse_unsupported_region,
)
from triptych.catalog.sizes import choose_type

__all__ = [
    "IMAGES",
    "NAMED_SIZES",
    "Arch",
    "Image",
    "MachineType",
    "Region",
    "Zone",
    "all_region_names",
    "choose_type",
    "find_image",
    "find_region",
    "find_type",
    "list_images",
    "list_places",
    "list_regions",
    "list_types",
    "refuse_unsupported_region",
    "resize_obstacle",
]
