"""How Azure names and resizes its machine sizes."""

import re

from triptych.catalog.machines import CatalogDriver, MachineType

_NAME = re.compile(r"(?:Standard|Basic)_([A-Z]+)[0-9-]+(.*)")


def _resize_obstacle(old: MachineType, new: MachineType) -> str | None:
    # Azure switches Trusted Launch in a step of its own, not during a resize.
    if old.secure_boot != new.secure_boot:
        return f"only {(old if old.secure_boot else new).name} supports Trusted Launch"
    return None


CATALOG = CatalogDriver(
    family_of=lambda name: _NAME.sub(r"\1\2", name).replace("_", ""),
    size_name=str,
    custom_type=lambda _: None,
    resize_obstacle=_resize_obstacle,
)
