"""Decides everything about one group of machines."""

from contextlib import suppress
from dataclasses import replace

from triptych.catalog import NAMED_SIZES, Image, MachineType, Zone, choose_type, resize_obstacle
from triptych.errors import Refusal, suggest
from triptych.expressions import Shared
from triptych.plan.boot import Startup
from triptych.plan.disks import DEFAULT_BOOT_GB, disk_needs, native_type, plan_boot_disk, plan_volumes
from triptych.plan.fingerprint import fingerprint
from triptych.plan.firewall import plan_rules
from triptych.plan.images import plan_image
from triptych.plan.login import plan_keys
from triptych.plan.model import Disk, GroupPlan, Machine, NativeImage, NetworkPlan, Subnet
from triptych.plan.tags import plan_tags
from triptych.plan.templates import Template
from triptych.spec.files import is_cloud_config
from triptych.spec.models import GroupSpec, Spec
from triptych.spec.report import Report


def plan_group(name: str, group: GroupSpec, spec: Spec, network: NetworkPlan, report: Report) -> GroupPlan:
    """Each refused value gets a stand-in, so that the rest is checked too. A plan with problems is never used."""
    path = ("instances", name)
    cloud, region = network.cloud, network.region

    subnet = Subnet("", network.cidr, "public" if group.public else "isolated")
    subnet_name = group.subnet or ("public" if group.public else "private")
    subnet_path = ("network", "subnets", subnet_name, "cidr")
    with report.at(*path, "subnet", given=[(*path, "public"), ("network", "cidr"), subnet_path]):
        subnet = _subnet(subnet_name, group, network)

    zones = network.zone_cycle
    with report.at(*path, "zone", given=[("region",)]):
        zones = _zones(group, network)

    machine_type = None
    with report.at(*path, "size", given=[(*path, "arch")]):
        machine_type = choose_type(region, group.size, group.arch, zones, **disk_needs(group))
    machine_type = machine_type or choose_type(region, "large", None, ())

    image: Image | NativeImage = NativeImage("", cloud_init=True, secure_boot=False)
    with report.at(*path, "image"):
        image = plan_image(group.image, cloud, machine_type.arch)

    disk = Disk(DEFAULT_BOOT_GB, machine_type.ssd)
    with report.at(*path, "disk", given=[(*path, "image")]):
        disk = plan_boot_disk(
            group.disk, image.min_disk_gb if isinstance(image, Image) else 1, machine_type, region
        )

    template = None
    with report.at(*path, "userData", given=[("vars",), ("secrets",), (*path, "public")]):
        if group.user_data and group.user_data.is_template:
            template = Template(str(group.user_data.source), spec, subnet)

    source = group.user_data.source if group.user_data else None
    keys = plan_keys(group, cloud, path, report)
    machines = [Machine(f"{name}-{i}", zones[i % len(zones)] if zones else None) for i in range(group.count)]
    with report.at(*path, "userData", given=[(*path, "image")]):
        startup = Startup(cloud, image.cloud_init, group.ssh_user, keys, source)
        machines = _with_boot(name, machines, startup, template)

    return GroupPlan(
        name=name,
        size=group.size,
        type=machine_type,
        other_sizes=_other_sizes(group, machine_type, network, zones),
        image=image,
        subnet=subnet,
        rules=plan_rules(name, group, spec, network, report),
        disk=disk,
        volumes=tuple(plan_volumes(group, machine_type, region, (*path, "volumes"), report)),
        protect_machines=group.protect is True,
        protect_volumes=group.protect is not False,
        ssh_user=group.ssh_user,
        ssh_keys=keys,
        rebuild=group.rebuild,
        build=fingerprint(name, group, subnet, keys, template),
        user_tags=plan_tags(network.user_tags, group.tags, cloud, (*path, "tags"), report, on_logs=False),
        own_tags=dict(sorted(group.tags.items())),
        machines=tuple(machines),
    )


def _subnet(name: str, group: GroupSpec, network: NetworkPlan) -> Subnet:
    subnet = network.subnets.get(name)
    if not subnet:
        raise Refusal(f"the network has no subnet '{name}'", suggest(name, network.subnets))
    if group.public and subnet.access != "public":
        raise Refusal(
            f"a public group cannot live in the {subnet.access} subnet '{name}'", "Name a public subnet."
        )
    if not group.public and subnet.access == "public":
        raise Refusal(
            f"'{name}' is a public subnet, but the group is private", "Add `public: true`, or name another."
        )
    return subnet


def _zones(group: GroupSpec, network: NetworkPlan) -> tuple[Zone, ...]:
    """Every zone that the group could grow into, so that a higher count never changes its type."""
    if group.zone is None:
        return network.zone_cycle
    zones = network.region.zones
    if group.zone > len(zones):
        remedy = f"Use 1 to {len(zones)}." if zones else "Remove `zone`: the region has none."
        raise Refusal(f"{network.region.name} has no zone {group.zone}", remedy)
    return (zones[group.zone - 1],)


def _other_sizes(
    group: GroupSpec, chosen: MachineType, network: NetworkPlan, zones: tuple[Zone, ...]
) -> dict[str, MachineType]:
    disks = [group.disk, *filter(None, group.volumes.values())]
    needs = disk_needs(group)
    sizes = {}
    for size in NAMED_SIZES:
        with suppress(Refusal):
            other = choose_type(network.region, size, chosen.arch, zones, **needs)
            if (
                not resize_obstacle(network.cloud, chosen, other)
                and other.max_volumes >= len(disks) - 1
                and all(native_type(disk, other) == native_type(disk, chosen) for disk in disks)
            ):
                sizes[size] = other
    return sizes


def _with_boot(
    group: str, machines: list[Machine], startup: Startup, template: Template | None
) -> list[Machine]:
    suffix = "yaml" if is_cloud_config(startup.source) else "sh"
    if template and template.is_per_machine:
        return [
            replace(machine, boot=startup.boot(template.render(machine), f"{group}.{index}.{suffix}"))
            for index, machine in enumerate(machines)
        ]
    text = template.render(Machine(group, None)) if template else startup.source
    boot = startup.boot(text, f"{group}.{suffix}")
    shared = boot and replace(boot, document=Shared(f"{group}-user-data", boot.document))
    return [Machine(machine.name, machine.zone, shared) for machine in machines]
