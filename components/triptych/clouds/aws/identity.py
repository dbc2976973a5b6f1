"""A role for a group's machines, with the policies that it names."""

import json
from collections.abc import Iterator

from triptych.clouds.aws import aws
from triptych.core.expressions import Fact, Text
from triptych.core.graph import Key, Node, key
from triptych.plan.groups.identity import IdentityDriver
from triptych.plan.model import GroupPlan, NetworkPlan
from triptych.plan.names import grant_name


def grant_keys(group: GroupPlan) -> list[Key]:
    return [key(aws.iam.RolePolicyAttachment, grant_name(group.name, role)) for role in group.roles]


def identity_of(group: GroupPlan) -> Text | None:
    """What a machine is given."""
    return _profile_key(group).ref("name") if group.roles else group.identity


def identity_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    if not group.roles:
        return
    profile = _profile_key(group)
    role, name = key(aws.iam.Role, profile.name), network.physical(profile.name)
    yield Node(
        role,
        aws.iam.RoleArgs(name=name, assume_role_policy=trust_policy("ec2"), tags=group.tags()),
        outputs={Fact("identity", group.name): role.ref("arn")},
    )
    yield Node(
        profile,
        aws.iam.InstanceProfileArgs(name=name, role=role.ref("name"), tags=group.tags()),
        delete_last=True,
    )
    for grant, policy in zip(grant_keys(group), group.roles, strict=True):
        yield Node(grant, aws.iam.RolePolicyAttachmentArgs(role=role.ref("name"), policy_arn=policy))


def policy_document(**statement: object) -> str:
    document = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]}
    return json.dumps(document, indent=2) + "\n"


def trust_policy(service: str) -> str:
    return policy_document(Action="sts:AssumeRole", Principal={"Service": f"{service}.amazonaws.com"})


def _profile_key(group: GroupPlan) -> Key:
    return key(aws.iam.InstanceProfile, f"{group.name}-identity")


IDENTITY = IdentityDriver(nodes=identity_nodes)
