"""Folders and projects."""

import re

from triptych.clouds.gcp.standin.ids import check_short_id
from triptych.sandbox.provider.request import Request, decimal_digits, require
from triptych.sandbox.provider.standin import TypeRules
from triptych.sandbox.provider.store import Store, StoredResource

_MAX_LEVELS = 10
_MAX_CHILDREN = 300


def _folder(request: Request) -> None:
    name, parent = request.inputs["displayName"], request.inputs["parent"]
    require(
        re.fullmatch(r"[^\W_][\w -]{1,28}[^\W_]", name),
        f"'{name}' must be 3 to 30 letters, digits, and inner spaces, hyphens and underscores",
    )
    require(re.fullmatch(r"(folders|organizations)/\d+", parent), f"{parent} is no folder or organization")
    request.nest(parent, _MAX_LEVELS, unique_name=name)
    siblings = request.store.users(parent, request.kind)
    require(len(siblings) <= _MAX_CHILDREN, f"{parent} can hold at most {_MAX_CHILDREN} folders")
    folder_id = request.id.partition("/")[2]
    request.computed |= {"name": request.id, "folderId": folder_id, "lifecycleState": "ACTIVE"}


def _delete_folder(store: Store, folder: StoredResource) -> None:
    require(folder.inputs.get("deletionProtection") is False, f"{folder.id} has deletionProtection on")
    store.remove(folder.id)


def _project_id(request: Request) -> str:
    name = request.inputs["projectId"]
    check_short_id(name)
    require("google" not in name and "ssl" not in name, f"'{name}' contains a prohibited word")
    require(not request.store.deleted_type(f"projects/{name}"), f"the id '{name}' can never be used again")
    return f"projects/{name}"


def _project(request: Request) -> None:
    name = request.inputs.get("name") or request.inputs["projectId"]
    require(
        re.fullmatch(r"""[A-Za-z0-9'" !-]{4,30}""", name),
        "a project's name must be 4 to 30 letters, digits, quotes, hyphens, spaces and !",
    )
    if folder := request.inputs.get("folderId"):
        require(not request.inputs.get("orgId"), "a project is in a folder or in an organization, not both")
        request.refer(f"folders/{folder.removeprefix('folders/')}")
    request.computed["number"] = decimal_digits(request.id)


def _delete_project(store: Store, project: StoredResource) -> None:
    policy = project.inputs.get("deletionPolicy", "PREVENT")
    require(policy != "PREVENT", f"{project.id} has the deletionPolicy PREVENT")
    if policy != "ABANDON":
        store.remove(project.id)


RULES = {
    "organizations.Folder": TypeRules(
        make_id=lambda request: f"folders/{decimal_digits(request.seed)}",
        apply=_folder,
        delete=_delete_folder,
    ),
    "organizations.Project": TypeRules(
        name_input="projectId",
        make_id=_project_id,
        apply=_project,
        replaced_by=["projectId"],
        updated_by=["name"],
        delete=_delete_project,
    ),
}
