"""How AWS names its instance types."""

from triptych.catalog.machines import CatalogDriver

_SMALL_SIZES = {1: "medium", 2: "large", 4: "xlarge"}

CATALOG = CatalogDriver(
    family_of=lambda name: name.partition(".")[0],
    size_name=lambda vcpus: _SMALL_SIZES.get(vcpus, f"{vcpus // 4}xlarge"),
    custom_type=lambda _: None,
    resize_obstacle=lambda *_: None,
)
