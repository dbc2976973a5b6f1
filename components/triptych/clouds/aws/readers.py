"""Facts from AWS's resources."""

import re

from triptych.policy.facts import (
    AS_THE_TEMPLATE,
    LATE,
    NOT_STATED,
    TYPES_AND_IMAGES,
    AsTheSnapshot,
    Facts,
    Fields,
    Opening,
    Unknown,
    Usage,
    Value,
    disk_usage,
    group_usage,
    number,
    template_aliases,
    template_reference,
)

_BY_REQUIREMENTS = Unknown(
    "is chosen by `instance_requirements`", "Replace that with the types themselves, or waive the rule."
)
_NO_METADATA_OPTIONS = Unknown(
    "cannot be set in a `launch_specification`",
    "Use a `launch_template_config` with a template that requires IMDSv2.",
)
# The provider and EC2 both document that a block device with a snapshot cannot say `encrypted`.
_SNAPSHOT_REMEDY = (
    'If the snapshot is encrypted, show that to `--plan` with a `data "aws_ebs_snapshot"`, or waive the rule.'
    " If not, use an encrypted copy, or restore it as a stand-alone volume with `encrypted` and attach that."
)
_TEMPLATE_TAGS = 'the `tag_specifications` for "instance"'
_GLOBAL = re.compile(
    r"aws[:_](iam|organizations|account|route53(?!_resolver|/resolver)|cloudfront|globalaccelerator"
    r"|networkmanager|shield|waf|budgets|ce|costexplorer)[/_]"
)
_ZONE = re.compile(r"[a-z]+(-[a-z]+)+-[0-9]+")


def place(facts: Facts, kind: str, arguments: Fields, provider: Fields) -> None:
    zones = (_ZONE.match(str(zone)) for zone in arguments.all("availability_zones"))
    stated = [*arguments.all("region"), *(zone[0] for zone in zones if zone)]
    stated += [] if _GLOBAL.match(kind) else provider.all("region")
    facts.region = stated[0] if stated else NOT_STATED if facts.usage else None
    if facts.tags is not None and facts.takes_default_tags:
        facts.tags = [*facts.tags, *provider.keys("default_tags.tags")]


def _instance(instance: Fields) -> Facts:
    """What it leaves to a launch template is judged on the template."""
    from_template = bool(instance.one("launch_template"))
    facts = _launch(instance, "ami", from_template=from_template)
    facts.tags = instance.keys("tags", "tags_all")
    facts.templates = _templates(instance, "launch_template")
    facts.borrows = [name for name in TYPES_AND_IMAGES if from_template and not getattr(facts, name)]
    facts.usage = [Usage("machine", facts.types[0] if facts.types else AS_THE_TEMPLATE), *facts.extras]
    if from_template and not instance.one("root_block_devices"):
        facts.usage.append(Usage("template"))
    return facts


def _spot_request(request: Fields) -> Facts:
    """Its tags are the request's own, and its machine does not get them."""
    facts = _instance(request)
    facts.tags, facts.takes_default_tags = [], False
    facts.tags_go_in = (
        "a launch template, or to an instance with `instance_market_options` in the request's place"
    )
    return facts


def _launch(launch: Fields, image: str, *, from_template: bool = False) -> Facts:
    unencrypted = _unencrypted(launch, "root_block_devices", required=not from_template)
    own = [] if from_template else [NOT_STATED]
    root = launch.blocks("root_block_devices") or [Fields({})] * (not from_template)
    return Facts(
        types=_types(launch) or own,
        images=launch.all(image) or own,
        extras=[
            *(_usage(disk, "volume_") for disk in (*root, *_disks(launch, "ebs_block_devices"))),
            *_public_address(launch),
        ],
        left_out=_surcharges(launch),
        unencrypted=unencrypted + _unencrypted(launch, "ebs_block_devices"),
        imdsv1=_imdsv1(launch, required=not from_template),
    )


def _launch_configuration(configuration: Fields) -> Facts:
    facts = _launch(configuration, "image_id")
    facts.lends = TYPES_AND_IMAGES
    return facts


def _launch_template(template: Fields) -> Facts:
    tags: list[Value] = []
    for each in template.blocks("tag_specifications"):
        if each.one("resource_type") is LATE:
            tags.append(LATE)
        elif each.says("resource_type", "instance"):
            tags += each.keys("tags")
    return Facts(
        types=_types(template),
        images=template.all("image_id"),
        tags=tags,
        tags_go_in=_TEMPLATE_TAGS,
        takes_default_tags=False,
        aliases=template_aliases(template),
        left_out=_surcharges(template),
        unencrypted=_unencrypted(template, "block_device_mappings.ebs", required=True),
        imdsv1=_imdsv1(template, required=True),
        extras=[
            *(
                _usage(disk, "volume_")
                for disk in template.blocks("block_device_mappings.ebs") or [Fields({})]
            ),
            *(
                each
                for interface in template.blocks("network_interfaces")
                for each in _public_address(interface)
            ),
        ],
        lends=TYPES_AND_IMAGES,
    )


