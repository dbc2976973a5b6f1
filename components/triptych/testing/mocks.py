"""One run of a program. Pulumi keeps its settings in context variables, so each run has a context of its own."""

import asyncio
import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

from triptych.testing.results import Result

# An SDK loads a service's module at its first use, and meanwhile shows other threads an empty one
# (`_LazyModule` in `pulumi._utils`). A program may use any service, so whole runs take turns.
_TURN = Lock()
_HAS_TURN = ContextVar("has_turn", default=False)


def run(
    program: Callable[[], object],
    *,
    config: Mapping[str, object] | None = None,
    secrets: Mapping[str, object] | None = None,
    project: str = "project",
    stack: str = "test",
    preview: bool = False,
    after: Result | None = None,
    beside: Result | None = None,
    functions: Mapping[str, Mapping[str, Any]] | None = None,
) -> Result:
    """Deploys `program` to a simulated cloud in this process, and returns what it asked for.

        result = run(triptych.program, config={"cloud": "aws", "region": "tokyo", "instances": {"db": {}}})
        result.one("aws:ec2/instance:Instance", "db-0").inputs["instanceType"]

    The options are these:

        config          A key with no namespace gets the project's. A value that is not text is encoded as JSON.
        secrets         Config that is marked secret.
        project, stack  Their names.
        preview         Run as a preview, in which what the cloud would choose reads `[unknown]`.
        after           An earlier result, whose cloud and state this run starts from. That result does not change.
        beside          Another stack's result, whose cloud this run starts from, so that the two can be joined.
        functions       The results of provider functions by token, in place of made-up ones, as in
                        `{"aws:ec2/getVpc:getVpc": {"id": "vpc-0123456789abcdef0"}}`.

    `help(triptych.testing.Result)` describes the result. The cloud is a copy of the sandbox's, which starts empty
    and gives the same program the same ids each time. What it refuses raises a `TriptychError`, as a refused edit
    does. The program's own exceptions come through as they are.

    A rollout keeps its order without waiting. Every machine is healthy, no step fails and no `transforms` run.
    A `StackReference` finds a stack with no outputs, or in a preview with unknown ones.

    It may be called from any thread, and inside an event loop. Runs take turns.
    """
    secret_config = _as_config(secrets or {}, project)
    whole_config = _as_config(config or {}, project) | secret_config

    def deploy() -> Result:
        # Pytest loads this module in every run, so Pulumi is imported only once it is needed.
        from triptych.testing.monitor import Monitor

        monitor = Monitor(project, stack, whole_config, preview, functions or {}, after, beside)
        return monitor.run(program, list(secret_config))

    return _run_in_turn(deploy)


@dataclass
class Mocks:
    """`run` with defaults, for a fixture to set: `triptych_mocks.config["cloud"] = "aws"`."""

    config: dict[str, object] = field(default_factory=dict)

    def run(
        self, program: Callable[[], object], *, config: Mapping[str, object] | None = None, **options: Any
    ) -> Result:
        return run(program, config={**self.config, **(config or {})}, **options)


def _as_config(values: Mapping[str, object], project: str) -> dict[str, str]:
    return {
        key if ":" in key else f"{project}:{key}": value if isinstance(value, str) else json.dumps(value)
        for key, value in values.items()
    }


def _run_in_turn(work: Callable[[], Result]) -> Result:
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
