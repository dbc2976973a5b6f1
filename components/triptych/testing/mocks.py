"""One run of a program. Pulumi keeps its settings in context variables, so each run has a context of its own."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from triptych.testing.results import Result
from triptych.testing.turns import run_in_turn


def run(
    program: Callable[[], object],
    *,
    config: Mapping[str, object] | None = None,
    secrets: Mapping[str, object] | None = None,
    project: str = "project",
    stack: str = "test",
    preview: bool = False,
    functions: Mapping[str, Mapping[str, Any]] | None = None,
) -> Result:
    """Deploys `program` to an empty simulated cloud, and returns what it asked for.

    `secrets` is config that is marked secret. `functions` gives the results of provider functions by token.
    It may be called from any thread, and inside an event loop. Runs take turns.
    """
    secret_config = _as_config(secrets or {}, project)
    whole_config = _as_config(config or {}, project) | secret_config

    def deploy() -> Result:
        # Pytest loads this module in every run, so Pulumi is imported only once it is needed.
        from triptych.testing.monitor import Monitor

        monitor = Monitor(project, stack, whole_config, preview, functions or {})
        return monitor.run(program, list(secret_config))

    return run_in_turn(deploy)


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
