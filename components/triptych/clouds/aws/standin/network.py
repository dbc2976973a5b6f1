"""VPCs, subnets, routes, addresses and security groups."""

import json
from ipaddress import IPv4Network, IPv6Network
from itertools import product

from triptych.catalog import find_region
from triptych.clouds.aws.standin.ids import ACCOUNT, random_id
from triptych.clouds.aws.standin.lookups import zones_of
from triptych.clouds.aws.standin.tags import refuse_odd_tags
from triptych.sandbox.provider.cloud import Cloud, CloudError, Record
from triptych.sandbox.provider.dialect import Function, Kind
from triptych.sandbox.provider.draft import OUTSIDE_ADDRESSES, Draft, address_claim, hex_digits, require
from triptych.sandbox.provider.subnets import refuse_overlap
from triptych.sandbox.provider.values import UNKNOWN, Properties, mask

_SOURCES = ("cidrBlocks", "ipv6CidrBlocks", "prefixListIds", "securityGroups")
_BLANK_RULE: Properties = {"description": "", "self": False} | {name: [] for name in _SOURCES}
_OUTSIDE_VPC = random_id("vpc", hex_digits("outside"))


def _zone_name(region: str, zone_id: str | None, name: str | None) -> str:
    if not zone_id:
        return name or f"{region}a"
    names = {known_id: known for known, known_id in zones_of(region)}
    require(zone_id in names, f"the sandbox knows no zone {zone_id} in {region}")
    return names[zone_id]


def zone_of(cloud: Cloud, region: str, subnet: Record) -> str:
    """Subnets outside the sandbox take the region's zones in turn, as they are first named."""
    if "availabilityZone" in subnet.computed:
        return str(subnet.computed["availabilityZone"])
    zones = find_region("aws", region).zone_cycle
    zone = zones[(cloud.advance(f"subnets outside in {region}") - 1) % len(zones)]
    cloud.set_note(subnet.id, {"availabilityZone": zone.name})
    return zone.name


def vpc_of(subnet: Record) -> str:
    return subnet.inputs.get("vpcId") or _OUTSIDE_VPC


def join_subnet(draft: Draft) -> None:
    subnet = draft.refer(draft.inputs["subnetId"])
    wanted = draft.inputs.get("privateIp") or next(iter(draft.inputs.get("privateIps", [])), None)
    draft.computed |= {
        "privateIp": private_address(draft, wanted or draft.kept("privateIp"), subnet),
        "availabilityZone": zone_of(draft.cloud, draft.place["region"], subnet),
    }


def private_address(draft: Draft, wanted: str | None, subnet: Record) -> str:
    return draft.private_address(wanted, subnet.id, subnet.inputs.get("cidrBlock"))


def _vpc(draft: Draft) -> None:
    """AWS makes a route table, a security group and an ACL along with each VPC."""
    digits = hex_digits(draft.id)
    draft.computed |= {
        "defaultNetworkAclId": random_id("acl", digits),
        "defaultRouteTableId": random_id("rtb", digits),
        "defaultSecurityGroupId": random_id("sg", digits),
        "mainRouteTableId": random_id("rtb", digits),
        "ownerId": ACCOUNT,
    }
    if draft.inputs.get("assignGeneratedIpv6CidrBlock"):
        draft.computed["ipv6CidrBlock"] = str(IPv6Network(f"2001:db8:{digits[:4]}::/56"))


def _subnet(draft: Draft) -> None:
    refuse_overlap(draft, draft.inputs["vpcId"], lambda inputs: inputs.get("cidrBlock"))
    zone = (draft.inputs.get(name) for name in ("availabilityZoneId", "availabilityZone"))
    draft.computed["availabilityZone"] = _zone_name(draft.place["region"], *zone)


def _interface(draft: Draft) -> None:
    join_subnet(draft)
    draft.computed["privateIps"] = [draft.computed["privateIp"]]


def _loses_primary_address(old: Properties, new: Properties) -> str:
    addresses = new.get("privateIps")
    return "" if isinstance(addresses, list) and old.get("privateIp") in addresses else "privateIps"


def _elastic_ip(draft: Draft) -> None:
    address = draft.public_address(draft.kept("publicIp"))
    host = f"ec2-{address.replace('.', '-')}.{draft.place['region']}.compute.amazonaws.com"
    draft.computed |= {"publicIp": address, "publicDns": host, "allocationId": draft.id}


def _attach_elastic_ip(draft: Draft) -> None:
    if allocation := draft.inputs.get("allocationId"):
        draft.computed["publicIp"] = draft.attach(allocation).computed.get("publicIp")


def _route(draft: Draft) -> None:
    destination = draft.inputs.get("destinationCidrBlock")
    for vpc in draft.cloud.used_by(draft.inputs["routeTableId"], "ec2.Vpc") if destination else ():
        subnets = [subnet.inputs.get("cidrBlock") for subnet in draft.cloud.users(vpc.id, "ec2.Subnet")]
        local = vpc.inputs.get("cidrBlock")
        if local and IPv4Network(destination).subnet_of(IPv4Network(local)) and destination not in subnets:
            raise CloudError(f"{destination} is inside the VPC's own range, and is not one of its subnets")


