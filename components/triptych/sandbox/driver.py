"""A cloud's stand-in provider, for the sandbox and the mocks."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class StandinDriver:
    """A cloud's stand-in provider, for the sandbox and the mocks."""
