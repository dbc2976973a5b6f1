"""A service account for a group's machines, with its roles in their project."""

from collections.abc import Iterator

from triptych.clouds.gcp import gcp
from triptych.core.expressions import Fact, Text
from triptych.core.graph import Key, Node, key
from triptych.plan.groups.identity import IdentityDriver
from triptych.plan.model import GroupPlan, NetworkPlan
from triptych.plan.names import grant_name

_NAME_LENGTH = 30


def grant_keys(group: GroupPlan) -> list[Key]:
    return [key(gcp.projects.IAMMember, grant_name(group.name, role)) for role in group.roles]


def identity_of(group: GroupPlan) -> Text | None:
    """What a machine is given."""
    return group.identity_id


def identity_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    if not group.roles:
        return
    account = key(gcp.serviceaccount.Account, f"{group.name}-identity")
    yield Node(
        account,
        gcp.serviceaccount.AccountArgs(
            account_id=network.compact(group.name, _NAME_LENGTH), display_name=network.physical(account.name)
        ),
        outputs={Fact("identity", group.name): account.ref("email")},
        delete_last=True,
    )
    for grant, role in zip(grant_keys(group), group.roles, strict=True):
        yield Node(
            grant,
            gcp.projects.IAMMemberArgs(
                project=account.ref("project"), role=role, member=account.ref("member")
            ),
        )


IDENTITY = IdentityDriver(nodes=identity_nodes)
