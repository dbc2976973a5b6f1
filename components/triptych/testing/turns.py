"""Lets a run start from any thread, and from inside an event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import ContextVar, copy_context
from threading import Lock
from typing import TypeVar

T = TypeVar("T")

# An SDK loads a service's module at its first use, and meanwhile shows other threads an empty one
# (`_LazyModule` in `pulumi._utils`). A program may use any service, so whole runs take turns.
_TURN = Lock()
_HAS_TURN = ContextVar("has_turn", default=False)


def run_in_turn(work: Callable[[], T]) -> T:
    """Calls `work` when no other run is under way, on a thread that is free to start an event loop."""
    context = copy_context()
    context.run(_HAS_TURN.set, True)
    # A program that starts a run of its own has the turn already.
    with nullcontext() if _HAS_TURN.get() else _TURN:
        if not _is_in_event_loop():
            return context.run(work)
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(context.run, work).result()


def _is_in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
