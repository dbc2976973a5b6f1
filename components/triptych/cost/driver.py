"""How a cloud bills, beyond what its price list says."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class PriceDriver:
    """How a cloud bills, beyond what its price list says."""
