"""Reads a resource's arguments for facts. One reader serves a Pulumi type and its Terraform twin."""

import re
from collections.abc import Callable
from functools import cache

from triptych.clouds.aws import readers as aws
from triptych.clouds.azure import readers as azure
from triptych.clouds.gcp import readers as gcp
from triptych.core.driver import Cloud
from triptych.policy.facts import Facts, Fields, Resource, Unknown, Usage

_CLOUDS = {"aws": aws, "gcp": gcp, "azure": azure}
_PROVIDERS: dict[str, Cloud] = {
    "aws": "aws",
    "aws-native": "aws",
    "awscc": "aws",
    "azure": "azure",
    "azure-native": "azure",
    "azurerm": "azure",
    "gcp": "gcp",
    "google": "gcp",
    "google-native": "gcp",
}
# Machines of the providers that have no reader, so that they do not pass for want of one.
_UNREAD = re.compile(
    r"aws-native:ec2:(Instance|LaunchTemplate)|awscc_ec2_(instance|launch_template)"
    r"|google-native:compute:Instance(Template)?"
)
# What costs nothing, or is billed by its traffic. The rest of what has no reader is named as left out.
_FREE = re.compile(
    r".*_(iam|organizations?|management_group|authorization|role|service_?account|managedidentity)(_.*)?"
    r"|.*_(vpc|network|subnet|subnetwork|route|route_table|router|internet_gateway|network_interface|peering"
    r"|(vpc|network|subnet)_peering_connection|network_acl(_rule)?|security_group(_egress_rule)?|firewall_policy"
    r"|(eip|table|group|pool|gateway|public_ip)_association|(volume|disk|group)_attachment|attached_disk"
    r"|(placement|target|compute_instance|resource|log)_group|group_membership|resource_policy|key_pair|flow_log"
    r"|listener|lb_(rule|probe|backend_address_pool)|backend_service|health_check"
    r"|assigned_identity|folder|project(_service)?|subscription_alias)|azurerm_subscription"
)
_BILLED_AFTER_ALL = re.compile(r".*_(route53_health_check|core_network|mobile_network)")
Reader = Callable[[Fields], Facts]


def read(name: str, kind: str, arguments: Fields, provider: Fields) -> Resource | None:
    """None for what belongs to no cloud, such as a component."""
    cloud, reader = _reader(kind)
    if not cloud:
        return None
    facts = reader(arguments) if reader else Facts()
    _CLOUDS[cloud].place(facts, kind, arguments, provider)
    return Resource(name, kind, cloud, facts)


def cloud_of(kind: str) -> Cloud | None:
    return _reader(kind)[0]


def has_reader(kind: str) -> bool:
    return _reader(kind)[1] is not None


@cache
def is_unpriced(kind: str) -> bool:
    """Whether it may cost something that no reader counts, as a licence for Windows does."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=IAM)(?=[A-Z])|(/\w+)?:", "_", kind).lower()
    if "_windows_" in words or _BILLED_AFTER_ALL.fullmatch(words):
        return True
    return not (has_reader(kind) or _FREE.fullmatch(words))


@cache
def _reader(kind: str) -> tuple[Cloud | None, Reader | None]:
    if not (cloud := _PROVIDERS.get(re.split("[:_]", kind)[0])):
        return None, None
    unversioned = re.sub(r"/(v[0-9]\w*|alpha|beta):", ":", kind)
    if _UNREAD.fullmatch(unversioned):
        remedy = "Declare it with the `aws`, `gcp` or `google` provider, or waive the rule."
        unread = Unknown("is set through a provider that the rules cannot read", remedy)
        return cloud, lambda _: Facts(types=[unread], images=[unread], usage=[Usage("machine", unread)])
    readers: dict[str, Reader] = _CLOUDS[cloud].READERS
    # `aws:ec2/instance:Instance` is listed as `ec2.Instance`.
    short = re.sub(r"^[\w-]+:(\w+)(/\w+)?:", r"\1.", unversioned)
    family = "classic." * kind.startswith("azure:")
    return cloud, next((each for names, each in readers.items() if family + short in names.split()), None)
