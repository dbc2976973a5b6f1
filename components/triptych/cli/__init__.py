"""The `triptych` command. Each command imports what it needs when it runs, so that all start quickly."""

import atexit
import gc
from collections.abc import Callable
from typing import Annotated

import typer

from triptych.cli import (
    check,
    compare,
    connect,
    crossplane,
    deploy,
    diff,
    export,
    handover,
    init,
    sandbox,
    schema,
)
from triptych.cli.help import Command, Commands
from triptych.cli.report import never_fail_to_print

app = typer.Typer(
    help="Describe networks and machines once; run them on the cloud of your choice.",
    epilog="To begin, run `triptych init shop`. Each command has a --help of its own.",
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_SECTIONS: dict[str, list[Callable[..., None]]] = {
    "Describe, with no account": [init.init, check.check, diff.diff, compare.compare, schema.schema],
    "Deploy": [
        deploy.preview,
        deploy.up,
        connect.connect,
        deploy.drift,
        deploy.reconcile,
        deploy.destroy,
        deploy.recover,
    ],
    "Hand over to other tools": [export.export, handover.inventory, handover.operator, crossplane.crossplane],
}
for heading, commands in _SECTIONS.items():
    for command in commands:
        app.command(cls=Command, rich_help_panel=heading)(command)
app.add_typer(sandbox.app, name="sandbox", rich_help_panel="Deploy")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        typer.echo(f"triptych {metadata.version('triptych')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    never_fail_to_print()


def main() -> None:
    gc.set_threshold(1_000_000)  # A command is short, and nearly all that it makes stays in use.
    atexit.register(gc.freeze)  # The last collection would take a tenth of a short command.
    app()
