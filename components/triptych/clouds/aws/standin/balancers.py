"""Load balancers, their listeners and their targets. Each id is an ARN."""

import re

from triptych.clouds.aws.standin.ids import arn
from triptych.clouds.aws.standin.network import private_address, vpc_of, zone_of
from triptych.clouds.aws.standin.tags import refuse_odd_tags
from triptych.sandbox.provider.dialect import Kind
from triptych.sandbox.provider.draft import Draft, hex_digits, require
from triptych.sandbox.provider.values import UNKNOWN, Properties


def _named(draft: Draft, kind: str) -> str:
    name = draft.inputs.get("name") or f"{draft.inputs['namePrefix']}{draft.seed[-8:]}"
    require(
        re.fullmatch(r"(?!-)[A-Za-z0-9-]+(?<!-)", name), f"'{name}' must be letters, digits and inner hyphens"
    )
    is_reserved = draft.kind == "lb.LoadBalancer" and name.startswith("internal-")
    require(not is_reserved, f"'{name}' must not start with 'internal-'")
    return arn("elasticloadbalancing", draft.place["region"], f"{kind}/{name}/{draft.seed[:16]}")


def _balancer_id(draft: Draft) -> str:
    return _named(
        draft, f"loadbalancer/{'net' if draft.inputs.get('loadBalancerType') == 'network' else 'app'}"
    )


def _mappings(inputs: Properties) -> list[Properties]:
    return inputs.get("subnetMappings") or [{"subnetId": subnet} for subnet in inputs.get("subnets") or ()]


def _balancer(draft: Draft) -> None:
    name, digits = draft.id.split("/")[-2:]
    region = draft.place["region"]
    refuse_odd_tags(draft)
    draft.computed |= {
        "arnSuffix": draft.id.partition(":loadbalancer/")[2],
        "dnsName": f"{name}-{digits}.elb.{region}.amazonaws.com",
        # Each region has one hosted zone for each type of balancer.
        "zoneId": f"Z{hex_digits(region + draft.inputs.get('loadBalancerType', ''))[:13].upper()}",
    }
    require(_mappings(draft.inputs), "a load balancer needs a subnet")
    is_internal = draft.inputs.get("internal")
    for mapping in _mappings(draft.inputs):
        subnet = draft.refer(mapping["subnetId"])
        draft.computed["vpcId"] = vpc_of(subnet)
        if allocation := mapping.get("allocationId"):
            require(not is_internal, "an internal load balancer takes no Elastic IP")
            draft.attach(allocation)
        if address := mapping.get("privateIpv4Address"):
            require(is_internal, "only an internal load balancer takes a private address")
            private_address(draft, address, subnet)
        if not subnet.is_outside:
            zone = zone_of(draft.cloud, region, subnet)
            require(not draft.cloud.holder(f"{zone} of {draft.id}"), f"it has two subnets in {zone}")
            draft.claim(f"{zone} of {draft.id}")
        for vpc in () if is_internal else draft.cloud.used_by(subnet.id, "ec2.Vpc"):
            require(draft.cloud.users(vpc.id, "ec2.InternetGateway"), f"{vpc.id} has no internet gateway")


def _cannot_follow(old: Properties, new: Properties) -> str:
    """A network load balancer can only gain subnets, and keeps having security groups or having none."""
    if new.get("loadBalancerType") != "network":
        return ""
    forcing = []
    # The engine makes a whole input unknown to ask what would follow if its source were replaced or deleted.
    is_unknown = UNKNOWN in (new.get("subnets"), new.get("subnetMappings"))
    if is_unknown or any(mapping not in _mappings(new) for mapping in _mappings(old)):
        forcing += ["subnets", "subnetMappings"]
    if bool(old.get("securityGroups")) != bool(new.get("securityGroups")):
        forcing.append("securityGroups")
    return " ".join(forcing)


def _target_group(draft: Draft) -> None:
    refuse_odd_tags(draft)
    draft.computed["arnSuffix"] = draft.id.rpartition(":")[2]
    check = draft.inputs.get("healthCheck", {})
    protocol = check.get("protocol", "HTTP")
    require(protocol in ("TCP", "HTTP", "HTTPS"), f"a health check cannot use {protocol}")
    require(protocol != "TCP" or not check.get("path"), "a TCP health check takes no path")


def _listener(draft: Draft) -> None:
    refuse_odd_tags(draft)
    balancer, protocol = draft.inputs["loadBalancerArn"], draft.inputs.get("protocol", "HTTP")
    for group in draft.cloud.used_by(draft.id, "lb.TargetGroup"):
        theirs = group.inputs.get("protocol")
        require(
            "HTTP" in protocol or theirs in (protocol, "TCP" if protocol == "TLS" else "TCP_UDP"),
            f"a {protocol} listener cannot forward to a {theirs} target group",
        )
        others = {each.inputs["loadBalancerArn"] for each in draft.cloud.users(group.id, "lb.Listener")}
        require(others == {balancer}, f"{group.id} belongs to another load balancer")


KINDS = {
    "lb.Listener": Kind(
        identify=lambda draft: (
            f"{draft.inputs['loadBalancerArn'].replace(':loadbalancer/', ':listener/')}/{draft.seed[:16]}"
        ),
        build=_listener,
        unique="loadBalancerArn port",
        replaced_by="loadBalancerArn",
    ),
    "lb.LoadBalancer": Kind(
        identify=_balancer_id,
        build=_balancer,
        longest_name=32,
        replaced_by="internal loadBalancerType",
        replaced_if=_cannot_follow,
        sets="securityGroups subnets subnetMappings",
        takes_along="lb.Listener",
    ),
    "lb.TargetGroup": Kind(
        identify=lambda draft: _named(draft, "targetgroup"),
        build=_target_group,
        longest_name=32,
        replaced_by="ipAddressType port protocol protocolVersion targetType",
        takes_along="lb.TargetGroupAttachment",
    ),
    "lb.TargetGroupAttachment": Kind(
        identify=lambda draft: f"{draft.inputs['targetGroupArn']}-{draft.seed[:26]}",
        unique="targetGroupArn targetId port",
        replaced_by="port targetGroupArn targetId",
    ),
}
