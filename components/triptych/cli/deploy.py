"""`triptych preview`, `up` and `destroy`."""

import sys
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from triptych.cli.report import JsonFlag, failure, print_json, reporting_errors
from triptych.errors import Problem, TriptychError

if TYPE_CHECKING:
    from triptych.automation import Result, Stack
    from triptych.cli.progress import Display

Stacks = Annotated[list[str], typer.Argument(metavar="STACK...", show_default=False)]
SandboxFlag = Annotated[bool, typer.Option("--sandbox", help="Rehearse on a make-believe cloud.")]
YesFlag = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
ProtectedFlag = Annotated[bool, typer.Option("--delete-protected", help="Delete protected resources too.")]


def preview(
    stacks: Stacks, sandbox: SandboxFlag = False, yes: YesFlag = False, as_json: JsonFlag = False
) -> None:
    """Show what `up` would change."""
    from triptych.cli.progress import print_plan

    def show(name: str, result: "Result") -> None:
        print_plan(name, result.changes)

    _each(stacks, sandbox, as_json, lambda stack, _: stack.preview(), show)


def up(stacks: Stacks, sandbox: SandboxFlag = False, yes: YesFlag = False, as_json: JsonFlag = False) -> None:
    """Make the cloud match each stack's description."""

    def act(stack: "Stack", display: "Display") -> "Result":
        return stack.up(display.done, confirm=_confirmation(stack, display, "updating", yes))

    _each(stacks, sandbox, as_json, act, _show_outcome)


def destroy(
    stacks: Stacks,
    sandbox: SandboxFlag = False,
    yes: YesFlag = False,
    delete_protected: ProtectedFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Delete everything in each stack."""

    def act(stack: "Stack", display: "Display") -> "Result":
        confirm = _confirmation(stack, display, "destroying", yes)
        return stack.destroy(display.done, confirm=confirm, delete_protected=delete_protected)

    _each(stacks, sandbox, as_json, act, _show_outcome)


def _each(
    names: list[str],
    sandbox: bool,
    as_json: bool,
    act: "Callable[[Stack, Display], Result]",
    show: "Callable[[str, Result], None]",
) -> None:
    """Takes the stacks in turn, and stops at the first that fails."""
    from triptych.automation import Stack

    with reporting_errors(as_json):
        stacks = [Stack(name, sandbox=sandbox) for name in dict.fromkeys(names)]
    reports: dict[str, dict[str, object]] = {}
    for stack in stacks:
        try:
            result = _with_display(stack, act)
        except TriptychError as error:
            reports[stack.name] = failure(error)
            if not as_json:
                typer.echo(f"{stack.name} failed:\n{error}" if len(stacks) > 1 else str(error), err=True)
            break
        changes = [asdict(change) for change in result.changes]
        reports[stack.name] = {"ok": True, "changes": changes, "outputs": result.outputs}
        if not as_json:
            show(stack.name, result)
    if as_json:
        print_json(reports if len(stacks) > 1 else reports[stacks[0].name])
    if not all(report["ok"] for report in reports.values()):
        raise typer.Exit(1)


def _with_display(stack: "Stack", act: "Callable[[Stack, Display], Result]") -> "Result":
    from triptych.cli.progress import Display

    display = Display(stack.name)
    display.start("previewing")
    try:
        result = act(stack, display)
    finally:
        display.stop()
    display.warn(result.warnings)
    return result


def _confirmation(stack: "Stack", display: "Display", doing: str, yes: bool) -> "Callable[[Result], bool]":
    from triptych.cli.progress import print_plan

    if not (yes or sys.stdin.isatty()):
        raise TriptychError(
            Problem("there is no terminal to ask on", "Pass --yes to go ahead without asking.")
        )

    def confirm(plan: "Result") -> bool:
        if not yes:
            display.stop()
            display.warn(plan.warnings)
            print_plan(stack.name, plan.changes, stderr=True)
            typer.echo("Go ahead? [y/N] ", nl=False, err=True)  # typer's prompt writes to standard output too
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                return False
        display.start(doing, len(plan.changes))
        return True

    return confirm


def _show_outcome(name: str, result: "Result") -> None:
    from triptych.cli.progress import print_machines, summarize

    typer.echo(summarize(name, result.changes))
    print_machines(result.outputs)
