"""`triptych preview`, `up`, `drift`, `reconcile`, `destroy` and `recover`."""

from typing import Annotated

import typer

from triptych.cli.report import JsonFlag, print_json, reporting_errors

Stacks = Annotated[
    list[str], typer.Argument(metavar="STACK...", help="The names of stacks, such as `dev prod`.")
]
SandboxFlag = Annotated[bool, typer.Option("--sandbox", help="Rehearse on a make-believe cloud.")]
YesFlag = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
DestructiveFlag = Annotated[
    bool,
    typer.Option(
        "--allow-destructive",
        help="Replace, delete, stop a whole group or disable a stray rule without asking.",
    ),
]
VerboseFlag = Annotated[bool, typer.Option("--verbose", "-v", help="List every resource, and every machine.")]
Parallel = Annotated[int, typer.Option(min=1, metavar="N", help="How many stacks at a time.")]


def preview(
    stacks: Stacks,
    sandbox: SandboxFlag = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", hidden=True)] = False,
    parallel: Parallel = 4,
    verbose: VerboseFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Show what `up` would change."""
    from triptych.cli.batch import Batch
    from triptych.cli.outcomes import of_preview

    batch = Batch(stacks, sandbox, parallel, as_json)
    batch.show_conventions()
    batch.run(lambda stack, _: of_preview(stack.preview(), verbose))


def up(
    stacks: Stacks,
    sandbox: SandboxFlag = False,
    yes: YesFlag = False,
    allow_destructive: DestructiveFlag = False,
    parallel: Parallel = 4,
    verbose: VerboseFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Make the cloud match each stack's description.

    It shows what will change, and asks. With --yes alone it refuses to replace or delete anything, or to stop a
    whole group.
    """
    from triptych.cli.batch import Batch
    from triptych.cli.outcomes import of_update

    batch = Batch(stacks, sandbox, parallel, as_json, verbose=verbose)
    batch.require_consent(yes, allow_destructive)
    batch.show_conventions()
    batch.run(lambda stack, ask: of_update(stack.up(confirm=ask, allow_destructive=allow_destructive)))


def drift(
    stacks: Stacks, sandbox: SandboxFlag = False, parallel: Parallel = 4, as_json: JsonFlag = False
) -> None:
    """Show what was changed outside Pulumi.

    It changes nothing, and exits with 3 if it finds drift. `reconcile` undoes that.
    """
    from triptych.cli.batch import Batch
    from triptych.cli.outcomes import of_drift

    Batch(stacks, sandbox, parallel, as_json).run(lambda stack, _: of_drift(stack.drift()))


def reconcile(
    stacks: Stacks,
    sandbox: SandboxFlag = False,
    yes: YesFlag = False,
    allow_destructive: DestructiveFlag = False,
    recreate_volumes: Annotated[
        bool, typer.Option("--recreate-volumes", help="Put an empty volume in the place of one that is gone.")
    ] = False,
    parallel: Parallel = 4,
    verbose: VerboseFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Undo drift, and apply the description."""
    from triptych.cli.batch import Batch
    from triptych.cli.outcomes import of_reconcile

    batch = Batch(stacks, sandbox, parallel, as_json, verbose=verbose)
    batch.require_consent(yes, allow_destructive)
    batch.show_conventions()
    batch.run(
        lambda stack, ask: of_reconcile(
            stack.reconcile(
                confirm=ask, allow_destructive=allow_destructive, recreate_volumes=recreate_volumes
            )
        )
    )


def destroy(
    stacks: Stacks,
    sandbox: SandboxFlag = False,
    yes: YesFlag = False,
    delete_protected: Annotated[
        bool, typer.Option("--delete-protected", help="Delete protected resources too, with their data.")
    ] = False,
    parallel: Parallel = 4,
    verbose: VerboseFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Delete everything in each stack but its protected volumes."""
    from triptych.cli.batch import Batch
    from triptych.cli.outcomes import of_destroy

    batch = Batch(stacks, sandbox, parallel, as_json, verbose=verbose)
    batch.require_consent(yes)
    batch.run(
        lambda stack, ask: of_destroy(stack.destroy(confirm=ask, delete_protected=delete_protected), verbose)
    )


def recover(
    stack: Annotated[str, typer.Argument(metavar="STACK", help="A stack's name.")],
    sandbox: SandboxFlag = False,
    unlock: Annotated[bool, typer.Option("--unlock", help="Release the lock of a run that is dead.")] = False,
    adopt: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPE/NAME=ID", help="Take in a resource whose create did go through."),
    ] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Drop the other pending operations.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show and clear up what a killed run has left."""
    from triptych.automation import Stack

    ids = dict(pair.partition("=")[::2] for pair in adopt or ())
    if not all(ids.values()):
        raise typer.BadParameter("write it as Instance/web-0=i-0abc", param_hint="--adopt")
    with reporting_errors(as_json):
        pending = Stack(stack, sandbox=sandbox).recover(unlock=unlock, adopt=ids, forget=forget)
    if as_json:
        print_json({"ok": True, "pending": pending})
    else:
        typer.echo("\n".join(pending) or f"{stack}: nothing is pending")
