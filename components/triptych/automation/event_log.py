"""Reads the file to which the engine writes its events, while it writes them."""

import json
from collections.abc import Iterator
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

from pulumi.automation import EngineEvent

_POLL_SECONDS = 0.02


def follow(log: Path, running: Future[Any]) -> Iterator[EngineEvent]:
    """Yields each event until the engine has ended. It stops at a damaged line, so the last event never comes."""
    with log.open("rb") as file:
        unfinished, has_ended = b"", False
        while not has_ended:
            has_ended = bool(wait([running], _POLL_SECONDS).done)
            *lines, unfinished = (unfinished + file.read()).split(b"\n")
            for line in lines:
                try:
                    event = EngineEvent.from_json(json.loads(line))
                except ValueError:
                    return
                yield event
