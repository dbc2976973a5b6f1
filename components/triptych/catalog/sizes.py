"""From the `size` that a user wrote to one native machine type."""

import re
from dataclasses import dataclass
from functools import cache

from triptych.catalog.availability import is_dependable, is_offered, zones_lacking
from triptych.catalog.clouds import CLOUDS, Arch, Cloud, read_data
from triptych.catalog.machines import MachineType, find_type, list_types
from triptych.catalog.regions import Region, Zone
from triptych.errors import Refusal, closest


@dataclass(frozen=True)
class _Shape:
    vcpus: int
    memory_gib: float
    may_burst: bool = False

    def fits_in(self, machine: MachineType) -> bool:
        big_enough = machine.vcpus >= self.vcpus and machine.memory_gib >= self.memory_gib
        return big_enough and (self.may_burst or not machine.burstable)


_NAMED = {
    "micro": _Shape(1, 1, may_burst=True),
    "small": _Shape(1, 2, may_burst=True),
    "medium": _Shape(1, 4, may_burst=True),
    "large": _Shape(2, 8),
    "xlarge": _Shape(4, 16),
    "2xlarge": _Shape(8, 32),
    "4xlarge": _Shape(16, 64),
}
NAMED_SIZES: tuple[str, ...] = tuple(_NAMED)

_CPU_AND_MEMORY = re.compile(r"([0-9]{1,6})cpu-([0-9]{1,6}(?:\.[0-9]+)?)gb")
_LOOSELY_SPELT = re.compile(r"([0-9]+) ?v?cpus?\W*([0-9]+(?:\.[0-9]+)?) ?g(?:i?b)?", re.IGNORECASE)

_HARD_DISKS = "`hdd` disks"
_TUNED_DISKS = "disks with `iops` or `throughput`"


@cache
def choose_type(
    region: Region,
    size: str,
    arch: Arch | None,
    zones: tuple[Zone, ...],
    *,
    hdd: bool = False,
    tunable: bool = False,
) -> MachineType:
    """One type for a named size, `4cpu-16gb` or a native name, that serves all of `zones`.

    `hdd` and `tunable` say that the group has hard disks, or disks with provisioned performance.
    """
    if shape := _neutral_shape(size):
        return _first_fit(region, size, shape, arch or "amd64", zones, hdd, tunable)
    machine = find_type(region.cloud, size)
    if machine is None:
        raise _unknown_size(region.cloud, size)
    if arch not in (None, machine.arch):
        raise Refusal(
            f"'{size}' is {machine.arch}, but `arch` is {arch}", f"Remove `arch`, or use an {arch} type."
        )
    _require_offered(machine, region, zones)
    if disks := _disks_refused(machine, hdd, tunable):
        raise Refusal(
            f"'{size}' takes no {disks}",
            f"Use plain SSDs, or let Triptych choose a type that does: '{_neutral_name(machine)}'.",
        )
    return machine


def _neutral_shape(size: str) -> _Shape | None:
    match = _CPU_AND_MEMORY.fullmatch(size)
    if not match:
        return _NAMED.get(size)
    shape = _Shape(int(match[1]), float(match[2]))
    if not (shape.vcpus and shape.memory_gib):
        raise Refusal(f"'{size}' asks for no CPU or no memory", "Use 'micro' for the smallest machine.")
    return shape


def _neutral_name(machine: MachineType) -> str:
    return f"{machine.vcpus}cpu-{machine.memory_gib:g}gb"


@cache
def _candidates(region: Region, arch: Arch, zones: tuple[Zone, ...]) -> tuple[MachineType, ...]:
    """The types that a neutral size may choose for these zones, in the frozen order."""
    by_name = {machine.name: machine for machine in list_types(region.cloud)}
    orders = read_data(region.cloud, "order")
    names = orders.get("regions", {}).get(region.name, {}).get(arch, orders[arch])
    order = (by_name[name] for name in names.split())
    return tuple(machine for machine in order if is_dependable(machine, region, zones))


def _first_fit(
    region: Region, size: str, shape: _Shape, arch: Arch, zones: tuple[Zone, ...], hdd: bool, tunable: bool
) -> MachineType:
    offered = _candidates(region, arch, zones)
    for machine in offered:
        if shape.fits_in(machine) and not _disks_refused(machine, hdd, tunable):
            return machine

    where = f"is known in {region.name}"
    if offered != _candidates(region, arch, ()):
        where += f" (zone {' and '.join(str(zone.number) for zone in zones)})"
    if not offered:
        raise Refusal(f"no {arch} type for '{size}' {where}", "Use another `arch` or region.")
    if not any(map(shape.fits_in, offered)):
        largest = max(offered, key=lambda machine: (machine.vcpus, machine.memory_gib))
        raise Refusal(
            f"no {arch} type as large as '{size}' {where}",
            f"Ask for less, such as '{_neutral_name(largest)}', or name a native type.",
        )
    disks = " and ".join(name for name, used in ((_HARD_DISKS, hdd), (_TUNED_DISKS, tunable)) if used)
    raise Refusal(
        f"no {arch} type for '{size}' that takes {disks} {where}",
        "Use SSDs without `iops` and `throughput`, or another size, `arch` or region.",
    )


def _disks_refused(machine: MachineType, hdd: bool, tunable: bool) -> str | None:
    if hdd and not machine.hdd:
        return _HARD_DISKS
    if tunable and not machine.tunable_ssd:
        return _TUNED_DISKS
    return None


def _require_offered(machine: MachineType, region: Region, zones: tuple[Zone, ...]) -> None:
    let_triptych_choose = f"let Triptych choose a type: '{_neutral_name(machine)}'."
    if not is_offered(machine, region):
        raise Refusal(
            f"'{machine.name}' is not offered in {region.name}",
            f"Use another region, or {let_triptych_choose}",
        )
    if lacking := zones_lacking(machine, region, zones):
        without = zones_lacking(machine, region, region.zones)
        numbers = " or ".join(str(zone.number) for zone in region.zones if zone not in without)
        names = ", ".join(f"zone {zone.number} ({zone.id or zone.name})" for zone in lacking)
        raise Refusal(
            f"'{machine.name}' is not offered in {names}",
            f"Set `zone` to {numbers}, or {let_triptych_choose}",
        )


def _unknown_size(cloud: Cloud, size: str) -> Refusal:
    message = f"'{size}' is not a size, or a machine type of {cloud} in the catalog"
    for other in CLOUDS:
        if foreign := find_type(other, size):
            return Refusal(
                message,
                f"It is a type of {other}. Use '{_neutral_name(foreign)}', "
                f"or a value for each cloud: {{{other}: {size}, default: {_neutral_name(foreign)}}}.",
            )
    loose = _LOOSELY_SPELT.fullmatch(size)
    if loose and (respelt := f"{loose[1]}cpu-{loose[2]}gb") != size:
        return Refusal(message, f"Did you mean '{respelt}'?")
    if meant := closest(size, [*NAMED_SIZES, *(machine.name for machine in list_types(cloud))]):
        return Refusal(message, f"Did you mean '{meant}'?")
    return Refusal(
        message, f"Use a type without a GPU, a size such as '4cpu-16gb', or one of: {', '.join(NAMED_SIZES)}."
    )
