"""How a cloud names and resizes its machine types, beyond what its data files say."""

from collections.abc import Callable
from dataclasses import dataclass

from triptych.catalog.machines import MachineType


@dataclass(frozen=True, kw_only=True)
class CatalogDriver:
    family_of: Callable[[str], str]
    """Reads a type's family from its name."""
    size_name: Callable[[int], str]
    """Spells a count of vCPUs for `{size}` in a type's name."""
    custom_type: Callable[[str], MachineType | None]
    """Makes the unlisted type that a lower-case name describes, if it describes one."""
    resize_obstacle: Callable[[MachineType, MachineType], str | None]
    """Says in a clause what stops a resize in place on this cloud alone."""
