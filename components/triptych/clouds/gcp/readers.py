"""Facts from GCP's resources. Its disks are always encrypted."""

import re
from collections.abc import Iterator

from triptych.catalog import find_type
from triptych.catalog.machines import SCRATCH_GB
from triptych.policy.facts import (
    AS_THE_TEMPLATE,
    LATE,
    NOT_STATED,
    TYPES_AND_IMAGES,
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

_FROM_A_SNAPSHOT = Unknown(
    "is whatever a snapshot holds", "Make an image of it and list that under `images.ids`, or waive the rule."
)
_LICENSED_IMAGE = re.compile(r"(^|/)windows(-sql)?-cloud/")


def place(facts: Facts, kind: str, arguments: Fields, provider: Fields) -> None:
    where = arguments.one("zone", "region", "location")
    if isinstance(where, dict) or str(where).lower() == "global":
        where = None
    if facts.usage or facts.reserves_address:
        where = where or provider.one("zone", "region") or NOT_STATED
    if any(_LICENSED_IMAGE.search(str(image)) for image in facts.images):
        facts.left_out = ["the Windows licence"]
    if facts.tags is not None and facts.takes_default_tags:
        facts.tags = [*facts.tags, *provider.keys("default_labels")]
    facts.region = re.sub(r"^.*/|(?<=[0-9])-[a-z]$", "", where.lower()) if isinstance(where, str) else where


def _labels(resource: Fields) -> list[Value]:
    return resource.keys("labels", "terraform_labels")


def _gpus(machine: Fields) -> int | Unknown:
    counts = [number(count) for count in machine.all("guest_accelerators.count")]
    known = [count for count in counts if not isinstance(count, Unknown)]
    return int(sum(known)) if len(known) == len(counts) else LATE


def _short(names: list[Value]) -> list[Value]:
    """GCP takes a URL wherever it takes the name of a type."""
    return [type(name)(name.rpartition("/")[2]) if isinstance(name, str) else name for name in names]


def _instance(instance: Fields) -> Facts:
    """What it leaves to a template or a disk is judged there."""
    types, images = _short(instance.all("machine_type")), instance.all("boot_disk.initialize_params.image")
    if instance.one("boot_disk.initialize_params.snapshot", "source_machine_image"):
        images = images or [_FROM_A_SNAPSHOT]
    return Facts(
        types=types,
        extra_gpus=_gpus(instance),
        images=images,
        tags=_labels(instance),
        templates=[[each] for each in template_reference(instance, "source_instance_template")],
        attached_addresses=instance.all("network_interfaces.access_configs.nat_ip"),
        usage=list(_billed(instance, types[0] if types else AS_THE_TEMPLATE)),
        borrows=[name for name, own in zip(TYPES_AND_IMAGES, (types, images), strict=True) if not own],
    )


def _billed(instance: Fields, name: Value) -> Iterator[Usage]:
    yield Usage("machine", name)
    yield from map(_usage, instance.blocks("boot_disk.initialize_params"))
    if instance.one("source_instance_template") and not instance.one("boot_disk"):
        yield Usage("template")
    yield from _fitted(instance, name, len(instance.all("scratch_disks")))


def _fitted(instance: Fields, name: Value, scratch_disks: int) -> Iterator[Usage]:
    # Counted where it is used: an ephemeral address costs the same, and a load balancer's nothing.
    yield from (Usage("address") for _ in instance.all("network_interfaces.access_configs"))
    # A type's price includes what it comes with.
    machine = find_type("gcp", name) if isinstance(name, str) else None
    if not (machine and machine.scratch_disks):
        yield from [Usage("disk", "local-ssd", size=SCRATCH_GB)] * scratch_disks
    if not (machine and machine.gpus):
        for gpu in instance.blocks("guest_accelerators"):
            yield Usage("GPU", _short(gpu.all("type") or [NOT_STATED])[0], number(gpu.one("count")))


def _template(template: Fields) -> Facts:
    disks = template.blocks("disks")
    boot = [disk for disk in disks if disk.says("boot", "true")] or disks[:1]
    images = [image for disk in boot for image in disk.all("source_image")]
    images += [_FROM_A_SNAPSHOT for disk in boot if disk.one("source_snapshot")]
    types = _short(template.all("machine_type")) or [NOT_STATED]
    made = [disk for disk in disks if not (disk.one("source") or disk.says("type", "scratch"))]
    scratch_disks = sum(disk.says("type", "scratch") for disk in disks)
    return Facts(
        types=types,
        extras=[
            *(_usage(disk, "disk_type", "disk_size_gb") for disk in made),
            *_fitted(template, types[0], scratch_disks),
        ],
        extra_gpus=_gpus(template),
        images=images,
        tags=_labels(template),
        aliases=template_aliases(template),
        lends=TYPES_AND_IMAGES,
        borrows=() if images else ["images"],
    )


def _managed_group(group: Fields) -> Facts:
    types = group.all("instance_flexibility_policy.instance_selections.machine_types")
    usage = group_usage(group.one("target_size"))
    return Facts(
        types=_short(types),
        tags=group.keys("all_instances_config.labels"),
        tags_go_in="its template's labels, or to its `all_instances_config`",
        takes_default_tags=False,
        templates=[[each] for each in template_reference(group, "versions.instance_template")] or [[LATE]],
        usage=usage,
        left_out=["the stopped and suspended machines"]
        if any(group.all("target_stopped_size", "target_suspended_size"))
        else (),
        borrows=TYPES_AND_IMAGES,
        scaling="group",
    )


def _autoscaler(autoscaler: Fields) -> Facts:
    most = autoscaler.one("autoscaling_policy.max_replicas")
    return Facts(usage=group_usage(NOT_STATED if most is None else most), scaling="autoscaler")


def _usage(disk: Fields, type_path: str = "type", size_path: str = "size") -> Usage:
    kind = _short(disk.all(type_path) or ["pd-standard"])[0]
    usage = disk_usage(
        kind, disk.one(size_path), disk.one("provisioned_iops"), disk.one("provisioned_throughput")
    )
    return usage._replace(quantity=len(disk.all("replica_zones")) or 1)


def _disk(disk: Fields) -> Facts:
    images = disk.all("image")
    return Facts(images=images, tags=_labels(disk), usage=[_usage(disk)], lends=["images"] if images else ())


def _address(address: Fields) -> Facts:
    """One that is in use is billed with what uses it."""
    is_free = address.says("address_type", "internal") or address.says("ip_version", "ipv6")
    return Facts(reserves_address=not is_free)


def _nat(nat: Fields) -> Facts:
    addresses = nat.all("nat_ips")
    usage = [Usage("NAT"), Usage("NAT address", quantity=len(addresses) or 1)]
    return Facts(usage=usage, attached_addresses=addresses)


def _forwarding_rule(rule: Fields) -> Facts:
    is_internal = str(rule.one("load_balancing_scheme")).upper().startswith("INTERNAL")
    return Facts(
        usage=[Usage("load balancer")], attached_addresses=() if is_internal else rule.all("ip_address")
    )


def _firewall(firewall: Fields) -> Facts:
    if firewall.says("direction", "egress") or firewall.says("disabled", "true"):
        return Facts()
    sources = firewall.all("source_ranges")
    if not (sources or firewall.one("source_tags", "source_service_accounts")):
        sources = ["0.0.0.0/0"]  # to GCP, no source means everyone
    allowed = firewall.blocks("allows")
    return Facts(
        openings=[Opening(sources, each.one("protocol") or "all", each.all("ports")) for each in allowed],
        firewall=tuple(firewall.all("network", "target_tags", "target_service_accounts")),
    )


def _policy_rule(rule: Fields) -> Facts:
    allows = rule.one("action") is LATE or rule.says("action", "allow")
    if not allows or rule.says("direction", "egress") or rule.says("disabled", "true"):
        return Facts()
    sources = rule.all("match.src_ip_ranges")
    return Facts(
        openings=[
            Opening(sources, each.one("ip_protocol") or "all", each.all("ports"))
            for each in rule.blocks("match.layer4_configs")
        ],
        firewall=tuple(rule.all("firewall_policy")),
    )


def _policy(policy: Fields) -> Facts:
    return Facts(openings=[each for rule in policy.blocks("rules") for each in _policy_rule(rule).openings])


def _names(*classes: str) -> str:
    """Pulumi's name for each, and Terraform's."""
    return " ".join(
        f"compute.{name} google_compute{re.sub('(?=[A-Z])', '_', name).lower()}" for name in classes
    )


_POLICIES = ("FirewallPolicy", "NetworkFirewallPolicy", "RegionNetworkFirewallPolicy")
READERS = {
    _names("Instance", "InstanceFromTemplate", "InstanceFromMachineImage"): _instance,
    _names("InstanceTemplate", "RegionInstanceTemplate"): _template,
    _names("InstanceGroupManager", "RegionInstanceGroupManager"): _managed_group,
    _names("Autoscaler", "RegionAutoscaler"): _autoscaler,
    _names("Disk", "RegionDisk"): _disk,
    _names("Firewall"): _firewall,
    _names(*(f"{policy}Rule" for policy in _POLICIES)): _policy_rule,
    _names(*(f"{policy}WithRules" for policy in _POLICIES)): _policy,
    _names("RouterNat"): _nat,
    _names("Address"): _address,
    _names("ForwardingRule"): _forwarding_rule,
}
