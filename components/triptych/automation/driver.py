"""How to read what a cloud's provider reports."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class DriftDriver:
    """How to read what a cloud's provider reports."""
