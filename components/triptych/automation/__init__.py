"""Previews, deploys, checks and destroys stacks from Python, for real or in the sandbox."""

from triptych.automation.connecting import Connection, ConnectionEnd, connect, plan_connection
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
    Step,
    Waiting,
)
from triptych.automation.stack import Stack, for_each
from triptych.changes.outline import GroupChange

__all__ = [
    "CancelledError",
    "Change",
    "Connection",
    "ConnectionEnd",
    "DestructiveChangeError",
    "Drift",
    "DriftReport",
    "EngineError",
    "Event",
    "GroupChange",
    "Notice",
    "Planned",
    "PolicyError",
    "Resource",
    "Result",
    "SpecError",
    "Stack",
    "StackLockedError",
    "Started",
    "Step",
    "Waiting",
    "connect",
    "for_each",
    "plan_connection",
]
