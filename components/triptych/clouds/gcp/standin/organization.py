"""Folders and projects."""

import re

from triptych.sandbox.provider.cloud import Cloud, Record
from triptych.sandbox.provider.dialect import Kind
from triptych.sandbox.provider.draft import Draft, decimal_digits, require
from triptych.sandbox.provider.tree import name_among_siblings, nest

_MOST_LEVELS = 10
_MOST_CHILDREN = 300


def _folder(draft: Draft) -> None:
    name, parent = draft.inputs["displayName"], draft.inputs["parent"]
    require(
        re.fullmatch(r"[^\W_][\w -]{1,28}[^\W_]", name),
        f"'{name}' must be 3 to 30 letters, digits, and inner spaces, hyphens and underscores",
    )
    require(re.fullmatch(r"(folders|organizations)/\d+", parent), f"{parent} is no folder or organization")
    name_among_siblings(draft, nest(draft, parent, _MOST_LEVELS), name)
    siblings = draft.cloud.users(parent, draft.kind)
    require(len(siblings) <= _MOST_CHILDREN, f"{parent} can hold at most {_MOST_CHILDREN} folders")
    draft.computed |= {"name": draft.id, "folderId": draft.id.partition("/")[2], "lifecycleState": "ACTIVE"}


def _delete_folder(cloud: Cloud, folder: Record) -> None:
    require(folder.inputs.get("deletionProtection") is False, f"{folder.id} has deletionProtection on")
    cloud.remove(folder.id)


def _project_id(draft: Draft) -> str:
    name = draft.inputs["projectId"]
    require(
        re.fullmatch(r"[a-z][-a-z0-9]{4,28}[a-z0-9]", name),
        f"'{name}' must be 6 to 30 lower-case letters, digits and hyphens",
    )
    require("google" not in name and "ssl" not in name, f"'{name}' contains a prohibited word")
    require(not draft.cloud.deleted_type(f"projects/{name}"), f"the id '{name}' can never be used again")
    return f"projects/{name}"


def _project(draft: Draft) -> None:
    require(
        re.fullmatch(r"""[A-Za-z0-9'" !-]{4,30}""", draft.inputs.get("name") or draft.inputs["projectId"]),
        "a project's name must be 4 to 30 letters, digits, quotes, hyphens, spaces and !",
    )
    if folder := draft.inputs.get("folderId"):
        require(not draft.inputs.get("orgId"), "a project is in a folder or in an organization, not both")
        draft.refer(f"folders/{folder.removeprefix('folders/')}")
    draft.computed["number"] = decimal_digits(draft.id)


def _delete_project(cloud: Cloud, project: Record) -> None:
    policy = project.inputs.get("deletionPolicy", "PREVENT")
    require(policy != "PREVENT", f"{project.id} has the deletionPolicy PREVENT")
    if policy != "ABANDON":
        cloud.remove(project.id)


KINDS = {
    "organizations.Folder": Kind(
        identify=lambda draft: f"folders/{decimal_digits(draft.seed)}",
        build=_folder,
        delete=_delete_folder,
    ),
    "organizations.Project": Kind(
        name_input="projectId",
        identify=_project_id,
        build=_project,
        replaced_by="projectId",
        updated_by="name",
        delete=_delete_project,
    ),
}
