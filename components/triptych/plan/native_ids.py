"""Checks the ids of things that exist already, so that another cloud's id fails here and not half way."""

import re
from functools import partial
from typing import Literal, NamedTuple

from triptych.core.driver import Cloud
from triptych.core.errors import Refusal
from triptych.core.expressions import Text
from triptych.spec.values import payload, show


class IdFormat(NamedTuple):
    """The form of one kind of id on one cloud."""

    what: str
    """Such as `subnet on aws`."""
    pattern: str
    example: str

    def check(self, value: Text) -> Text:
        """Checks text now, or an Output when its value arrives."""
        return payload(self.parse)(value)

    def parse(self, typed: str) -> str:
        typed = typed.strip()
        if not re.fullmatch(self.pattern, typed):
            raise Refusal(f"{show(typed)} is no {self.what}", f"Write it as {self.example}.")
        return typed


Kind = Literal["network", "subnet", "public address", "identity", "network watcher"]
IP_PATTERN = r"(\d{1,3}\.){3}\d{1,3}"
_GCP_PROJECT = r"(https://\S+/)?projects/[a-z0-9.:-]+"
_GCP_NAME = r"[a-z][a-z0-9-]*"


def _azure(*path: str) -> tuple[str, str]:
    pattern = "".join(rf"/{re.escape(step)}/[\w.()-]+" for step in path)
    start = r"(?i)/subscriptions/[\w-]+/resourceGroups/[\w.()-]+/providers"
    example = "".join(f"/{step}/NAME" for step in path)
    return start + pattern, f"/subscriptions/ID/resourceGroups/NAME/providers{example}"


_FORMS: dict[Kind, dict[Cloud, tuple[str, str]]] = {
    "network": {
        "aws": (r"vpc-[0-9a-z]+", "vpc-0123456789abcdef0"),
        "gcp": (rf"({_GCP_PROJECT}/global/networks/)?{_GCP_NAME}", "projects/PROJECT/global/networks/NAME"),
        "azure": _azure("Microsoft.Network/virtualNetworks"),
    },
    "subnet": {
        "aws": (r"subnet-[0-9a-z]+", "subnet-0123456789abcdef0"),
        "gcp": (
            rf"({_GCP_PROJECT}/regions/{_GCP_NAME}/subnetworks/)?{_GCP_NAME}",
            "projects/PROJECT/regions/REGION/subnetworks/NAME",
        ),
        "azure": _azure("Microsoft.Network/virtualNetworks", "subnets"),
    },
    "public address": {
        "aws": (rf"{IP_PATTERN}|eipalloc-[0-9a-z]+", "203.0.113.7, or eipalloc-0123456789abcdef0"),
        "gcp": (IP_PATTERN, "203.0.113.7"),
        "azure": _azure("Microsoft.Network/publicIPAddresses"),
    },
    "identity": {
        "aws": (
            r"(arn:aws[\w-]*:iam::\d{12}:instance-profile/(\S+/)?)?[\w+=,.@-]+",
            "an instance profile's name",
        ),
        "gcp": (r"[\w.+-]+@[\w.-]+\.gserviceaccount\.com", "NAME@PROJECT.iam.gserviceaccount.com"),
        "azure": _azure("Microsoft.ManagedIdentity/userAssignedIdentities"),
    },
    "network watcher": {"azure": _azure("Microsoft.Network/networkWatchers")},
}


def native_id(kind: Kind, cloud: Cloud, value: Text) -> Text:
    return payload(partial(_check, kind, cloud))(value)


def _check(kind: Kind, cloud: Cloud, typed: str) -> str:
    pattern, example = _FORMS[kind][cloud]
    typed = typed.strip()
    if not re.fullmatch(pattern, typed):
        raise Refusal(f"{show(typed)} is no {kind} on {cloud}", f"Write it as {example}.")
    if kind == "identity" and re.search(r"-compute@developer\.|@appspot\.", typed):
        raise Refusal(
            "this is the project's default account, which may edit everything",
            "Use `roles`, or an account of its own.",
        )
    # An instance is given its profile by name.
    return typed.rpartition("/")[2] if (kind, cloud) == ("identity", "aws") else typed
