"""The `export` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from triptych.cli.report import JsonFlag, print_json
from triptych.cli.target import CloudNameOrAll, RegionOption, Target
from triptych.cli.verdict import (
    ConventionsOption,
    conventions_json,
    print_conventions,
    print_violations,
    reporting_violations,
    verdict,
)

if TYPE_CHECKING:
    from triptych.policy import Violation


def export(
    target: Target,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The module's folder.")],
    cloud: Annotated[
        CloudNameOrAll | None,
        typer.Option(
            case_sensitive=False, help="Instead of the description's cloud. `all` writes a folder for each."
        ),
    ] = None,
    region: RegionOption = None,
    child: Annotated[
        bool | None,
        typer.Option("--child/--root", help="A child has no provider block: its caller passes one."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="The folder's last export was never applied.")
    ] = False,
    moved: Annotated[
        bool,
        typer.Option("--moved", help="Carry over a state that 0.2.0's export applied from another folder."),
    ] = False,
    partial: Annotated[
        bool,
        typer.Option("--partial", help="Leave out what the stack's program makes besides its stack file."),
    ] = False,
    import_stack: Annotated[
        str | None,
        typer.Option("--import", metavar="STACK", help="Also write import blocks for this deployed stack."),
    ] = None,
    sandbox: Annotated[
        bool, typer.Option("--sandbox", help="Read the --import stack from the sandbox.")
    ] = False,
    conventions: ConventionsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Write the description as a Terraform module."""
    from triptych import terraform
    from triptych.policy.locate import locate_conventions
    from triptych.terraform.module import RETAINED_FILE

    violations: list[Violation] = []
    with reporting_violations(as_json, violations) as report:
        conventions = conventions or locate_conventions(target)
        report |= conventions_json(conventions)
        if not as_json:
            print_conventions(conventions)
        files = terraform.export(
            target,
            output,
            cloud=cloud,
            region=region,
            child=child,
            force=force,
            moved=moved,
            partial=partial,
            import_stack=import_stack,
            sandbox=sandbox,
            conventions=conventions,
            on_violation=violations.append,
            on_note=lambda note: typer.echo(note, err=True),
        )
    if as_json:
        print_json(verdict(violations) | report | {"files": list(map(str, files))})
    else:
        print_violations(violations)
        typer.echo(f"Exported {len(files)} files to {output}.")
    for file in files:
        if file.name == RETAINED_FILE:
            typer.echo(
                f"Protected volumes have left the description, and stay in the cloud: see {file}.", err=True
            )