def _autoscaling_group(group: Fields) -> Facts:
    facts = _scaling_group(group)
    facts.tags, facts.tags_go_in = _propagated(group), "its tags, with `propagate_at_launch`"
    if not group.one("launch_configuration"):  # which cannot hold tags
        mixed = "mixed_instances_policy.launch_template"
        paths = (f"{mixed}.launch_template_specification", f"{mixed}.overrides.launch_template_specification")
        facts.templates = _templates(group, "launch_template", *paths) or [[LATE]]
    if group.one("warm_pool"):
        facts.left_out = ["the warm pool"]
    return facts


def _propagated(group: Fields) -> list[Value]:
    tags: list[Value] = []
    for tag in group.blocks("tag", "tags"):
        if tag.one("propagate_at_launch") is LATE:
            tags.append(LATE)
        elif tag.says("propagate_at_launch", "true") and tag.one("value") is not None:
            tags += tag.all("key")
    return tags


def _fleet(fleet: Fields) -> Facts:
    """Its own tags do not reach its machines."""
    facts = _scaling_group(fleet)
    if inline := [each.keys("tags") for each in fleet.blocks("launch_specifications")]:
        facts.tags = [
            key for keys in inline for key in keys if all(key in each or LATE in each for each in inline)
        ]
        facts.tags_go_in = "the tags of each `launch_specification`"
    else:
        facts.tags, facts.tags_go_in = [], f"{_TEMPLATE_TAGS} of its launch template"
        facts.templates = _templates(fleet, "launch_template_configs.launch_template_specification") or [
            [LATE]
        ]
    return facts


def _templates(resource: Fields, *paths: str) -> list[list[Value]]:
    names = ("id", "name", "launch_template_id", "launch_template_name")
    return [template_reference(block, *names) for block in resource.blocks(*paths)]


def _scaling_group(group: Fields) -> Facts:
    overrides = group.blocks(
        "mixed_instances_policy.launch_template.overrides", "launch_template_configs.overrides"
    )
    most = group.one("max_size", "target_capacity", "target_capacity_specification.total_target_capacity")
    inline = [_launch(each, "ami") for each in group.blocks("launch_specifications")]
    return Facts(
        types=[
            *(name for each in overrides for name in _types(each)),
            *(t for each in inline for t in each.types),
        ],
        images=[image for each in inline for image in each.images],
        unencrypted=[argument for each in inline for argument in each.unencrypted],
        imdsv1=_NO_METADATA_OPTIONS if inline else False,
        takes_default_tags=False,
        left_out=[charge for each in inline for charge in each.left_out],
        usage=group_usage(NOT_STATED if most is None else most),
        extras=[usage for each in inline for usage in each.extras],
        borrows=() if inline else TYPES_AND_IMAGES,
    )


def _types(launch: Fields) -> list[Value]:
    return launch.all("instance_type") + [_BY_REQUIREMENTS for _ in launch.all("instance_requirements")]


def _unencrypted(launch: Fields, path: str, *, required: bool = False) -> list[tuple[str, Unknown | None]]:
    argument = f"{path.removesuffix('s') if path.endswith('devices') else path}.encrypted"
    return [
        (argument, _why_unseen(disk))
        for disk in _disks(launch, path) or [Fields({})] * required
        if not disk.says("encrypted", "true")
    ]


def _disks(launch: Fields, path: str) -> list[Fields]:
    return [disk for disk in launch.blocks(path) if not disk.says("no_device", "true")]


def _why_unseen(disk: Fields) -> Unknown | None:
    if isinstance(encrypted := disk.one("encrypted"), Unknown):
        return encrypted
    if snapshot := disk.one("snapshot_id"):
        return AsTheSnapshot(
            "is left to a snapshot", _SNAPSHOT_REMEDY, snapshot if isinstance(snapshot, str) else LATE
        )
    return None


def _imdsv1(launch: Fields, *, required: bool) -> bool | Unknown:
    tokens = launch.one("metadata_options.http_tokens")
    if tokens == "required" or launch.says("metadata_options.http_endpoint", "disabled"):
        return False
    return LATE if tokens is LATE else required or tokens is not None


