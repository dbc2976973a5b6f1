"""Roles and instance profiles. Managed policies are taken on trust."""

import re

from triptych.clouds.aws.standin.ids import ACCOUNT, arn
from triptych.clouds.aws.standin.tags import refuse_odd_tags
from triptych.sandbox.provider.dialect import Function, Kind
from triptych.sandbox.provider.draft import Draft, require


def _use_role(draft: Draft) -> None:
    if role := draft.inputs.get("role"):
        require(not role.startswith("arn:"), "role takes a name, not an ARN")
        # Roles that an earlier sandbox made have an id that is not their name.
        draft.refer(role if draft.cloud.get(role) else arn("iam", "", f"role/{role}"))


def _role(draft: Draft) -> None:
    refuse_odd_tags(draft)
    draft.computed["uniqueId"] = draft.kept("uniqueId") or f"AROA{draft.seed[:17].upper()}"


def _profile(draft: Draft) -> None:
    refuse_odd_tags(draft)
    _use_role(draft)


def _attach_policy(draft: Draft) -> None:
    _use_role(draft)
    policy = draft.inputs["policyArn"]
    require(
        re.fullmatch(r"arn:aws[\w-]*:iam::(aws|\d{12}):policy/.+", policy), f"{policy} is no policy's ARN"
    )


KINDS = {
    "iam.InstanceProfile": Kind(build=_profile, longest_name=128, replaced_by="path"),
    "iam.Role": Kind(build=_role, longest_name=64, replaced_by="path"),
    "iam.RolePolicy": Kind(build=_use_role, unique="role name", replaced_by="role"),
    "iam.RolePolicyAttachment": Kind(
        identify=lambda draft: f"{draft.inputs['role']}/{draft.inputs['policyArn']}",
        build=_attach_policy,
        replaced_by="policyArn role",
    ),
}
FUNCTIONS: dict[str, Function] = {
    "aws:index/getCallerIdentity:getCallerIdentity": lambda *_: {
        "id": ACCOUNT,
        "accountId": ACCOUNT,
        "arn": arn("iam", "", "root"),
    }
}
