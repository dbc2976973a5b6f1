"""The `crossplane` command."""

from pathlib import Path
from typing import Annotated

import typer

from triptych.cli import handover
from triptych.cli.report import JsonFlag, print_json, reporting_errors


def crossplane(
    stack: Annotated[str, typer.Argument(metavar="STACK", help="The stack that each resource is a copy of.")],
    more_paths: Annotated[list[str] | None, typer.Argument(metavar="[PATH]...", hidden=True)] = None,
    expose: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH...", help="Fields that a resource may set, such as instances.web.count."),
    ] = None,
    kind: Annotated[
        str | None, typer.Option(metavar="NAME", help="The API's kind, instead of ProjectStack.")
    ] = None,
    group: Annotated[str, typer.Option(metavar="DOMAIN", help="The API's group.")] = "triptych.internal",
    namespace: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A namespace for resources and nothing else, instead of PROJECT-STACK. Repeatable.",
        ),
    ] = None,
    function: Annotated[
        str, typer.Option(metavar="NAME", help="What function-go-templating is installed as.")
    ] = "function-go-templating",
    keep_on_delete: Annotated[
        bool, typer.Option("--keep-on-delete", help="Deleting a resource destroys nothing.")
    ] = False,
    sample: Annotated[bool, typer.Option("--sample", help="Print only a sample resource.")] = False,
    repo: handover.Repo = None,
    branch: handover.Branch = None,
    commit: handover.Commit = None,
    repo_dir: handover.RepoDir = None,
    git_secret: handover.GitSecret = None,
    backend: handover.Backend = None,
    pulumi_secret: handover.PulumiSecret = handover.PULUMI_SECRET,
    cloud_secret: handover.CloudSecrets = None,
    workload_identity: handover.WorkloadIdentity = False,
    service_account: handover.ServiceAccount = None,
    image: handover.Image = None,
    resync_seconds: handover.ResyncSeconds = handover.RESYNC_SECONDS,
    as_json: JsonFlag = False,
) -> None:
    """Offer a stack as a Crossplane API.

    Prints an XRD, a Composition and their access rules. Each resource gets a stack of its own, which the Pulumi
    Kubernetes Operator deploys.
    """
    if more_paths and not expose:
        raise typer.BadParameter("name one stack, and put --expose before the fields")

    from triptych.handover.crossplane import make_api
    from triptych.handover.crossplane.api import Api
    from triptych.handover.crossplane.offer import make_offer
    from triptych.handover.kubernetes import as_documents
    from triptych.handover.operator import Options
    from triptych.spec.reading.project import Project

    with reporting_errors(as_json):
        project = Project.require(Path())
        offer = make_offer(project, stack, [*(expose or ()), *(more_paths or ())])
        api = Api.named(offer, kind, group, namespace or (), function, keep_on_delete)
        if sample:
            if as_json:
                print_json(api.sample())
            else:
                typer.echo(as_documents([api.sample()]), nl=False)
            return
        options = Options(
            repo=repo,
            branch=branch,
            commit=commit,
            repo_dir=repo_dir,
            git_secret=git_secret,
            backend=backend,
            pulumi_secret=pulumi_secret,
            cloud_secrets=cloud_secret or (),
            workload_identity=workload_identity,
            namespace=api.namespaces[0],
            service_account=service_account,
            image=image,
            resync_seconds=resync_seconds,
            create_stack=True,
        )
        manifests = make_api(api, options)
    handover.print_manifests(manifests, as_json)
    if not as_json:
        # As a comment, since applying it would deploy a stack.
        lines = [
            "A sample resource, which --sample prints alone:",
            *as_documents([api.sample()]).splitlines(),
        ]
        typer.echo("\n".join(f"# {line}" for line in lines))
