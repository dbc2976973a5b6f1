"""How the policies read a cloud's resources."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class PolicyDriver:
    """How the policies read a cloud's resources."""
