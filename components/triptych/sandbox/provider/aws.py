"""AWS: ids are random, and names are unique within a region or a parent."""

import re
from hashlib import sha256
from typing import ClassVar

from triptych.catalog import find_region
from triptych.sandbox.provider.cloud import Cloud, CloudError
from triptych.sandbox.provider.dialect import Dialect, Draft
from triptych.sandbox.provider.values import Properties, texts
from triptych.wire import dig

ACCOUNT = "123456789012"

_PREFIXES = {
    "ebs.Volume": "vol",
    "ec2.DefaultSecurityGroup": "sg",
    "ec2.Eip": "eipalloc",
    "ec2.EipAssociation": "eipassoc",
    "ec2.FlowLog": "fl",
    "ec2.Instance": "i",
    "ec2.InternetGateway": "igw",
    "ec2.NatGateway": "nat",
    "ec2.NetworkInterface": "eni",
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
_REFERENCE = re.compile(
    rf"({'|'.join(_PREFIXES.values())})-[0-9a-f]{{8,17}}|arn:aws:[\w-]+:[\w-]*:{ACCOUNT}:(?!root$)[^*\s]+"
)
_FREE_TEXT = {"tags", "volumeTags", "description"}
# Inputs whose values only one resource of the kind may have.
_UNIQUE = {
    "ec2.DefaultSecurityGroup": ["vpcId"],
    "ec2.Eip": ["networkInterface"],
    "ec2.InternetGateway": ["vpcId"],
    "ec2.NatGateway": ["allocationId"],
    "ec2.Route": ["routeTableId", "destinationCidrBlock"],
    "ec2.RouteTableAssociation": ["subnetId"],
    "ec2.SecurityGroup": ["vpcId", "name"],
    "ec2.Subnet": ["vpcId", "cidrBlock"],
    "ec2.VolumeAttachment": ["instanceId", "deviceName"],
    "iam.RolePolicy": ["role", "name"],
    "route53.Record": ["zoneId", "name", "type"],
}


class Aws(Dialect):
    REPLACED_BY: ClassVar = {
        "*": "region name namePrefix bucket keyName vpcId availabilityZone availabilityZoneId",
        "ebs.Volume": "encrypted kmsKeyId snapshotId",
        "ec2.Eip": "domain address",
        "ec2.FlowLog": "iamRoleArn logDestination logDestinationType logFormat subnetId trafficType",
        "ec2.Instance": "ami associatePublicIpAddress ebsBlockDevices ebsOptimized instanceMarketOptions"
        " networkInterfaces placementGroup primaryNetworkInterface privateIp rootBlockDevice.encrypted"
        " rootBlockDevice.kmsKeyId securityGroups subnetId",
        "ec2.NatGateway": "allocationId connectivityType subnetId",
        "ec2.NetworkInterface": "subnetId",
        "ec2.Route": "destinationCidrBlock routeTableId",
        "ec2.RouteTableAssociation": "gatewayId subnetId",
        "ec2.SecurityGroup": "description",
        "ec2.Subnet": "cidrBlock",
        "ec2.VolumeAttachment": "deviceName instanceId volumeId",
        "ec2.Vpc": "cidrBlock",
        "iam.Role": "path",
        "iam.RolePolicy": "role",
    }

    def identify(self, draft: Draft) -> str:
        prefix = _PREFIXES.get(draft.kind) or draft.kind.partition(".")[2].lower()
        # Real ids of named things are their names, but those of two kinds may be alike, and these may not.
        return f"{prefix}-0{draft.seed[:16]}"

    def build(self, draft: Draft) -> None:
        region = "" if draft.kind.startswith("iam.") else self._region(draft.inputs)
        draft.computed = {"region": region} if "region" in draft.schema.fields else {}
        draft.computed["arn"] = _arn(draft, region)
        self._claim_names(draft, region)
        for path, text in texts(draft.inputs):
            if _REFERENCE.fullmatch(text) and _FREE_TEXT.isdisjoint(path):
                draft.refer(text)
        if draft.kind.startswith("iam.") and (role := draft.inputs.get("role")):
            draft.refer(role if _REFERENCE.fullmatch(role) else f"arn:aws:iam::{ACCOUNT}:role/{role}")
        match draft.kind:
            case "ec2.Subnet":
                draft.computed["availabilityZone"] = _zone(draft.inputs, region)
            case "ec2.NetworkInterface":
                _join_subnet(draft)
            case "ec2.Eip":
                draft.computed |= {
                    "publicIp": draft.address(draft.kept("publicIp")),
                    "allocationId": draft.id,
                }
            case "ec2.Instance":
                _launch(draft)
            case "ebs.Volume" if draft.before:
                draft.refuse_shrinking(draft.inputs.get("size"), draft.before.inputs.get("size"))
            case "ec2.VolumeAttachment":
                _attach_volume(draft)

    def invoke(self, cloud: Cloud, token: str, args: Properties) -> Properties | None:
        region = self._region(args)
        match token:
            case "aws:ec2/getAmi:getAmi":
                return _newest_image(args, region, cloud.image_release())
            case "aws:index/getAvailabilityZone:getAvailabilityZone":
                name = _zone(
                    {"availabilityZoneId": args.get("zoneId"), "availabilityZone": args.get("name")}, region
                )
                return {"id": name, "name": name, "zoneId": args.get("zoneId"), "region": region}
            case "aws:index/getCallerIdentity:getCallerIdentity":
                return {"id": ACCOUNT, "accountId": ACCOUNT, "arn": f"arn:aws:iam::{ACCOUNT}:root"}
            case "aws:index/getRegion:getRegion":
                return {"id": region, "name": region, "region": region}
        return None

    def _region(self, inputs: Properties) -> str:
        return str(inputs.get("region") or self.config.get("region") or "us-east-1")

    def _claim_names(self, draft: Draft, region: str) -> None:
        unique = {name: draft.inputs.get(name) for name in _UNIQUE.get(draft.kind, [_name_input(draft)])}
        if all(unique.values()):
            values = " and ".join(f"{name} {value}" for name, value in unique.items())
            draft.claim(f"the {draft.kind} with {values} in {region or 'the account'}")
        draft.claim(draft.computed["arn"])


def _name_input(draft: Draft) -> str:
    return {"s3.Bucket": "bucket", "ec2.KeyPair": "keyName"}.get(draft.kind, "name")


def _arn(draft: Draft, region: str) -> str:
    service, _, name = draft.kind.partition(".")
    label = draft.id if draft.kind in _UNIQUE else draft.inputs.get(_name_input(draft), draft.id)
    if draft.kind == "cloudwatch.LogGroup":
        return f"arn:aws:logs:{region}:{ACCOUNT}:log-group:{label}"
    if draft.kind == "s3.Bucket":
        return f"arn:aws:s3:::{label}"
    resource = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower()
    return f"arn:aws:{'ec2' if draft.kind in _PREFIXES else service}:{region}:{ACCOUNT}:{resource}/{label}"


def _zone(subnet: Properties, region: str) -> str:
    if not (zone_id := subnet.get("availabilityZoneId")):
        return str(subnet.get("availabilityZone") or f"{region}a")
    names = {zone.id: zone.name for zone in find_region("aws", region).zones}
    if zone_id not in names:
        raise CloudError(f"the sandbox knows no zone {zone_id} in {region}")
    return names[zone_id]


def _join_subnet(draft: Draft) -> None:
    subnet = draft.refer(draft.inputs["subnetId"])
    wanted = draft.inputs.get("privateIp") or next(iter(draft.inputs.get("privateIps", [])), None)
    address = draft.address(wanted or draft.kept("privateIp"), subnet.inputs["cidrBlock"], subnet.id)
    draft.computed |= {"privateIp": address, "availabilityZone": subnet.computed["availabilityZone"]}


def _launch(draft: Draft) -> None:
    if interface_id := dig(draft.inputs, "primaryNetworkInterface", "networkInterfaceId"):
        interface = draft.attach(interface_id)
        draft.computed |= {name: interface.computed[name] for name in ("privateIp", "availabilityZone")}
        draft.computed["subnetId"] = interface.inputs["subnetId"]
    elif "subnetId" in draft.inputs:
        _join_subnet(draft)
    if draft.inputs.get("associatePublicIpAddress"):
        draft.computed["publicIp"] = draft.address(draft.kept("publicIp"))
    if draft.before:
        size = ("rootBlockDevice", "volumeSize")
        draft.refuse_shrinking(dig(draft.inputs, *size), dig(draft.before.inputs, *size))


def _attach_volume(draft: Draft) -> None:
    volume, instance = draft.attach(draft.inputs["volumeId"]), draft.refer(draft.inputs["instanceId"])
    zone = volume.inputs["availabilityZone"]
    if instance.computed.get("availabilityZone", zone) != zone:
        raise CloudError(f"{volume.id} is in {zone}, and {instance.id} is not")


def _newest_image(args: Properties, region: str, release: int) -> Properties:
    filters = {each["name"]: each["values"] for each in args.get("filters", [])}
    name = filters.get("name", ["*"])[0].replace("*", str(20260101 + release))
    image = f"ami-0{sha256(f'{region} {name} {release}'.encode()).hexdigest()[:16]}"
    return {"id": image, "imageId": image, "name": name, "region": region, "rootDeviceName": "/dev/sda1"}
