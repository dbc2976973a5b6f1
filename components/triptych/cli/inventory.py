"""The `inventory` command."""

import typer

from triptych.cli.deploy import SandboxFlag, Stacks
from triptych.cli.report import JsonFlag, print_json, reporting_errors


def inventory(stacks: Stacks, sandbox: SandboxFlag = False, as_json: JsonFlag = False) -> None:
    """Print an Ansible inventory of each stack's deployed machines."""
    import yaml

    from triptych.automation import Stack
    from triptych.handover.inventory import make_inventory
    from triptych.handover.stacks import deployed_networks
    from triptych.sandbox import NOTICE

    if sandbox:
        typer.echo(NOTICE, err=True)
    with reporting_errors(as_json):
        opened = [Stack(name, sandbox=sandbox) for name in dict.fromkeys(stacks)]
        made = make_inventory([network for stack in opened for network in deployed_networks(stack)])
    for warning in made.warnings:
        typer.echo(f"warning: {warning}", err=True)
    if as_json:
        print_json(made.documents[0])
    else:
        typer.echo(yaml.safe_dump(made.documents[0], sort_keys=False, width=1000), nl=False)
