"""Facts from Azure's resources, as azure-native and as azurerm spell them. Managed disks are always encrypted."""

from math import inf

from triptych.policy.facts import (
    LATE,
    NOT_STATED,
    Facts,
    Fields,
    Hidden,
    Opening,
    Unknown,
    Usage,
    Value,
    disk_usage,
    group_usage,
    number,
)

_PROFILES = ("", "storage_", "storage_profile.", "storage_profile_")
_SCALE_SET_ADDRESSES = (
    "network_profile.network_interface_configurations.ip_configurations.public_ip_address_configuration",
    "network_profile.network_interface_configurations.ip_configurations.publicIPAddressConfiguration",
    "network_profile.ip_configurations.public_ip_address_configuration",
    "network_interfaces.ip_configurations.public_ip_address",
    "network_interfaces.ip_configurations.public_ip_addresses",
)
_IMAGE_IDS = ("id", "shared_gallery_image_id", "community_gallery_image_id")


def place(facts: Facts, kind: str, arguments: Fields, provider: Fields) -> None:
    where = next((each for each in arguments.all("location") if not isinstance(each, dict)), None)
    if facts.usage:
        where = where or provider.one("location") or NOT_STATED
    name = where.replace(" ", "").lower() if isinstance(where, str) else where
    facts.region = None if name == "global" else name


def _images(resource: Fields) -> list[Value]:
    images: list[Value] = resource.all("source_image_id", "storage_profile.os_disk.image.uri")
    for reference in resource.blocks(
        "storage_profile.image_reference",
        "source_image_reference",
        "storage_image_reference",
        "storage_profile_image_reference",
    ):
        parts = reference.all(*_IMAGE_IDS)[:1] or reference.all("publisher", "offer", "sku", "version")
        if parts[3:] == [LATE]:
            parts.pop()  # a version that is not known yet changes nothing about whose image it is
        hidden = any(isinstance(part, Hidden) for part in parts)
        images.append(LATE if LATE in parts else (Hidden if hidden else str)(":".join(map(str, parts))))
    return images


def _disks(machine: Fields) -> list[Usage]:
    """Those that it makes. One that it attaches is a resource of its own."""
    disks = machine.blocks(*(f"{prefix}{disk}" for prefix in _PROFILES for disk in ("os_disk", "data_disks")))
    return [
        _usage(disk, "managed_disk.storage_account_type")
        for disk in disks
        if not disk.says("create_option", "attach")
    ]


def _usage(disk: Fields, type_path: str) -> Usage:
    kind = disk.one(type_path, "storage_account_type", "managed_disk_type") or "Standard_LRS"
    throughput = disk.one("disk_m_bps_read_write", "disk_mbps_read_write")
    return disk_usage(kind, disk.one("disk_size_gb"), disk.one("disk_iops_read_write"), throughput)


def _licence(machine: Fields) -> list[str]:
    """For the types that serve both systems. The others say Windows in their names."""
    settings = machine.all("os_profile.windows_configuration", "os_profile_windows_config")
    is_windows = settings or any(
        image.lower().startswith("microsoftwindows") for image in map(str, _images(machine))
    )
    return ["the Windows licence"] if is_windows else []


def _instance(machine: Fields) -> Facts:
    """One that boots from a disk is judged by that disk's image."""
    types, images = machine.all("hardware_profile.vm_size", "size", "vm_size"), _images(machine)
    size = types[0] if types else NOT_STATED
    return Facts(
        types=[size],
        images=images,
        tags=machine.keys("tags"),
        usage=[Usage("machine", size), *_disks(machine)],
        left_out=_licence(machine),
        borrows=() if images else ["images"],
    )


def _scale_set(scale_set: Fields) -> Facts:
    [profile] = scale_set.blocks("virtual_machine_profile") or [scale_set]
    names = scale_set.all("sku.name", "sku_name", "sku_profile.vm_sizes", "sku_profile.virtual_machine_size")
    names += [sku for sku in scale_set.all("sku") if isinstance(sku, str)]
    types = [Fields(name).one("name") or name for name in names if str(name).lower() != "mix"]
    if not (types or _images(profile)):
        return Facts()  # with no profile it starts nothing: machines join it, and are judged themselves
    return Facts(
        types=types or [NOT_STATED],
        images=_images(profile) or [NOT_STATED],
        tags=scale_set.keys("tags"),
        usage=group_usage(scale_set.one("sku.capacity", "instances")),
        extras=[*_disks(profile), *(Usage("address") for _ in profile.all(*_SCALE_SET_ADDRESSES))],
        left_out=_licence(profile),
        lends=["types"],
        scaling="group",
    )


def _autoscale_setting(setting: Fields) -> Facts:
    target = setting.one("target_resource_id", "target_resource_uri")
    if isinstance(target, str) and "/virtualmachinescalesets/" not in target.lower():
        return Facts()
    counts = [number(each) for each in setting.all("profiles.capacity.maximum") or [NOT_STATED]]
    most = max(counts, key=lambda count: inf if isinstance(count, Unknown) else count)
    return Facts(usage=group_usage(most), scaling="autoscaler")


def _disk(disk: Fields) -> Facts:
    references = [
        f"creation_data.{kind}_reference.{name}" for kind in ("image", "gallery_image") for name in _IMAGE_IDS
    ]
    images = disk.all(*references, "image_reference_id", "gallery_image_reference_id")
    return Facts(
        images=images,
        tags=disk.keys("tags"),
        usage=[_usage(disk, "sku.name")],
        lends=["images"] if images else (),
    )


def _rule(rule: Fields) -> Facts:
    if rule.says("access", "deny") or rule.says("direction", "outbound"):
        return Facts()
    sources = rule.all("source_address_prefix", "source_address_prefixes")
    ports = rule.all("destination_port_range", "destination_port_ranges")
    group = rule.all("resource_group_name", "network_security_group_name")
    return Facts(openings=[Opening(sources, rule.one("protocol") or "*", ports)], firewall=tuple(group))


def _security_group(group: Fields) -> Facts:
    return Facts(openings=[each for rule in group.blocks("security_rules") for each in _rule(rule).openings])


def _names(module: str, native: str, *azurerm: str) -> str:
    """azure-native's name, Terraform's names, and those of Pulumi's classic provider, which wraps Terraform's."""
    classic = (f"classic.{module}.{name.title().replace('_', '')}" for name in azurerm)
    return " ".join([f"{module}.{native}", *(f"azurerm_{name}" for name in azurerm), *classic])


_SYSTEMS = ("linux_", "windows_", "")
READERS = {
    _names("compute", "VirtualMachine", *(f"{system}virtual_machine" for system in _SYSTEMS)): _instance,
    _names(
        "compute",
        "VirtualMachineScaleSet",
        "scale_set",
        *(f"{system}virtual_machine_scale_set" for system in (*_SYSTEMS, "orchestrated_")),
    ): _scale_set,
    "monitor.AutoscaleSetting insights.AutoscaleSetting classic.monitoring.AutoscaleSetting"
    " azurerm_monitor_autoscale_setting": _autoscale_setting,
    _names("compute", "Disk", "managed_disk"): _disk,
    _names("network", "NetworkSecurityGroup", "network_security_group"): _security_group,
    _names("network", "SecurityRule", "network_security_rule"): _rule,
    _names("network", "PublicIPAddress", "public_ip"): lambda _: Facts(usage=[Usage("address")]),
    _names("network", "NatGateway", "nat_gateway"): lambda _: Facts(usage=[Usage("NAT")]),
    _names("network", "LoadBalancer", "lb"): lambda _: Facts(usage=[Usage("load balancer")]),
}
