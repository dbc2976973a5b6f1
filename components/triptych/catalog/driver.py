"""How a cloud names its regions and machine types, beyond what its data files say."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class CatalogDriver:
    """How a cloud names its regions and machine types, beyond what its data files say."""
