"""The CrossGuard pack. It speaks the engine's analyzer protocol itself.

Pulumi's library converts each resource once for every policy, and lets a policy that meets an unknown value
pass. Here a resource is read once, and only the unknown value goes undecided.
"""

import gc
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc  # type: ignore[import-untyped]

from triptych.core.errors import TriptychError
from triptych.policy.conventions import FILE_NAME, read_conventions
from triptych.policy.locate import refuse_misnamed_file
from triptych.policy.pack.analyzer import Analyzer

_NO_LIMIT = [("grpc.max_receive_message_length", -1)]  # The last request holds the whole stack.


def serve(conventions: str | os.PathLike[str] | None) -> None:
    """Answers the engine until it stops. With no conventions file, only the safety rules apply."""
    try:
        file = Path(conventions) if conventions else None
        if file and file.name == FILE_NAME:
            refuse_misnamed_file(file)
        analyzer = Analyzer(read_conventions(file))
    except TriptychError as error:
        sys.exit(f"error: {error}")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()
    server = grpc.server(ThreadPoolExecutor(1), [analyzer.handler()], options=_NO_LIMIT)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    server.wait_for_termination()
