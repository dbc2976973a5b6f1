"""Decides what a group's `roles` are called natively."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from triptych.core.driver import Cloud
from triptych.core.errors import Refusal, closest
from triptych.core.graph import Node
from triptych.plan.model import GroupPlan, NetworkPlan
from triptych.spec.values import show

_MAX_AWS_POLICIES = 20
_GUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# Azure grants a role by its id. Those of the built-in ones are the same in every tenant.
_AZURE_ROLES = {
    "AcrPull": "7f951dda-4ed3-4680-a7ca-43fe172d538d",
    "AcrPush": "8311e382-0749-4cb8-b61a-304f252e45ec",
    "Contributor": "b24988ac-6180-42a0-ab88-20f7382dd24c",
    "DNS Zone Contributor": "befefa01-2a29-4197-83a8-272ff33ce314",
    "Key Vault Crypto Service Encryption User": "e147488a-f6f5-4113-8e2d-b22465e65bf6",
    "Key Vault Crypto User": "12338af0-0e69-4776-bea7-57ae8d297424",
    "Key Vault Secrets Officer": "b86a8fe4-44ce-4948-aee5-eccb2c155cd7",
    "Key Vault Secrets User": "4633458b-17de-408a-b874-0445c86b69e6",
    "Log Analytics Contributor": "92aaf0da-9dab-42b6-94a3-d43ce8d16293",
    "Managed Identity Operator": "f1a07417-d97a-45cb-824c-7a7467783830",
    "Monitoring Metrics Publisher": "3913510d-42f4-4e42-8a64-420c390055eb",
    "Monitoring Reader": "43d0d8ad-25c7-4714-9337-8ba259a9fe05",
    "Network Contributor": "4d97b98b-1d4f-4787-a291-c67834d212e7",
    "Owner": "8e3af657-a8ff-443c-a75c-2fe8c4bcb635",
    "Reader": "acdd72a7-3385-48ef-bd42-f606fba81ae7",
    "Storage Account Contributor": "17d1049b-9a84-46fb-8f53-869881c3d3ab",
    "Storage Blob Data Contributor": "ba92f5b4-2d11-453d-a403-e96b0029c9fe",
    "Storage Blob Data Owner": "b7e6dc6d-f1e8-4753-8033-0f276bb0955b",
    "Storage Blob Data Reader": "2a2b9908-6ea1-4ae2-8e65-a410df84e7d1",
    "Virtual Machine Contributor": "9980e02c-c2be-4d73-94e8-173b1dc7cf3c",
}


@dataclass(frozen=True, kw_only=True)
class IdentityDriver:
    """How a cloud names roles, and its resources for a group's identity."""

    nodes: Callable[[NetworkPlan, GroupPlan], Iterator[Node]]


def plan_roles(typed: list[str], cloud: Cloud) -> tuple[str, ...]:
    """Policy ARNs on AWS, role names on GCP, and the ids of role definitions on Azure."""
    resolve = {"aws": _aws_policy, "gcp": _gcp_role, "azure": _azure_role}[cloud]
    roles = tuple(sorted({resolve(role.strip()) for role in typed}))
    if cloud == "aws" and len(roles) > _MAX_AWS_POLICIES:
        raise Refusal(f"an AWS role takes at most {_MAX_AWS_POLICIES} policies", "Merge some of them.")
    return roles


def _aws_policy(role: str) -> str:
    if re.fullmatch(r"arn:aws[\w-]*:iam::(aws|\d{12}):policy/[\w+=,.@/-]+", role):
        return role
    if re.fullmatch(r"(service-role/|job-function/)?[A-Z][\w+=,.@-]*", role):
        return f"arn:aws:iam::aws:policy/{role}"
    raise Refusal(f"{show(role)} is not a policy on aws", "Give its ARN, or a managed policy's name.")


def _gcp_role(role: str) -> str:
    if re.fullmatch(r"((projects|organizations)/[a-z0-9.:-]+/)?roles/[\w.]+", role):
        return role
    raise Refusal(f"{show(role)} is not a role on gcp", "Write it as roles/compute.viewer.")


def _azure_role(role: str) -> str:
    if match := re.fullmatch(rf"(?:.*/roledefinitions/)?({_GUID})", role.lower()):
        return match[1]
    meant = closest(role, _AZURE_ROLES)
    if meant and meant.lower() == role.lower():
        return _AZURE_ROLES[meant]
    remedy = "Give the GUID that `az role definition list --name NAME --query [].name` prints."
    raise Refusal(
        f"Triptych does not know the id of the role {show(role)}",
        f"Did you mean '{meant}'? If not: {remedy}" if meant else remedy,
    )
