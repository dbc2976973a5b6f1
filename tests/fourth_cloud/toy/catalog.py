"""Machine types have names such as `brick-2`, and any can be resized to any other."""

from triptych.catalog.machines import CatalogDriver

CATALOG = CatalogDriver(
    family_of=lambda name: name.partition("-")[0],
    size_name=str,
    custom_type=lambda name: None,
    resize_obstacle=lambda old, new: None,
)
