"""The commands that hand a stack over to another tool: `inventory` and `operator`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from triptych.cli.deploy import SandboxFlag, Stacks
from triptych.cli.report import JsonFlag, print_json, reporting_errors

if TYPE_CHECKING:
    from triptych.handover import Handover


def inventory(
    stacks: Stacks,
    folder: Annotated[
        Path | None,
        typer.Option("--dir", metavar="DIR", help="Write it here, with sources that find scaled groups."),
    ] = None,
    sandbox: SandboxFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Print an Ansible inventory of each stack's deployed machines.

    Groups and rules come from the description, so run `up` after you edit a rule. Hyphens in a group's name become
    underscores. With several stacks, a host is MACHINE.STACK, and each stack is also the group stack_NAME. With
    several networks in a program, a host is MACHINE.STACK.NETWORK.

    A host's variables are `triptych_` and stack, cloud, region, group, type, zone, private_ip, public_ip and
    devices, and public_ipv6 and dns_name if it has them. A scaled group's machines have the first four and
    private_ip, and the group has `triptych_list_machines`, the cloud's command that lists them.

    The tunnel needs one of the group's `sshKeys`, the cloud's CLI signed in, and these permissions:

    \b
      AWS     ec2-instance-connect:OpenTunnel, and to describe instances and
              endpoints. The CLI must be version 2
      GCP     roles/iap.tunnelResourceAccessor, and to read the instance
      Azure   Reader on the Bastion host, the machine and its interface. The CLI
              needs its `bastion` extension. Write the inventory where Ansible
              runs, since it names this Python

    The sources of --dir use the plugins amazon.aws.aws_ec2, google.cloud.gcp_compute and
    azure.azcollection.azure_rm. Each run replaces the files that the last one wrote, and leaves yours.
    """
    from triptych.automation import Stack
    from triptych.handover.folder import as_yaml, write_inventory
    from triptych.handover.inventory import HOSTS_FILE, make_inventory
    from triptych.handover.stacks import deployed_networks
    from triptych.sandbox import NOTICE

    if sandbox:
        typer.echo(NOTICE, err=True)
    with reporting_errors(as_json):
        opened = [Stack(name, sandbox=sandbox) for name in dict.fromkeys(stacks)]
        networks = [network for stack in opened for network in deployed_networks(stack)]
        made = make_inventory(networks)
        files = {HOSTS_FILE: made.documents[0], **made.sources}
        if folder:
            write_inventory(folder, files)
    _warn(made.warnings)
    if folder and as_json:
        print_json({"ok": True, "files": [str(folder / name) for name in files]})
    elif folder:
        typer.echo("\n".join(f"Wrote {folder / name}" for name in files))
    else:
        _warn(
            [
                f"{network.name}: '{group}' is a scaled group, so its machines are not listed."
                " `--dir DIR` also writes a source with which Ansible finds them."
                for network in networks
                for group in network.scaled
            ]
        )
        if as_json:
            print_json(made.documents[0])
        else:
            typer.echo(as_yaml(made.documents[0]), nl=False)


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        typer.echo(f"warning: {warning}", err=True)


def _option(metavar: str, meaning: str, **settings: Any) -> Any:
    return typer.Option(metavar=metavar, help=meaning, **settings)


Repo = Annotated[str | None, _option("URL", "Instead of the project's git remote.")]
Branch = Annotated[str | None, _option("NAME", "Instead of the remote's default branch.")]
Commit = Annotated[str | None, _option("HASH", "Stay on this commit, and follow no branch.")]
RepoDir = Annotated[str | None, _option("DIR", "Where Pulumi.yaml is in the repository.")]
GitSecret = Annotated[str | None, _option("NAME", "A Secret with accessToken or sshPrivateKey.")]
Backend = Annotated[
    str | None, _option("URL", "Instead of Pulumi.yaml's, or Pulumi Cloud.", envvar="PULUMI_BACKEND_URL")
]
PulumiSecret = Annotated[
    str, _option("NAME", "A Secret with PULUMI_ACCESS_TOKEN or PULUMI_CONFIG_PASSPHRASE.")
]
CloudSecrets = Annotated[
    list[str] | None, _option("NAME", "A Secret of variables, instead of CLOUD-credentials. Repeatable.")
]
WorkloadIdentity = Annotated[
    bool, typer.Option("--workload-identity", help="The service account is the cloud's login: no Secret.")
]
ServiceAccount = Annotated[str | None, _option("NAME", "Use this one, and write none.")]
Image = Annotated[str | None, _option("NAME", "The workspace's. Policies need Pulumi 3.208 in it.")]
ResyncSeconds = Annotated[int, _option("N", "How often to fetch, refresh and repair.", min=60)]
PULUMI_SECRET = "pulumi-credentials"
RESYNC_SECONDS = 600


def operator(
    stacks: Stacks,
    repo: Repo = None,
    branch: Branch = None,
    commit: Commit = None,
    repo_dir: RepoDir = None,
    git_secret: GitSecret = None,
    backend: Backend = None,
    pulumi_secret: PulumiSecret = PULUMI_SECRET,
    cloud_secret: CloudSecrets = None,
    workload_identity: WorkloadIdentity = False,
    namespace: Annotated[str, _option("NAME", "Where the resources and Secrets are.")] = "default",
    service_account: ServiceAccount = None,
    image: Image = None,
    resync_seconds: ResyncSeconds = RESYNC_SECONDS,
    create_stack: Annotated[
        bool, typer.Option("--create-stack", help="Let the operator create a stack that the backend lacks.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Print manifests with which the Pulumi Kubernetes Operator keeps each stack deployed.

    Each stack gets a Stack and a service account. The manifests only refer to Secrets, which you create: the Pulumi
    one, and CLOUD-credentials for the stack's cloud and for those that hold its state and its key. A remote with a
    login also needs git-credentials. An SSH remote is fetched over HTTPS, unless --repo names it.

    The operator installs stacks/requirements.txt, which must name Triptych by a git URL or by the wheel that `init`
    puts in third_party/. The default image is pulumi/pulumi at the version of your Pulumi SDK.

    A protected volume that was deleted by hand stops each update until you restore it.
    """
    from triptych.handover.operator import Options, make_manifests
    from triptych.spec.reading.project import Project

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
        namespace=namespace,
        service_account=service_account,
        image=image,
        resync_seconds=resync_seconds,
        create_stack=create_stack,
    )
    with reporting_errors(as_json):
        manifests = make_manifests(Project.require(Path()), stacks, options)
    print_manifests(manifests, as_json)


def print_manifests(manifests: "Handover", as_json: bool) -> None:
    from triptych.handover.kubernetes import as_documents

    _warn(manifests.warnings)
    if as_json:
        print_json({"apiVersion": "v1", "kind": "List", "items": manifests.documents})
    else:
        typer.echo(as_documents(manifests.documents), nl=False)
