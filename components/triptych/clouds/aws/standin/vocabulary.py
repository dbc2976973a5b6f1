"""What AWS's values look like, where no stand-in models them."""

from collections.abc import Callable
from functools import partial

from triptych.clouds.aws.standin.ids import ACCOUNT, ID_IS_NAME, arn, random_id
from triptych.clouds.aws.standin.lookups import zones_of
from triptych.sandbox.provider.made_up import Blank, Vocabulary

_ID_PREFIXES = {
    r"vpc_id|getVpcs\.id": "vpc",
    r"subnet_id|getSubnets\.id": "subnet",
    r"security_group_id|getSecurityGroups\.id": "sg",
    r"route_table_id|getRouteTables\.id": "rtb",
    r"instance_id|getInstances\.id": "i",
    r"image_id|ami|getAmiIds\.id": "ami",
    "network_interface_id": "eni",
    "network_acl_id": "acl",
    "allocation_id": "eipalloc",
    "snapshot_id": "snap",
    "volume_id": "vol",
}


def _id(prefix: str, blank: Blank) -> str:
    return random_id(prefix, blank.digits)


def _arn(blank: Blank) -> str:
    return arn(blank.kind.partition(".")[0], blank.place["region"], blank.word)


def _zone(blank: Blank) -> tuple[str, str]:
    zones = zones_of(blank.place["region"])
    stated = {blank.known.get("availabilityZone"), blank.known.get("availabilityZoneId")}
    return next((zone for zone in zones if stated & set(zone)), zones[blank.index % len(zones)])


def _public(value: str, blank: Blank) -> str:
    """A machine is taken to get a public address from its subnet, unless it says otherwise."""
    has_none = (
        "primaryNetworkInterface" in blank.known or blank.known.get("associatePublicIpAddress") is False
    )
    return "" if has_none else value


_FORMS: dict[str, Callable[[Blank], str]] = {
    **{rf"{kind}\.(name|bucket|key_name)": lambda blank: blank.owner for kind in ID_IS_NAME},
    **{pattern: partial(_id, prefix) for pattern, prefix in _ID_PREFIXES.items()},
    "arn": _arn,
    "(owner|account|registry)_id": lambda _: ACCOUNT,
    "availability_zone": lambda blank: _zone(blank)[0],
    "availability_zone_id": lambda blank: _zone(blank)[1],
    "zone_id": lambda blank: f"Z{blank.digits[:13].upper()}",
    "architecture": lambda _: "x86_64",
    r"ec2\.Instance\.public_ip": lambda blank: _public(f"192.0.2.{blank.octet}", blank),
    r"ec2\.Instance\.public_dns": lambda blank: _public(f"{blank.word}.example.com", blank),
    "repository_url": lambda blank: f"{ACCOUNT}.dkr.ecr.{blank.place['region']}.amazonaws.com/{blank.word}",
    r"(eks\.Cluster|apigatewayv2\.Api)\.(api_)?endpoint": lambda blank: f"https://{blank.word}.example.com",
    r"rds\.Instance\.endpoint": lambda blank: f"{blank.word}.example.com:5432",
    "secret_string": lambda _: "{}",
}
_ALWAYS_SET = (
    "availability_zone",
    "availability_zone_id",
    "name",
    "private_ip",
    "subnet_id",
    "vpc_config.cluster_security_group_id",
    "vpc_config.vpc_id",
    "vpc_id",
)
VOCABULARY = Vocabulary(_FORMS, always_set=_ALWAYS_SET)
