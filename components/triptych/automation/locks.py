"""Tells the lock of a run that died on this machine from every other lock, which is never broken unasked."""

import os
import re
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from triptych.core.errors import Problem
from triptych.sandbox.storage import cache_folder

_HOLDER = re.compile(r"created by (\S*@(\S+) \(pid (\d+)\) at \S+)")


@contextmanager
def tracking(process: "subprocess.Popen[bytes]", locks: bool) -> Iterator[None]:
    """Leaves a mark if the engine is killed. A host's name is no proof alone: containers may share one."""
    mark = _mark(socket.gethostname(), process.pid)
    if locks:
        with suppress(OSError):  # without a mark, the lock is left to the user
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
    yield
    if locks and process.returncode >= 0:
        with suppress(OSError):
            mark.unlink()


def claim_abandoned(refusal: str) -> str | None:
    """Who left the lock that the engine speaks of, if that run is surely over. Only one caller is told."""
    match _HOLDER.findall(refusal):
        case [(holder, host, pid)] if host == socket.gethostname() and _has_ended(int(pid)):
            with suppress(OSError):
                _mark(host, int(pid)).unlink()
                return str(holder)
    return None


def locked_problem(stack: str, refusal: str) -> Problem:
    holders = ", ".join(holder for holder, *_ in _HOLDER.findall(refusal)) or "another update"
    return Problem(
        f"the stack '{stack}' is locked by {holders}",
        f"Wait for that run. Only if it is dead, release its lock with `triptych recover {stack} --unlock`.",
    )


def _mark(host: str, pid: int) -> Path:
    return cache_folder() / "running" / f"{host}-{pid}"


def _has_ended(pid: int) -> bool:
    try:
        if os.name == "posix":  # on Windows, signal 0 is Ctrl-C
            os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
