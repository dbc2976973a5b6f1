"""Resource groups, which Azure deletes with all that is in them."""

from triptych.clouds.azure.standin.ids import group_id
from triptych.sandbox.provider.cloud import Cloud, CloudError, Record
from triptych.sandbox.provider.dialect import Function, Kind
from triptych.sandbox.provider.values import Properties


def _delete(cloud: Cloud, group: Record) -> None:
    inside = [each for each in cloud.all() if each.id.lower().startswith(f"{group.id.lower()}/")]
    for record in inside:
        cloud.release(record.id)  # Only a use from outside the group stands in the way.
    for record in (*inside, group):
        cloud.remove(record.id)


def _get(cloud: Cloud, place: dict[str, str], args: Properties) -> Properties:
    name = args.get("resourceGroupName", "")
    if not (group := cloud.get(group_id(place, name))):
        raise CloudError(f"ResourceGroupNotFound: the resource group '{name}' could not be found")
    return group.inputs | group.computed | {"id": group.id}


KINDS = {
    "resources.ResourceGroup": Kind(
        identify=lambda draft: group_id(draft.place, draft.inputs["resourceGroupName"]),
        longest_name=90,
        delete=_delete,
    )
}
FUNCTIONS: dict[str, Function] = {"azure-native:resources:getResourceGroup": _get}
