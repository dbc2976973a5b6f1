"""The forms of Azure's ids."""

import re

from triptych.sandbox.provider.cloud import Cloud, Record
from triptych.sandbox.provider.draft import require

SUBSCRIPTION = "00000000-0000-0000-0000-000000000001"
GUID = r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
# Images are taken on trust, and the network watchers' group is Azure's own.
REFERENCE = re.compile(
    r"(?i)/subscriptions/[^/]+/resourceGroups/(?!NetworkWatcherRG(/|$))[^/]+(?!.*/images/)(/providers/\S+)?"
)


def group_id(place: dict[str, str], name: str) -> str:
    return f"/subscriptions/{place['subscription']}/resourceGroups/{name}"


def locate(cloud: Cloud, resource_id: str) -> Record:
    """Nothing inside what the sandbox made can be outside the sandbox."""
    found, parent = cloud.find(resource_id), resource_id
    while found.is_outside and (parent := parent.rsplit("/", 2)[0]).count("/") > 2:
        require(cloud.find(parent).is_outside, f"{resource_id} does not exist")
    return found
