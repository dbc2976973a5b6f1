"""Azure: an id is a path of names. The provider replaces little, and leaves the cloud to refuse the rest."""

import json
from typing import ClassVar

from triptych.clouds.azure.standin import (
    balancers,
    identity,
    machines,
    network,
    organization,
    resource_groups,
)
from triptych.clouds.azure.standin.ids import REFERENCE, SUBSCRIPTION, group_id, locate
from triptych.clouds.azure.standin.vocabulary import VOCABULARY
from triptych.core.wire import dig
from triptych.sandbox.provider.cloud import Cloud, Record, kind_of
from triptych.sandbox.provider.dialect import Dialect, Kind, collection
from triptych.sandbox.provider.draft import Draft, guid, hex_digits, require
from triptych.sandbox.provider.schema import Schema
from triptych.sandbox.provider.values import UNKNOWN, Properties, texts

_NAMESPACES = {
    "managedidentity": "ManagedIdentity",
    "keyvault": "KeyVault",
    "containerservice": "ContainerService",
}


class Azure(Dialect):
    KINDS: ClassVar = {
        **network.KINDS,
        **machines.KINDS,
        **balancers.KINDS,
        **identity.KINDS,
        **organization.KINDS,
        **resource_groups.KINDS,
        "storage.StorageAccount": Kind(longest_name=24, unique="accountName"),
    }
    FUNCTIONS: ClassVar = {**network.FUNCTIONS, **identity.FUNCTIONS, **resource_groups.FUNCTIONS}
    VOCABULARY = VOCABULARY
    REPLACED_BY = "location scope resourceGroupName"

    def place(self, inputs: Properties) -> dict[str, str]:
        return {
            "subscription": self.config.get("subscriptionId") or SUBSCRIPTION,
            "location": inputs.get("location") or self.config.get("location") or "",
        }

    def name_input(self, token: str, schema: Schema) -> str | None:
        """`StorageAccount` is named by `accountName`: the longest input that ends as the type does."""
        ending = f"{kind_of(token)}Name".lower()
        fitting = (name for name in schema if name[0].islower() and ending.endswith(name.lower()))
        return self.kind(token).name_input or max(fitting, key=len, default=None)

    def made_up_name(self, token: str, logical_name: str, digits: str) -> str:
        if kind_of(token) == "authorization.RoleAssignment":
            return f"0{digits}-0000-4000-8000-{hex_digits(logical_name)[:12]}"
        return super().made_up_name(token, logical_name, digits)

    def replaced_by(self, token: str, schema: Schema) -> str:
        return " ".join(
            [self.REPLACED_BY, self.name_input(token, schema) or "", *self._parents(token, schema)]
        )

    def foresee(self, token: str, inputs: Properties, before: Record | None) -> Properties:
        # Of an update's outputs, the real provider vouches only for the name and the location.
        known: Properties = {key: before.computed.get(key) for key in ("name", "location")} if before else {}
        for name in ("ipConfigurations", "frontendIPConfigurations"):
            if isinstance(configurations := inputs.get(name), list):
                known[name] = [{"privateIPAddress": UNKNOWN} for _ in configurations]
        if kind_of(token) == "subscription.Alias":
            known["properties"] = {"subscriptionId": UNKNOWN}
        return known

    def identify(self, draft: Draft) -> str:
        name = draft.inputs.get(self.name_input(draft.type, draft.schema) or "", draft.seed[:12])
        module, _, kind = draft.kind.partition(".")
        parents = "".join(
            f"/{collection(parent.removesuffix('Name'))}/{draft.inputs[parent]}"
            for parent in self._parents(draft.type, draft.schema)
        )
        namespace = _NAMESPACES.get(module, module.capitalize())
        return f"{_scope(draft)}/providers/Microsoft.{namespace}{parents}/{collection(kind)}/{name}"

    def imagine(self, draft: Draft) -> Properties:
        # A few lookups name a parent otherwise than their resource does.
        draft.inputs = dict.fromkeys(self._parents(draft.type, draft.schema), "madeup") | draft.inputs
        resource_id = self.identify(draft)
        return {"id": resource_id, "name": resource_id.rpartition("/")[2]}

    def build(self, draft: Draft) -> None:
        draft.computed = {"name": draft.id.rpartition("/")[2], "provisioningState": "Succeeded"}
        if draft.kind.startswith("network."):
            draft.computed["etag"] = _etag(draft.seed)
        self._enter_parents(draft)
        _name_inline_children(draft)
        for path, text in texts(draft.inputs):
            if REFERENCE.fullmatch(text) and path[0] != "tags":
                draft.refer(locate(draft.cloud, text).id)

    def present(self, token: str, outputs: Properties) -> Properties:
        return identity.as_read(outputs)

    def observe(self, cloud: Cloud, record: Record) -> Properties:
        """A network resource gets a new etag whenever another starts or stops using it."""
        observed = super().observe(cloud, record)
        if "etag" in record.computed:
            observed["etag"] = _etag(json.dumps([record, *(user.id for user in cloud.users(record.id))]))
        return observed

    def _parents(self, token: str, schema: Schema) -> list[str]:
        own = ("resourceGroupName", self.name_input(token, schema))
        return [
            name
            for name, field in schema.items()
            if field.required and name.endswith("Name") and name not in own
        ]

    def _enter_parents(self, draft: Draft) -> None:
        location = draft.place["location"]
        if draft.kind != "resources.ResourceGroup" and REFERENCE.fullmatch(scope := _scope(draft)):
            group = draft.refer(scope)
            location = location or group.computed.get("location", "")
            # Other services do not always spell a parent as its input is named.
            if draft.kind.startswith("network.") and self._parents(draft.type, draft.schema):
                draft.refer(locate(draft.cloud, draft.id.rsplit("/", 2)[0]).id)
        if "location" in draft.schema:
            draft.computed["location"] = location or None


def _scope(draft: Draft) -> str:
    group = draft.inputs.get("resourceGroupName")
    return group_id(draft.place, group) if group else str(draft.inputs.get("scope", ""))


def _etag(version: str) -> str:
    return f'W/"{guid(version)}"'


def _name_inline_children(draft: Draft) -> None:
    """Inline subnets, rules and pools have ids of their own, and one that is in use cannot be dropped."""
    for key, children in draft.inputs.items():
        if isinstance(children, list) and children and all(dig(child, "name") for child in children):
            draft.computed[key] = [{"id": f"{draft.id}/{key}/{child['name']}"} for child in children]
            for child in draft.computed[key]:
                require(not draft.cloud.holder(child["id"]), f"{child['id']} is there twice")
                draft.claim(child["id"])
    for user in draft.cloud.users(draft.id) if draft.before else ():
        for _, text in texts(user.inputs):
            if text.startswith(f"{draft.id}/"):
                require(
                    draft.cloud.holder(text) or draft.cloud.get(text), f"{text} is still in use by {user.id}"
                )
