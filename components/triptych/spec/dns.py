"""The fields that give machines and load balancers names in DNS."""

import re
from typing import Annotated

from pydantic import Field, PlainValidator

from triptych.core.errors import Refusal
from triptych.spec.fields import Map, Model, Payload
from triptych.spec.values import show, text

APEX = "@"
_LABEL = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
_LONGEST_DOMAIN = 200  # This leaves room for a machine's name within DNS's 253 characters.


def domain(value: object) -> str:
    typed = text(value).strip().lower().removesuffix(".")
    if not re.fullmatch(rf"({_LABEL}\.)+(?=[a-z]){_LABEL}", typed) or len(typed) > _LONGEST_DOMAIN:
        remedy = "Write two or more labels of ASCII letters, digits and hyphens, such as shop.internal."
        raise Refusal(f"{show(value)} is not a domain name", remedy)
    return typed


def record_label(value: object) -> str:
    typed = text(value)
    if typed != APEX and not re.fullmatch(rf"(\*|{_LABEL})(\.{_LABEL})*", typed):
        remedy = (
            'Write the part before the zone\'s name in lower case, such as www, "*.apps", or "@" for none.'
        )
        raise Refusal(f"{show(value)} is not the name of a record", remedy)
    return typed


Domain = Annotated[str, PlainValidator(domain)]


class PublicZoneSpec(Model):
    name: Domain = Field(description="The zone's domain, such as `example.com`.")
    existing: Payload = Field(description="The zone's id. It is never changed or deleted.")


class DnsSpec(Model):
    private: Domain | None = Field(
        None, description="A domain in which each machine, fixed group and load balancer gets a name."
    )
    public: PublicZoneSpec | None = Field(None, description="An existing public zone, for `records`.")
    records: Map[dict[Annotated[str, PlainValidator(record_label)], str]] = Field(
        {},
        description="Public names, as `{LABEL: TARGET}`: a public load balancer, group or machine."
        " They are cached for five minutes.",
    )
