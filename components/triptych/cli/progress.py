"""What `preview`, `up` and `destroy` show people. Progress goes to standard error, results to standard output."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.text import Text

from triptych.automation import Change
from triptych.cli.report import print_table

_WIDE = 100
_DONE = {"create": "created", "update": "updated", "replace": "replaced", "delete": "deleted"}
_SIGNS = {
    "create": ("+", "green"),
    "update": ("~", "yellow"),
    "replace": ("±", "magenta"),
    "delete": ("-", "red"),
}
_MACHINE_COLUMNS = {
    "type": "Type",
    "zone": "Zone",
    "privateIp": "Private IP",
    "publicIp": "Public IP",
    "sshUser": "User",
}


class Display:
    """One stack's progress: a line for each change, and in a terminal a bar beneath them."""

    def __init__(self, stack: str) -> None:
        self._stack = stack
        self._console = Console(stderr=True, soft_wrap=True)
        self._bar = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TimeElapsedColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task(stack, total=None)

    def start(self, doing: str, total: int | None = None) -> None:
        self._bar.update(self._task, description=f"{self._stack}: {doing}", total=total)
        self._bar.start()

    def stop(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def done(self, change: Change) -> None:
        self._console.print(_line(change, _DONE[change.op]))
        self._bar.advance(self._task)

    def warn(self, warnings: Sequence[str]) -> None:
        for warning in warnings:
            self._console.print(Text.assemble(("warning: ", "yellow"), warning))


def print_plan(stack: str, changes: Sequence[Change], *, stderr: bool = False) -> None:
    lines = [_line(change, change.op) for change in changes]
    summary = Text(summarize(stack, changes, {op: f"to {op}" for op in _DONE}))
    Console(stderr=stderr, soft_wrap=True).print(Text("\n").join([*lines, summary]))


def summarize(stack: str, changes: Sequence[Change], words: Mapping[str, str] = _DONE) -> str:
    counts = Counter[str](change.op for change in changes)
    return f"{stack}: {', '.join(f'{counts[op]} {words[op]}' for op in words if counts[op]) or 'no changes'}"


def print_machines(outputs: Mapping[str, Any]) -> None:
    machines = outputs.get("machines")
    # A user's own program may export anything under that name.
    if isinstance(machines, dict) and machines and all(isinstance(each, dict) for each in machines.values()):
        names = sorted(machines, key=lambda name: (name.rpartition("-")[0], len(name), name))
        rows = (
            [
                name,
                *map(machines[name].get, _MACHINE_COLUMNS),
                ", ".join(machines[name].get("volumes") or ()) or None,
            ]
            for name in names
        )
        # A narrow terminal goes without the last two columns, rather than break an address in two.
        console = Console()
        shown = slice(-2 if console.is_terminal and console.width < _WIDE else None)
        print_table(["Machine", *_MACHINE_COLUMNS.values(), "Volumes"][shown], (row[shown] for row in rows))


def _line(change: Change, verb: str) -> Text:
    sign, colour = _SIGNS[change.op]
    return Text.assemble((f"{sign} {verb:<8} ", colour), change.name, (f"  {change.type}", "dim"))
