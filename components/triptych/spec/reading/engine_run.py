"""What the Pulumi engine tells a running program about its project. The working folder is only `main`."""

import os
import re
import subprocess
import sys
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

_RUNNER = "pulumi-language-python-exec"
_INLINE_SERVER = "pulumi.automation._server"
_INLINE_TEMPORARY_PREFIX = "automation-"


class EngineRun(NamedTuple):
    program_folder: Path
    root: Path | None
    """The folder of the project file, if the engine is found to say."""


def engine_run(project: str) -> EngineRun | None:
    """None unless the engine started this process to run the project's program."""
    if not any(Path(argument).name == _RUNNER for argument in sys.orig_argv):
        return None
    # A program may itself run another project's, under mocks or through the Automation API.
    if _option("--project") != project:
        return None
    root = _option("--root_directory") or _root_of_language_host()
    return EngineRun(Path(_option("--pwd") or "."), Path(root) if root else None)


def inline_root() -> Path | None:
    """The `work_dir` that was given for the Automation API's inline program, if this is called from one.

    The SDK keeps the engine's request to itself, so it is read from the frame that serves it.
    """
    for frame, _ in traceback.walk_stack(None):
        if frame.f_globals.get("__name__") == _INLINE_SERVER and "request" in frame.f_locals:
            root = Path(frame.f_locals["request"].info.root_directory)
            is_given = root.is_absolute() and not root.name.startswith(_INLINE_TEMPORARY_PREFIX)
            return root if is_given else None
    return None


def _option(name: str) -> str | None:
    """The runner takes these out of `sys.argv`. It has been given `--root_directory` since Pulumi 3.153."""
    arguments = sys.orig_argv
    return arguments[arguments.index(name) + 1] if name in arguments[:-1] else None


@cache
def _root_of_language_host() -> str | None:
    """Before Pulumi 3.209 the program's parent is started as `pulumi-language-python -root=FOLDER ADDRESS`."""
    found = re.search(r"pulumi-language-python\b.*? -root=(.+) \S+$", _command_line(os.getppid()).strip())
    return found[1] if found else None


def _command_line(process: int) -> str:
    with suppress(OSError):
        return os.fsdecode(Path(f"/proc/{process}/cmdline").read_bytes()).replace("\0", " ")
    with suppress(OSError, subprocess.CalledProcessError):  # macOS has no /proc
        command = ["ps", "-ww", "-o", "args=", "-p", str(process)]
        return os.fsdecode(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    return ""