def refuse_repeated_grants(rules: list[Properties]) -> None:
    granted = set()
    for rule, name in product(rules, _SOURCES):
        for source in rule.get(name) or ():
            grant = f"{rule['protocol']} {rule['fromPort']}-{rule['toPort']} from {source}"
            require(grant not in granted, f"InvalidPermission.Duplicate: two rules allow {grant}")
            granted.add(grant)


def rules_as_read(outputs: Properties) -> Properties:
    """The provider fills in every field of a rule, and orders the rules by a hash."""
    return {
        name: sorted((_BLANK_RULE | rule for rule in rules), key=lambda rule: hex_digits(json.dumps(rule)))
        for name in ("ingress", "egress")
        # The cloud keeps no secret, so one must stay in its place to be found again.
        if isinstance(rules := outputs.get(name), list) and mask(rules) == rules and UNKNOWN not in rules
    }


def _get_zone(cloud: Cloud, place: dict[str, str], args: Properties) -> Properties:
    name = _zone_name(place["region"], args.get("zoneId"), args.get("name"))
    return {"id": name, "name": name, "zoneId": args.get("zoneId"), **place}


def _get_subnet(cloud: Cloud, place: dict[str, str], args: Properties) -> Properties:
    if not args.get("id"):
        return {}  # filters are not modelled, so one is made up
    subnet = cloud.find(args["id"])
    zone = zone_of(cloud, place["region"], subnet)
    return {
        "id": subnet.id,
        "availabilityZone": zone,
        "cidrBlock": subnet.inputs.get("cidrBlock", str(OUTSIDE_ADDRESSES)),
        "vpcId": subnet.inputs.get("vpcId") or args.get("vpcId") or _OUTSIDE_VPC,
        **place,
    }


def _get_elastic_ip(cloud: Cloud, place: dict[str, str], args: Properties) -> Properties:
    address = args.get("publicIp")
    if not (address or args.get("id")):
        return {}  # filters are not modelled, so one is made up
    if not address:
        found = cloud.find(args["id"])
    elif (found := cloud.find(address_claim(address))).is_outside:
        found = found._replace(id=random_id("eipalloc", hex_digits(address)))
    address = found.computed.get("publicIp") or address or f"192.0.2.{int(hex_digits(found.id)[:2], 16)}"
    if found.is_outside:
        cloud.set_note(found.id, {"publicIp": address})
    return {"id": found.id, "publicIp": address, "domain": "vpc", **place}


KINDS = {
    "cloudwatch.LogGroup": Kind(build=refuse_odd_tags),
    "ec2.DefaultSecurityGroup": Kind(unique="vpcId", sets="ingress egress"),
    "ec2.Eip": Kind(build=_elastic_ip, unique="networkInterface", replaced_by="domain address"),
    "ec2.EipAssociation": Kind(
        build=_attach_elastic_ip,
        unique="networkInterfaceId",
        replaced_by="allocationId allowReassociation instanceId networkInterfaceId privateIpAddress publicIp",
    ),
    "ec2.FlowLog": Kind(
        replaced_by="iamRoleArn logDestination logDestinationType logFormat subnetId trafficType"
    ),
    "ec2.InternetGateway": Kind(unique="vpcId"),
    "ec2.NatGateway": Kind(build=_attach_elastic_ip, replaced_by="allocationId connectivityType subnetId"),
    "ec2.NetworkInterface": Kind(
        build=_interface, replaced_by="subnetId", replaced_if=_loses_primary_address, chosen="privateIps"
    ),
    "ec2.Route": Kind(
        build=_route,
        unique="routeTableId destinationCidrBlock",
        replaced_by="destinationCidrBlock routeTableId",
    ),
    "ec2.RouteTableAssociation": Kind(unique="subnetId", replaced_by="gatewayId subnetId"),
    "ec2.SecurityGroup": Kind(
        build=lambda draft: refuse_repeated_grants(draft.inputs.get("ingress", [])),
        longest_name=255,
        unique="vpcId name",
        replaced_by="description",
        sets="ingress egress",
    ),
    "ec2.Subnet": Kind(build=_subnet, unique="vpcId cidrBlock", replaced_by="cidrBlock"),
    "ec2.Vpc": Kind(build=_vpc, replaced_by="cidrBlock"),
}
FUNCTIONS: dict[str, Function] = {
    "aws:ec2/getElasticIp:getElasticIp": _get_elastic_ip,
    "aws:ec2/getSubnet:getSubnet": _get_subnet,
    "aws:index/getAvailabilityZone:getAvailabilityZone": _get_zone,
    "aws:index/getRegion:getRegion": lambda _, place, __: dict.fromkeys(
        ("id", "name", "region"), place["region"]
    ),
}
