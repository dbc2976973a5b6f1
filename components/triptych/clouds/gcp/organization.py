"""Folders and projects."""

from collections.abc import Iterator

from triptych.clouds.gcp import gcp
from triptych.core.expressions import Text
from triptych.core.graph import Key, Node, key
from triptych.plan.organization.driver import OrganizationDriver
from triptych.plan.organization.model import Account, OrganizationPlan, Unit


def organization_nodes(plan: OrganizationPlan) -> Iterator[Node]:
    for unit in plan.units:
        yield Node(
            _unit_key(unit),
            gcp.organizations.FolderArgs(
                display_name=unit.name,
                parent=_unit_key(unit.parent).ref() if unit.parent else plan.root,
                deletion_protection=False,  # GCP itself refuses to delete a folder that holds anything
            ),
            outputs={unit.fact: _unit_key(unit).ref()},
            retain=unit.id in plan.retained_units,
            delete_last=True,
        )
    for account in plan.accounts:
        project, parent = key(gcp.organizations.Project, account.logical_name), _parent(plan, account)
        yield Node(
            project,
            gcp.organizations.ProjectArgs(
                project_id=account.handle,
                name=account.name,
                org_id=parent.get("organizations"),
                folder_id=parent.get("folders"),
                billing_account=account.billing,
                auto_create_network=False,  # the default network admits SSH from anywhere
                deletion_policy="ABANDON",  # kept in the state, so it holds even when the resource's block is gone
                labels=plan.tags(),
            ),
            outputs={account.fact: project.ref("project_id")},
            retain=True,
        )


def _unit_key(unit: Unit) -> Key:
    return key(gcp.organizations.Folder, unit.logical_name)


def _parent(plan: OrganizationPlan, account: Account) -> dict[str, Text]:
    """The parent's number, by its kind."""
    if account.parent:
        return {"folders": _unit_key(account.parent).ref("folder_id")}
    kind, _, number = str(plan.root).partition("/")
    return {kind: number}


ORGANIZATION = OrganizationDriver(nodes=organization_nodes)
