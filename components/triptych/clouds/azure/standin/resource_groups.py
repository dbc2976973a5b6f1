"""Resource groups, which Azure deletes with all that is in them."""

from triptych.clouds.azure.standin.ids import group_id
from triptych.sandbox.provider.standin import Function, TypeRules
from triptych.sandbox.provider.store import CloudError, Store, StoredResource
from triptych.sandbox.provider.values import Properties


def _delete(store: Store, group: StoredResource) -> None:
    inside = [each for each in store.all() if each.id.lower().startswith(f"{group.id.lower()}/")]
    for resource in inside:
        store.release(resource.id)  # Only a use from outside the group stands in the way.
    for resource in (*inside, group):
        store.remove(resource.id)


def _get(store: Store, context: dict[str, str], args: Properties) -> Properties:
    name = args.get("resourceGroupName", "")
    if not (group := store.get(group_id(context, name))):
        raise CloudError(f"ResourceGroupNotFound: the resource group '{name}' could not be found")
    return group.inputs | group.computed | {"id": group.id}


RULES = {
    "resources.ResourceGroup": TypeRules(
        make_id=lambda request: group_id(request.context, request.inputs["resourceGroupName"]),
        max_name_length=90,
        delete=_delete,
    )
}
FUNCTIONS: dict[str, Function] = {"azure-native:resources:getResourceGroup": _get}
