"""Previews, deploys, checks and destroys stacks from Python, for real or in the sandbox."""

from triptych.automation.errors import (
    CancelledError,
    DestructiveChangeError,
    EngineError,
    PolicyError,
    SpecError,
    StackLockedError,
)
from triptych.automation.results import (
    Change,
    Drift,
    DriftReport,
    Event,
    Notice,
    Planned,
    Resource,
    Result,
    Started,
)
from triptych.automation.stack import Stack, for_each

__all__ = [
    "CancelledError",
    "Change",
    "DestructiveChangeError",
    "Drift",
    "DriftReport",
    "EngineError",
    "Event",
    "Notice",
    "Planned",
    "PolicyError",
    "Resource",
    "Result",
    "SpecError",
    "Stack",
    "StackLockedError",
    "Started",
    "for_each",
]
