"""Settings for a process that does nothing but register a large stack."""

import gc
from typing import Any

from pulumi.runtime.proto import engine_pb2
from pulumi.runtime.settings import SETTINGS

MANY_MACHINES = 50


def tune_for_many_machines() -> None:
    gc.set_threshold(1_000_000)  # nearly all that is made stays in use, so collecting is wasted time
    if SETTINGS.engine:
        SETTINGS.engine = _WithoutDebugLines(SETTINGS.engine)


class _WithoutDebugLines:
    """The SDK sends the engine four debug lines for each resource, and waits for each: a third of a preview."""

    def __init__(self, engine: Any) -> None:
        self._engine = engine

    def Log(self, request: engine_pb2.LogRequest) -> None:
        if request.severity != engine_pb2.DEBUG:
            self._engine.Log(request)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._engine, name)
