"""The `connect` command."""

from typing import Annotated

import typer

from triptych.cli.deploy import SandboxFlag, YesFlag
from triptych.cli.report import JsonFlag

StackName = Annotated[str, typer.Argument(metavar="STACK", help="A stack of this project.")]


def connect(
    one: StackName,
    other: StackName,
    sandbox: SandboxFlag = False,
    yes: YesFlag = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show the entries and their cost. Needs no account.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Join two stacks' networks, by peering or by VPN.

    Stacks on one cloud are peered, and stacks on two get a VPN. It edits both stack files, and opens no port.
    """
    from triptych.cli.connection import run

    run(one, other, sandbox=sandbox, yes=yes, dry_run=dry_run, as_json=as_json)
