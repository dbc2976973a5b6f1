"""Trees as flat maps of {id: parent}, which is what the tests write down and what they read back."""

import json
from pathlib import Path

from hypothesis import strategies as st

from tests.support import check
from triptych import TriptychError, export

ROOTS = {"aws": "r-ab12", "gcp": "organizations/123456789012", "azure": "mg-root"}
LEVELS = {"aws": 5, "gcp": 10, "azure": 6}
UNIT = {
    "aws": "aws:organizations/organizationalUnit:OrganizationalUnit",
    "gcp": "gcp:organizations/folder:Folder",
    "azure": "azure-native:management:ManagementGroup",
}
ACCOUNT = {
    "aws": "aws:organizations/account:Account",
    "gcp": "gcp:organizations/project:Project",
    "azure": "azure-native:subscription:Alias",
}
PLACEMENT = "azure-native:management:ManagementGroupSubscription"
GROUPS = "/providers/Microsoft.Management/managementGroups/"
GUID = "11111111-2222-3333-4444-555555555555"
SCOPE = "/providers/Microsoft.Billing/billingAccounts/1234567/enrollmentAccounts/7654321"


def new_account(id, **fields):
    details = {"email": f"{id}@example.com", "billingAccount": "012345-6789AB-CDEF01", "billingScope": SCOPE}
    return {"id": id} | details | fields


def tree(parents, names=None, accounts=None, **root):
    """`parents` has None for the root, and `accounts` is {parent: [account]}."""

    def below(parent):
        children = [
            {"id": id, "name": (names or {}).get(id, id)} | below(id)
            for id in parents
            if parents[id] == parent
        ]
        return {"children": children, "accounts": (accounts or {}).get(parent, [])}

    return {"id": ROOTS} | below(None) | root


def chain(length, prefix="level"):
    return {f"{prefix}-{n}": f"{prefix}-{n - 1}" if n > 1 else None for n in range(1, length + 1)}


def grown(random, ids, levels):
    """A random tree that leans towards depth."""
    parents, depths = {}, {None: 0}
    for id in ids:
        with_room = [each for each, depth in depths.items() if depth < levels]
        parents[id] = random.choice(with_room[-1:] if random.random() < 0.85 else with_room)
        depths[id] = depths[parents[id]] + 1
    return parents


def forests(cloud):
    """Over ids that differ by little, or only by punctuation or case."""
    ids = st.from_regex(r"[aB1][-_.(]{0,2}[abB]", fullmatch=True)
    unique = st.lists(ids, min_size=4, max_size=25, unique_by=str.lower if cloud == "azure" else str)
    return st.builds(grown, st.randoms(use_true_random=False), unique, st.just(LEVELS[cloud]))


def parents_sent(cloud, resources, ids):
    """Reads {id: parent} back from Pulumi's resources. `ids` is the output `organization`."""
    root = GROUPS + ROOTS[cloud] if cloud == "azure" else ROOTS[cloud]
    by_cloud_id = {cloud_id: id for id, cloud_id in ids.items()} | {root: None}
    read = {
        UNIT["aws"]: lambda each: (each.id, each.inputs["parentId"]),
        UNIT["gcp"]: lambda each: (each.id, each.inputs["parent"]),
        UNIT["azure"]: lambda each: (each.id, each.inputs["details"]["parent"]["id"]),
        ACCOUNT["aws"]: lambda each: (each.id, each.inputs["parentId"]),
        ACCOUNT["gcp"]: lambda each: (
            each.inputs["projectId"],
            f"folders/{each.inputs['folderId']}"
            if "folderId" in each.inputs
            else f"organizations/{each.inputs['orgId']}",
        ),
        PLACEMENT: lambda each: (each.inputs["subscriptionId"], GROUPS + each.inputs["groupId"]),
    }
    pairs = (read[each.type](each) for each in resources if each.type in read)
    return {by_cloud_id[own]: by_cloud_id[parent] for own, parent in pairs}


def write(organization, file="tree.json", **more):
    Path(file).write_text(json.dumps({"organization": organization} | more, indent=1))
    return file


def errors(cloud, organization, **more):
    """What `check` says, as {path: message}."""
    found = check(write(organization, **more), None, "--cloud", cloud)["errors"]
    assert len({error["path"] for error in found}) == len(found)
    return {error["path"]: error["message"] for error in found}


def refusals(cloud, before, after, folder="module"):
    """What an export says of an edit to a module that has been applied."""
    export(write(before), folder, cloud=cloud, force=True)
    Path(folder, "terraform.tfstate").touch()
    try:
        export(write(after), folder, cloud=cloud)
    except TriptychError as error:
        return [problem.message for problem in error.problems]
    return []
