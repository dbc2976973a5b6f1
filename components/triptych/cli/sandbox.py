"""`triptych sandbox`: any command, with the sandbox's `pulumi` in place of the real one."""

import os
import signal
from typing import Annotated

import typer

from triptych.cli.report import reporting_errors
from triptych.errors import Problem, TriptychError

app = typer.Typer(help="Rehearse with the real Pulumi engine and a make-believe cloud.", no_args_is_help=True)


@app.command(context_settings={"allow_interspersed_args": False})
def run(command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", show_default=False)]) -> None:
    """Run a command, such as `pulumi up -s aws`, in this project's sandbox."""
    from triptych.sandbox import NOTICE, Sandbox

    with reporting_errors():
        environment = Sandbox().prepare()
        typer.echo(NOTICE, err=True)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
        try:
            # The command takes this process's place, and with it the terminal, signals and exit status.
            os.execvpe(command[0], command, environment)
        except (OSError, ValueError) as error:
            reason = str(getattr(error, "strerror", error)).lower()
            remedy = "Name a program on PATH, as in `triptych sandbox run -- pulumi up`."
            raise TriptychError(Problem(f"cannot run '{command[0]}': {reason}", remedy)) from None


@app.command()
def reset() -> None:
    """Forget everything that was deployed in this project's sandbox."""
    from triptych.sandbox import Sandbox

    with reporting_errors():
        Sandbox().reset()
    typer.echo("The sandbox is empty.", err=True)