def _usage(disk: Fields, prefix: str = "") -> Usage:
    kind = disk.one(f"{prefix}type") or "gp2"
    return disk_usage(kind, disk.one(f"{prefix}size"), disk.one("iops"), disk.one("throughput"))


def _public_address(launch: Fields) -> list[Usage]:
    """One that is not known yet counts, as the most that it can cost."""
    is_public = (
        launch.says("associate_public_ip_address", "true")
        or launch.one("associate_public_ip_address") is LATE
    )
    return [_address(launch)] if is_public else []


def _address(holder: Fields) -> Usage:
    address = holder.one("public_ip")
    return Usage("address", address if isinstance(address, str) else "")


def _surcharges(launch: Fields) -> list[str]:
    charges = []
    if launch.one("tenancy", "placement_tenancy", "placement.tenancy") not in (None, "default"):
        charges.append("the tenancy")
    if any(launch.says(path, "true") for path in ("monitoring", "monitoring.enabled", "enable_monitoring")):
        charges.append("the detailed monitoring")
    return charges


def _subnet(subnet: Fields) -> Facts:
    """Which machines take its addresses is not traced."""
    return Facts(
        left_out=["the automatic public addresses"] if subnet.says("map_public_ip_on_launch", "true") else ()
    )


def _load_balancer(balancer: Fields) -> Facts:
    """A public one has an address in each subnet, unless it is given an Elastic IP there."""
    facts = Facts(usage=[Usage("load balancer")])
    has_no_ipv4 = balancer.says("ip_address_type", "dualstack-without-public-ipv4")
    if has_no_ipv4 or balancer.says("internal", "true") or balancer.says("load_balancer_type", "gateway"):
        return facts
    if mappings := balancer.blocks("subnet_mappings"):
        count = sum(not mapping.one("allocation_id") for mapping in mappings)
    else:
        count = len(balancer.all("subnets"))
    facts.usage = [*facts.usage, Usage("address", quantity=count)]
    if not (balancer.is_list("subnet_mappings") or balancer.is_list("subnets")):
        facts.left_out = ["the public addresses"]
    return facts


def _disk(volume: Fields) -> Facts:
    late = LATE if volume.one("encrypted") is LATE else None
    return Facts(
        tags=volume.keys("tags", "tags_all"),
        unencrypted=[] if volume.says("encrypted", "true") else [("encrypted", late)],
        usage=[_usage(volume)],
    )


def _opening(rule: Fields) -> Opening:
    protocol = rule.one("protocol", "ip_protocol") or "-1"
    first, last = number(rule.one("from_port")), number(rule.one("to_port"))
    ports = LATE if isinstance(first, Unknown) or isinstance(last, Unknown) else f"{first:.0f}-{last:.0f}"
    sources = rule.all("cidr_blocks", "ipv6_cidr_blocks", "cidr_ipv4", "cidr_ipv6")
    # With every protocol, AWS opens every port whatever the rule says.
    return Opening(sources, protocol, [] if str(protocol).lower() in ("-1", "all") else [ports])


def _security_group(group: Fields) -> Facts:
    return Facts(openings=[_opening(rule) for rule in group.blocks("ingress")])


def _rule(rule: Fields) -> Facts:
    openings = [] if rule.says("type", "egress") else [_opening(rule)]
    return Facts(openings=openings, firewall=tuple(rule.all("security_group_id")))


READERS = {
    "ec2.Instance aws_instance": _instance,
    "ec2.SpotInstanceRequest aws_spot_instance_request": _spot_request,
    "ec2.LaunchTemplate aws_launch_template": _launch_template,
    "ec2.LaunchConfiguration aws_launch_configuration": _launch_configuration,
    "autoscaling.Group aws_autoscaling_group": _autoscaling_group,
    "ec2.Fleet aws_ec2_fleet ec2.SpotFleetRequest aws_spot_fleet_request": _fleet,
    "ec2.Subnet aws_subnet ec2.DefaultSubnet aws_default_subnet": _subnet,
    "ebs.Volume aws_ebs_volume": _disk,
    "ec2.SecurityGroup aws_security_group ec2.DefaultSecurityGroup aws_default_security_group": _security_group,
    "ec2.SecurityGroupRule aws_security_group_rule": _rule,
    "vpc.SecurityGroupIngressRule aws_vpc_security_group_ingress_rule": _rule,
    "ec2.Eip aws_eip": lambda address: Facts(usage=[_address(address)]),
    "ec2.NatGateway aws_nat_gateway": lambda _: Facts(usage=[Usage("NAT")]),
    "lb.LoadBalancer alb.LoadBalancer aws_lb aws_alb": _load_balancer,
}
