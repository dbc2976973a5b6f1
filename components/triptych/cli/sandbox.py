"""`triptych sandbox`: any command with the sandbox's `pulumi`, and changes to its cloud behind Pulumi's back."""

import os
import signal
from typing import Annotated

import typer

from triptych.cli.help import Command, Commands
from triptych.cli.report import JsonFlag, print_json, print_table, reporting_errors
from triptych.core.errors import Problem, TriptychError

app = typer.Typer(
    cls=Commands, help="Rehearse with the real Pulumi engine and a make-believe cloud.", no_args_is_help=True
)
StackName = Annotated[str, typer.Argument(help="A stack that is deployed in the sandbox.")]


@app.command(cls=Command, context_settings={"allow_interspersed_args": False})
def run(command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", show_default=False)]) -> None:
    """Run a command, such as `pulumi up -s aws`, in this project's sandbox.

    Every `pulumi` that the command starts is the sandbox's, and its exit status passes through. Cloud and PULUMI_
    variables are removed, the clouds' CLI config is hidden, and metadata lookups are off.

    The engine gets copies of the project and stack files, without `backend`, `plugins`, `secretsprovider` or
    `environment`, and with each `secure:` value as `sandbox-placeholder`. So `pulumi config set` changes only the
    copy, until the real file changes. State is kept in your state folder, or under TRIPTYCH_SANDBOX_HOME.
    """
    from triptych.sandbox import NOTICE, Sandbox

    with reporting_errors():
        environment = Sandbox().prepare()
        typer.echo(NOTICE, err=True)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # The command would inherit that Python ignores it.
        try:
            # The command takes this process's place, and with it the terminal, signals and exit status.
            os.execvpe(command[0], command, environment)
        except (OSError, ValueError) as error:
            reason = str(getattr(error, "strerror", error)).lower()
            remedy = "Name a program on PATH, as in `triptych sandbox run -- pulumi up`."
            raise TriptychError(Problem(f"cannot run '{command[0]}': {reason}", remedy)) from None


@app.command("list", cls=Command)
def list_(
    stack: Annotated[str | None, typer.Argument(help="Without one, the whole cloud by id.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what the sandbox's cloud has now. A scaled group has its count, and a record its values."""
    from triptych.sandbox import Console, Sandbox

    with reporting_errors(as_json):
        listed = (Console(Sandbox(), stack) if stack else Sandbox()).listing()
    if as_json:
        print_json({"ok": True, "resources": [each.as_json() for each in listed]})
    elif listed:
        rows = ((each.name, each.kind, each.state) for each in listed)
        print_table(("Name" if stack else "Id", "Type", "Now"), rows)
    else:
        typer.echo("There is nothing in the sandbox" + (f" of '{stack}'." if stack else "."), err=True)


@app.command("set", cls=Command)
def set_(
    stack: StackName,
    machine: Annotated[str, typer.Argument(metavar="MACHINE|GROUP")],
    changes: Annotated[list[str], typer.Argument(metavar="KEY=VALUE...", show_default=False)],
) -> None:
    """Change a machine or a scaled group by hand, to rehearse drift or a failed rollout.

    For example: size=large, disk=50gb, volumes.data=200gb, tags.owner=ann, allow.internet=3389,
    allow.203.0.113.0/24=22 or healthy=false. With `new` for the machine, healthy=false holds for each one that is
    made from now on, as after a bad image.

    A scaled group takes count=7, as its autoscaler would set it, and also min, max, allow and healthy. While it is
    unhealthy, the roll of an edit stops.

    On GCP, `allow` makes a new firewall rule if the group has none for that source. That rule holds up `destroy`
    until you delete it.
    """
    from triptych.sandbox import Console, Sandbox

    if bare := [change for change in changes if "=" not in change]:
        raise typer.BadParameter(f"'{bare[0]}' has no value. Write KEY=VALUE, such as size=large.")
    with reporting_errors():
        console = Console(Sandbox(), stack)
        pairs = dict(change.partition("=")[::2] for change in changes)
        typer.echo("\n".join(console.set(machine, pairs)))


@app.command(cls=Command)
def delete(
    stack: StackName, machine: Annotated[str, typer.Argument(help="A name, such as web-0, or an id.")]
) -> None:
    """Delete a machine by hand, to rehearse its loss. Also a scaled group, a volume, or anything by its id."""
    from triptych.sandbox import Console, Sandbox

    with reporting_errors():
        typer.echo(f"Deleted {Console(Sandbox(), stack).delete(machine)}")


@app.command(cls=Command)
def record(
    name: Annotated[str, typer.Argument(help="A full name, such as www.example.com.")],
    value: Annotated[str, typer.Argument(help="An address, or the name that a CNAME points to.")],
) -> None:
    """Make someone else's DNS record, to rehearse a name that is taken. `delete` takes the id that this prints."""
    from triptych.sandbox import Sandbox

    with reporting_errors():
        typer.echo(f"Made {Sandbox().plant_record(name, value)}")


@app.command(cls=Command)
def reset() -> None:
    """Forget everything that was deployed in this project's sandbox."""
    from triptych.sandbox import Sandbox

    with reporting_errors():
        Sandbox().reset()
    typer.echo("The sandbox is empty.", err=True)
