"""The forms of AWS's ids and ARNs."""

import re

from triptych.sandbox.provider.request import Request

ACCOUNT = "123456789012"
_ORGANIZATION = "o-sandbox001"

PREFIXES = {
    "ebs.Volume": "vol",
    "ec2.DefaultSecurityGroup": "sg",
    "ec2.Eip": "eipalloc",
    "ec2.EipAssociation": "eipassoc",
    "ec2.FlowLog": "fl",
    "ec2.Instance": "i",
    "ec2.InternetGateway": "igw",
    "ec2.NatGateway": "nat",
    "ec2.NetworkInterface": "eni",
    "ec2.PlacementGroup": "pg",
    "ec2.Route": "r",
    "ec2.RouteTable": "rtb",
    "ec2.RouteTableAssociation": "rtbassoc",
    "ec2.SecurityGroup": "sg",
    "ec2.Subnet": "subnet",
    "ec2.VolumeAttachment": "vai",
    "ec2.Vpc": "vpc",
    "vpc.SecurityGroupEgressRule": "sgr",
    "vpc.SecurityGroupIngressRule": "sgr",
}
ID_IS_NAME = {
    "cloudwatch.LogGroup": "name",
    "ec2.KeyPair": "keyName",
    "ec2.PlacementGroup": "name",
    "iam.InstanceProfile": "name",
    "iam.Role": "name",
    "s3.Bucket": "bucket",
}
"""The kinds whose id is one of their inputs."""
REFERENCE = re.compile(
    rf"({'|'.join(PREFIXES.values())})-[0-9a-f]{{8,17}}|arn:aws:[\w-]+:[\w-]*:{ACCOUNT}:(?!root$)[^*\s]+"
)


def random_id(prefix: str, seed: str) -> str:
    return f"{prefix}-0{seed[:16]}"


def arn(service: str, region: str, resource: str) -> str:
    return f"arn:aws:{service}:{region}:{ACCOUNT}:{resource}"


def arn_of(request: Request, region: str, name: str | None) -> str:
    service, _, kind = request.kind.partition(".")
    label = name or request.id
    if request.id.startswith("arn:"):
        return request.id
    if service == "organizations":
        return arn(service, "", f"{'account' if kind == 'Account' else 'ou'}/{_ORGANIZATION}/{request.id}")
    if request.kind == "cloudwatch.LogGroup":
        return arn("logs", region, f"log-group:{label}")
    if request.kind == "s3.Bucket":
        return f"arn:aws:s3:::{label}"
    resource = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", kind).lower()
    return arn("ec2" if request.kind in PREFIXES else service, region, f"{resource}/{label}")
