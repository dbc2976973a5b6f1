"""Pulumi's Automation API, on a CLI that can be interrupted, and with none of its side effects."""

import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path

from pulumi import automation

from triptych.automation.errors import EngineError
from triptych.automation.locks import tracking
from triptych.core.compat import EVENT_FILE_VERSION, LAST_EVENT, create_command_error
from triptych.core.errors import Problem

_LOCKING = ("destroy", "refresh", "up")


class Stop:
    def __init__(self) -> None:
        self.is_asked = False
        """No further command starts."""
        self.interrupt = threading.Event()

    def ask(self, *, interrupt: bool) -> None:
        self.is_asked = True
        if interrupt:
            self.interrupt.set()


class Command(automation.PulumiCommand):
    """Runs the CLI. Pulumi's own class hides its process, and first runs another to ask for the version."""

    def __init__(self, executable: str, stop: Stop) -> None:
        self.command, self.version = executable, None
        self._stop = stop

    def run(
        self, args: list[str], cwd: str, additional_env: Mapping[str, str], *_: object, **__: object
    ) -> automation.CommandResult:
        env = {**os.environ, **additional_env, "PULUMI_AUTOMATION_API": "true"}
        command = [self.command, "--non-interactive", *args]
        # Files rather than pipes: if this process dies, the engine can still finish and save its state.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            try:
                process = subprocess.Popen(
                    command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=err
                )
            except (OSError, TypeError, ValueError) as error:
                remedy = "Each value in `env` must be text, and `secrets` must stay under about 90 kB."
                raise EngineError(Problem(f"Pulumi could not be started: {error}", remedy)) from None
            with process, tracking(process, args[0] in _LOCKING):
                self._wait(process)
            out.seek(0), err.seek(0)
            stdout, stderr = (file.read().decode(errors="replace").strip() for file in (out, err))
        result = automation.CommandResult(stdout, stderr, process.returncode)
        if not result.code:
            return result
        if "--event-log" in args:
            with Path(args[args.index("--event-log") + 1]).open("a") as log:
                log.write(LAST_EVENT)
        raise create_command_error(result)

    def _wait(self, process: "subprocess.Popen[bytes]") -> None:
        while process.poll() is None:
            if self._stop.interrupt.wait(0.02):
                process.send_signal(signal.SIGINT)  # A second signal would abandon the steps under way.
                process.wait()


class Workspace(automation.LocalWorkspace):
    @property
    def pulumi_version(self) -> str:  # type: ignore[override]
        """Reports a fixed version, which decides only how events arrive. Every CLI can write them to a file."""
        return EVENT_FILE_VERSION

    def select_stack(self, stack_name: str) -> None:
        """Does nothing, since selecting would redirect the user's next plain `pulumi up`."""
