"""How a cloud's Pulumi provider is named and set up."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ProviderDriver:
    """How a cloud's Pulumi provider is named and set up."""
