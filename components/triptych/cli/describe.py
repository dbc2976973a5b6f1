"""The commands that read a description and need no engine: `check`, `compare` and `export`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from triptych.cli.report import JsonFlag, print_json, print_table, reporting_errors

if TYPE_CHECKING:
    from triptych.plan.model import GroupPlan, Plan

Target = Annotated[
    str, typer.Argument(metavar="TARGET", help="A stack's name, or the path of a stack file or blueprint.")
]
CloudOption = Annotated[
    Literal["aws", "gcp", "azure"] | None, typer.Option(help="Instead of the description's cloud.")
]
RegionOption = Annotated[str | None, typer.Option(help="Instead of the description's region.")]


def check(
    target: Target, cloud: CloudOption = None, region: RegionOption = None, as_json: JsonFlag = False
) -> None:
    """Validate a description and show its machines. Needs no engine and no account."""
    from triptych.clouds import make_graph

    with reporting_errors(as_json):
        plan = _plan(target, cloud, region)
        make_graph(plan)
    network = plan.network
    if as_json:
        print_json({"ok": True, "errors": [], **_summary(plan)})
        return
    rows = [
        (
            machine.name,
            group.type.name,
            machine.zone and machine.zone.name,
            group.subnet.name,
            _volumes(group),
        )
        for group in plan.groups
        for machine in group.machines
    ]
    print_table(["Machine", "Type", "Zone", "Subnet", "Volumes"], rows)
    typer.echo(
        f"Valid: {len(rows)} machine{'s' * (len(rows) != 1)} on {network.cloud} in {network.region.name}."
    )


def compare(
    target: Target, cloud: CloudOption = None, region: RegionOption = None, as_json: JsonFlag = False
) -> None:
    """Show the three clouds side by side or, with --cloud, Pulumi's resources beside Terraform's."""
    with reporting_errors(as_json):
        if cloud:
            _compare_tools(_plan(target, cloud, region), as_json)
        else:
            _compare_clouds(target, region, as_json)


def export(
    target: Target,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The module's folder.")],
    cloud: Annotated[
        Literal["aws", "gcp", "azure", "all"] | None,
        typer.Option(help="Instead of the description's cloud. `all` writes a folder for each."),
    ] = None,
    region: RegionOption = None,
    child: Annotated[
        bool | None,
        typer.Option("--child/--root", help="A child has no provider block: its caller passes one."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="The folder's last export was never applied.")
    ] = False,
    import_stack: Annotated[
        str | None,
        typer.Option("--import", metavar="STACK", help="Also write import blocks for this deployed stack."),
    ] = None,
    sandbox: Annotated[
        bool, typer.Option("--sandbox", help="Read the --import stack from the sandbox.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Write the description as a Terraform module."""
    from triptych import terraform
    from triptych.terraform.module import RETAINED_FILE

    with reporting_errors(as_json):
        files = terraform.export(
            target,
            output,
            cloud=cloud,
            region=region,
            child=child,
            force=force,
            import_stack=import_stack,
            sandbox=sandbox,
        )
    if as_json:
        print_json({"ok": True, "errors": [], "files": list(map(str, files))})
    else:
        typer.echo(f"Exported {len(files)} files to {output}.")
    for file in files:
        if file.name == RETAINED_FILE:
            typer.echo(
                f"Protected volumes have left the description, and stay in the cloud: see {file}.", err=True
            )


def _plan(target: str, cloud: str | None, region: str | None) -> "Plan":
    from triptych.plan import make_plan
    from triptych.spec.stack_file import from_target

    return make_plan(from_target(target).overriding(cloud=cloud, region=region))


def _summary(plan: "Plan") -> dict[str, Any]:
    machines = {
        machine.name: {"type": group.type.name, "zone": machine.zone and machine.zone.name}
        for group in plan.groups
        for machine in group.machines
    }
    return {"cloud": plan.network.cloud, "region": plan.network.region.name, "machines": machines}


def _volumes(group: "GroupPlan") -> str | None:
    return ", ".join(f"{volume.name} {volume.disk.size_gb}gb" for volume in group.volumes) or None


def _compare_tools(plan: "Plan", as_json: bool) -> None:
    from triptych.terraform.compare import pairs
    from triptych.terraform.module import Module

    rows = pairs(Module(plan))
    if as_json:
        print_json(
            {"ok": True, "errors": [], "cloud": plan.network.cloud, "resources": list(map(asdict, rows))}
        )
        return
    twins = [row for row in rows if row.type and row.terraform]
    print_table(["Pulumi", "Name", "Terraform"], [(row.type, row.name, row.terraform) for row in twins])
    alone = [
        (row.terraform or f"{row.type} {row.name}", row.note)
        for row in rows
        if not (row.type and row.terraform)
    ]
    print_table(["Without a twin", "Why"], alone)


def _compare_clouds(target: str, region: str | None, as_json: bool) -> None:
    from triptych.plan import plan_each_cloud
    from triptych.spec.stack_file import from_target

    clouds = {
        name: _summary(plan)
        for name, plan in plan_each_cloud(from_target(target).overriding(region=region)).items()
    }
    if as_json:
        print_json({"ok": True, "errors": [], "clouds": clouds})
        return
    rows = [["region", *(summary["region"] for summary in clouds.values())]]
    for name in dict.fromkeys(name for summary in clouds.values() for name in summary["machines"]):
        machines = (summary["machines"].get(name) for summary in clouds.values())
        rows.append([name, *(found and " in ".join(filter(None, found.values())) for found in machines)])
    print_table(["", *clouds], rows)
