"""GCP: an id is a path that ends in the resource's name."""

import re
from typing import ClassVar

from triptych.clouds.gcp.standin import balancers, identity, machines, network, organization
from triptych.clouds.gcp.standin.ids import API, NAME, REFERENCE, resolve, service_account_id
from triptych.clouds.gcp.standin.vocabulary import VOCABULARY
from triptych.sandbox.provider.bridged import Bridged
from triptych.sandbox.provider.cloud import Record
from triptych.sandbox.provider.dialect import collection
from triptych.sandbox.provider.draft import Draft, hex_digits, require
from triptych.sandbox.provider.values import UNKNOWN, Properties, overlay, pattern, texts

_FREE_TEXT = {"labels", "metadata", "description"}


class Gcp(Bridged):
    KINDS: ClassVar = {
        **network.KINDS,
        **machines.KINDS,
        **balancers.KINDS,
        **identity.KINDS,
        **organization.KINDS,
    }
    FUNCTIONS: ClassVar = identity.FUNCTIONS
    VOCABULARY = VOCABULARY
    OWNED_MAPS = ("bootDisk.initializeParams.labels",)
    REPLACED_BY = "name project region zone location network accountId"

    def place(self, inputs: Properties) -> dict[str, str]:
        zone = inputs.get("zone") or self.config.get("zone") or ""
        region = inputs.get("region") or zone.rpartition("-")[0] or self.config.get("region") or ""
        project = inputs.get("project") or self.config.get("project") or "sandbox"
        return {"project": project, "region": region, "zone": zone}

    def made_up_name(self, token: str, logical_name: str, digits: str) -> str:
        return super().made_up_name(token, logical_name.lower().replace("_", "-"), digits)

    def identify(self, draft: Draft) -> str:
        keys = [key for key in ("zone", "region") if key in draft.schema]
        scope = f"{keys[0]}s/{draft.place[keys[0]]}/" if keys else ""
        module, _, kind = draft.kind.partition(".")
        if module == "compute":
            scope, kind = scope or "global/", re.sub("^(Region|Global)", "", kind)
        name = draft.inputs.get("name") or draft.seed[:12]
        if module != "compute" and not self.models(draft.type):
            scope += _parent(draft)
        return f"projects/{draft.place['project']}/{scope}{collection(kind)}/{name}"

    def imagine(self, draft: Draft) -> Properties:
        if draft.kind == "serviceaccount.Account":
            email = draft.inputs.get("accountId", draft.seed[:12]).rpartition("/")[2]
            domain = "" if "@" in email else f"@{draft.place['project']}.iam.gserviceaccount.com"
            return dict.fromkeys(("id", "name"), service_account_id(email + domain))
        if draft.kind == "organizations.Project":
            return {"id": f"projects/{draft.inputs.get('projectId') or draft.place['project']}"}
        resource_id = self.identify(draft)
        return {"id": resource_id, "name": resource_id.rpartition("/")[2]}

    def build(self, draft: Draft) -> None:
        draft.computed = {key: value for key, value in draft.place.items() if key in draft.schema}
        if foreign := draft.before and draft.before.computed.get("effectiveLabels"):
            draft.computed["effectiveLabels"] = foreign
        if not draft.kind.startswith("compute."):
            return
        # A template is global, and has a region only to find its subnet by name.
        needed = () if draft.kind == "compute.InstanceTemplate" else ("zone", "region")
        for key in needed:
            remedy = f"set its `{key}`, or gcp:{key} in the stack's config"
            require(draft.computed.get(key, True), f"it needs a {key}: {remedy}")
        if name := draft.inputs.get("name"):
            require(NAME.fullmatch(name), f"'{name}' must match {NAME.pattern}")
        draft.computed["selfLink"] = API + draft.id
        for path, text in texts(draft.inputs):
            target = resolve(draft, pattern(path), text)
            if REFERENCE.fullmatch(target) and _FREE_TEXT.isdisjoint(path):
                (draft.attach if pattern(path) == "attachedDisks.source" else draft.refer)(target)

    def foresee(self, token: str, inputs: Properties, before: Record | None) -> Properties:
        if before is None and isinstance(interfaces := inputs.get("networkInterfaces"), list):
            return {"networkInterfaces": [{"networkIp": UNKNOWN} for _ in interfaces]}
        return super().foresee(token, inputs, before)

    def present(self, token: str, outputs: Properties) -> Properties:
        """`labels` holds only the keys that the program has. Those that others added are here, and stay."""
        labels = overlay(outputs.get("effectiveLabels"), outputs.get("labels"))
        return outputs | {"effectiveLabels": labels} if labels else outputs


def _parent(draft: Draft) -> str:
    """A name may be one within a parent, such as a user's within its database. A required input names that."""
    required = (name for name, field in draft.schema.items() if field.required and name != "location")
    parents = [draft.inputs.get(name) for name in required if name != "name"]
    module = draft.kind.partition(".")[0]
    return f"{module}/{hex_digits(str(parents))[:8]}/" if any(parents) else ""
