"""Reads each cloud's regions, zones, machine types and images. They are in that cloud's `data/` folder."""

from triptych.catalog.data import Arch as Arch
from triptych.catalog.images import IMAGES as IMAGES
from triptych.catalog.images import Image as Image
from triptych.catalog.images import find_image as find_image
from triptych.catalog.images import list_images as list_images
from triptych.catalog.machines import MachineType as MachineType
from triptych.catalog.machines import find_type as find_type
from triptych.catalog.machines import list_types as list_types
from triptych.catalog.machines import resize_obstacle as resize_obstacle
from triptych.catalog.neutral import NAMED_SIZES as NAMED_SIZES
from triptych.catalog.regions import Region as Region
from triptych.catalog.regions import Zone as Zone
from triptych.catalog.regions import all_region_names as all_region_names
from triptych.catalog.regions import find_region as find_region
from triptych.catalog.regions import list_places as list_places
from triptych.catalog.regions import list_regions as list_regions
from triptych.catalog.regions import refuse_unsupported_region as refuse_unsupported_region
from triptych.catalog.sizes import choose_type as choose_type
