"""AWS: most ids are random, and names are unique within a region or a parent."""

import re
from typing import ClassVar

from triptych.clouds.aws.standin import balancers, identity, lookups, machines, network, organization
from triptych.clouds.aws.standin.ids import ID_IS_NAME, PREFIXES, REFERENCE, arn_of, random_id
from triptych.clouds.aws.standin.vocabulary import VOCABULARY
from triptych.sandbox.provider.bridged import Bridged
from triptych.sandbox.provider.cloud import kind_of
from triptych.sandbox.provider.diff import Ignored
from triptych.sandbox.provider.draft import Draft
from triptych.sandbox.provider.values import Properties, texts

_FREE_TEXT = {"tags", "volumeTags", "description"}
_GLOBAL = ("iam.", "organizations.")
# Of the types with no stand-in, most are named within a parent, or may share a name. These may not.
_NAMED_ONCE = {
    *ID_IS_NAME,
    "dynamodb.Table",
    "ecr.Repository",
    "ecs.Cluster",
    "eks.Cluster",
    "iam.Group",
    "iam.Policy",
    "iam.User",
    "lambda.Function",
    "sqs.Queue",
    "ssm.Parameter",
}


class Aws(Bridged):
    KINDS: ClassVar = {
        **network.KINDS,
        **machines.KINDS,
        **balancers.KINDS,
        **identity.KINDS,
        **organization.KINDS,
    }
    FUNCTIONS: ClassVar = {
        **network.FUNCTIONS,
        **machines.FUNCTIONS,
        **identity.FUNCTIONS,
        **lookups.FUNCTIONS,
    }
    VOCABULARY = VOCABULARY
    REPLACED_BY = "region name namePrefix bucket keyName vpcId availabilityZone availabilityZoneId"
    OWNED_MAPS = ("tags", "tagsAll", "rootBlockDevice.tags")
    DERIVED = ("tagsAll",)

    def place(self, inputs: Properties) -> dict[str, str]:
        return {"region": inputs.get("region") or self.config.get("region") or "us-east-1"}

    def identify(self, draft: Draft) -> str:
        return random_id(PREFIXES.get(draft.kind) or draft.kind.partition(".")[2].lower(), draft.seed)

    def pulumi_id(self, draft: Draft) -> str:
        return str(draft.inputs.get(ID_IS_NAME.get(draft.kind, "")) or draft.id)

    def build(self, draft: Draft) -> None:
        region = "" if draft.kind.startswith(_GLOBAL) else draft.place["region"]
        name_input = ID_IS_NAME.get(draft.kind, "name")
        has_own_rule = self.kind(draft.type).unique or draft.kind.startswith("organizations.")
        name = None if has_own_rule else draft.inputs.get(name_input)
        arn = arn_of(draft, region, name)
        if draft.kind == "route53.Record":
            _claim_record(draft)
        if not (self.models(draft.type) or draft.kind in _NAMED_ONCE):
            arn = draft.kept("arn") or (arn_of(draft, region, None) if draft.cloud.holder(arn) else arn)
        elif name:
            draft.claim(f"the {draft.kind} with {name_input} {name} in {region or 'the account'}")
        draft.computed = {"region": region} if "region" in draft.schema else {}
        draft.computed["arn"] = arn
        draft.answer_to(arn)
        for path, text in texts(draft.inputs):
            if re.fullmatch(REFERENCE, text) and _FREE_TEXT.isdisjoint(path):
                draft.refer(text)

    def imagine(self, draft: Draft) -> Properties:
        name = draft.inputs.get(ID_IS_NAME.get(draft.kind, "name"))
        draft.id = name if name and draft.kind in ID_IS_NAME else draft.id or self.identify(draft)
        region = "" if draft.kind.startswith(_GLOBAL) else draft.place["region"]
        return {"id": draft.id, "arn": arn_of(draft, region, name)}

    def derived(self, inputs: Properties) -> Properties:
        """See `applyTags` in pulumi-aws's provider/tags.go."""
        return {"tagsAll": inputs["tags"]} if inputs.get("tags") else {}

    def sent(self, outputs: Properties, news: Properties, ignored: Ignored) -> Properties:
        """The provider writes tags from `tagsAll` alone, in the interceptor that all its types share."""
        sent = super().sent(outputs, news, ignored)
        sent.pop("tags", None)
        return sent | {"tags": sent["tagsAll"]} if "tagsAll" in sent else sent

    def present(self, token: str, outputs: Properties) -> Properties:
        if kind_of(token).endswith("SecurityGroup"):
            outputs = outputs | network.rules_as_read(outputs)
        return outputs | {"tagsAll": outputs["tags"]} if "tags" in outputs else outputs


def _claim_record(draft: Draft) -> None:
    """Records may share a name and a type only if each has its own `setIdentifier`."""
    parts = (draft.inputs.get(name, "") for name in ("type", "name", "setIdentifier", "zoneId"))
    draft.claim("the {} record {} {} in {}".format(*parts))
