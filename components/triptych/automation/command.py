"""Pulumi's Automation API, on a CLI that can be interrupted, and with none of its side effects."""

import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from pulumi import automation
from pulumi.automation.errors import create_command_error

from triptych.automation.errors import EngineError
from triptych.automation.locks import tracking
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
    """Pulumi's own hides its process, and starts by running another to ask for the version."""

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
        if "--event-log" in args:  # its reader would wait five seconds for the end
            with Path(args[args.index("--event-log") + 1]).open("a") as log:
                log.write('{"cancelEvent": {}}\n')
        raise create_command_error(result)

    def _wait(self, process: "subprocess.Popen[bytes]") -> None:
        while process.poll() is None:
            if self._stop.interrupt.wait(0.02):
                process.send_signal(signal.SIGINT)  # once: a second would abandon the steps under way
                process.wait()


class Workspace(automation.LocalWorkspace):
    @property
    def pulumi_version(self) -> str:  # type: ignore[override]
        """Decides only how events arrive. Every version can write them to a file, which keeps their order."""
        return "3.125.0"

    def select_stack(self, stack_name: str) -> None:
        """Selecting would redirect the user's next plain `pulumi up`."""


class PulumiStack(automation.Stack):
    """After each operation Pulumi's own runs the CLI three more times, for what the events have told."""

    def outputs(self) -> automation.OutputMap:
        return {}

    def info(self, *_: Any, **__: Any) -> automation.UpdateSummary:
        return cast(automation.UpdateSummary, object())
