"""What makes the Pulumi SDK quicker at registering many resources. None of it outlasts the program."""

import asyncio
import gc
import sys
from contextlib import suppress
from typing import Any

from pulumi.runtime.proto import engine_pb2
from pulumi.runtime.settings import SETTINGS

MANY_RESOURCES = 100
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
_IS_THE_ENGINES_PROCESS = any(word.endswith("pulumi-language-python-exec") for word in sys.orig_argv)
_SDK_CHATTER = ("beginning rpc ", "registering resource: ", "resource registration ", "register resource ")


def collect_garbage_rarely() -> None:
    """Nearly all that is made stays in use until the program ends, so most collections would find nothing."""
    before = gc.get_threshold()
    raised = (_OBJECTS_BETWEEN_COLLECTIONS, *before[1:])

    def restore(_: object) -> None:
        # The engine's own process ends here, and a collection first would only keep the engine waiting.
        if gc.get_threshold() == raised and not _IS_THE_ENGINES_PROCESS:
            gc.set_threshold(*before)

    with suppress(RuntimeError):  # a unit test may make components with no loop running
        if 0 < before[0] < raised[0] and (program := asyncio.current_task()):
            gc.set_threshold(*raised)
            program.add_done_callback(restore)


def drop_sdk_chatter() -> None:
    """The SDK sends the engine four debug lines for each resource, and waits for each: a third of a preview."""
    if SETTINGS.engine and not isinstance(SETTINGS.engine, _WithoutChatter):
        SETTINGS.engine = _WithoutChatter(SETTINGS.engine)  # a context variable, so only this program's


class _WithoutChatter:
    def __init__(self, engine: Any) -> None:
        self._engine = engine

    def Log(self, request: engine_pb2.LogRequest) -> None:
        if not (request.severity == engine_pb2.DEBUG and request.message.startswith(_SDK_CHATTER)):
            self._engine.Log(request)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._engine, name)
