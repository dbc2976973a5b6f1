"""Native machine types, expanded from each cloud's series and shapes.

A shape gives one type for each entry of `vcpus`. Its other keys override those of its series, and a list
holds one value for each type:

    gib, gib_each   memory, in all or for each vCPU; `but` holds totals that break the rule
    sizes           what `{size}` stands for in the name, where the vCPUs don't tell
    scratch_disks   the local SSDs that come with the type, of `scratch_gb` each
    max_volumes     the limit on volumes, which replaces the series' limit and its `volumes_per_vcpu`

Where hardware is attached on request, a series may also have:

    scratch_from    the fewest local SSDs that can be attached, from each count of vCPUs up
    attaches        a GPU that can be attached, and the most vCPUs for each count of it
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Literal, NamedTuple

from triptych.catalog.data import Arch, read_data
from triptych.core.driver import Cloud, get_driver


@dataclass(frozen=True, kw_only=True)
class MachineType:
    """A native type. The disk fields hold native disk types, or None where it takes no such disk."""

    name: str
    vcpus: int
    memory_gib: float
    arch: Arch
    burstable: bool = False
    ssd: str
    hdd: str | None = None
    tunable_ssd: str | None = None  # takes provisioned IOPS and throughput
    nic: str | None = None  # set where the cloud's default won't do
    secure_boot: bool  # Shielded VM or Trusted Launch works
    max_volumes: int  # besides the boot disk
    series: str
    family: str  # the cloud's own name for it, such as m7i, n2 or Dsv5
    disk_controller: str | None = None  # SCSI or NVMe, where a machine must name it
    retires: str | None = None  # the announced date
    gpu: str | None = None  # the model, such as l4
    gpus: int = 0
    accelerator: str | None = None  # the guest accelerator to attach, where none is built in
    local_ssd_gb: int = 0
    scratch_disks: int = 0  # how many local SSDs the machine must declare
    uses_local_ssd: bool = False  # it was asked for, so it may hold data
    market: Literal["any", "spot", "on-demand"] = "any"
    deployable: bool = True  # if not, only its vCPUs, memory and GPUs can be relied on

    @property
    def neutral_size(self) -> str:
        """Returns the size that asks any cloud for as much."""
        return f"{self.vcpus}cpu-{self.memory_gib:g}gb"


class CatalogDriver(NamedTuple):
    """How a cloud names and resizes its machine types, beyond what its data files say."""

    family_of: Callable[[str], str]
    """Reads a type's family from its name."""
    size_name: Callable[[int], str]
    """Spells a count of vCPUs for `{size}` in a type's name."""
    custom_type: Callable[[str], MachineType | None]
    """Makes the unlisted type that a lower-case name describes, if it describes one."""
    resize_obstacle: Callable[[MachineType, MachineType], str | None]
    """Says in a clause what stops a resize in place on this cloud alone."""


_FIELDS = {field.name for field in fields(MachineType)}


def list_types(cloud: Cloud) -> tuple[MachineType, ...]:
    return (*_types(cloud, "types").values(), *_types(cloud, "more_types").values())


def find_type(cloud: Cloud, name: str) -> MachineType | None:
    """Finds a listed or custom type by its name, in any case."""
    name = name.casefold()
    if custom := get_driver(cloud).catalog.custom_type(name):
        return custom
    return _types(cloud, "types").get(name) or _types(cloud, "more_types").get(name)


def list_gpu_models(cloud: Cloud) -> list[str]:
    """Lists the GPUs that types come with, and those that can be attached."""
    machines = list_types(cloud)
    models = {machine.gpu for machine in machines if machine.gpu}
    for series in {machine.series for machine in machines}:
        if card := series_traits(cloud, series).get("attaches"):
            models.add(card["gpu"])
    return sorted(models)


def series_traits(cloud: Cloud, series: str) -> dict[str, Any]:
    """Returns the keys of a series, over the cloud's defaults."""
    own = _series(cloud, "types").get(series) or _series(cloud, "more_types").get(series, {})
    return dict(read_data(cloud, "types").get("defaults", {}) | own)


def resize_obstacle(cloud: Cloud, old: MachineType, new: MachineType) -> str | None:
    """Says in a clause why a machine cannot change from `old` to `new` in place, or returns None if it can."""
    if old.name == new.name:
        return None
    if old.arch != new.arch:
        return f"{old.name} is {old.arch} and {new.name} is {new.arch}"
    if old.ssd != new.ssd:
        return f"{old.name} has {old.ssd} disks and {new.name} needs {new.ssd}"
    if old.nic != new.nic:
        return f"only {(old if old.nic else new).name} has a {old.nic or new.nic} network interface"
    if old.disk_controller != new.disk_controller:
        return f"{old.name} attaches disks by {old.disk_controller} and {new.name} by {new.disk_controller}"
    if old.uses_local_ssd or new.uses_local_ssd:
        return "stopping the machine would erase its local SSD"
    return get_driver(cloud).catalog.resize_obstacle(old, new)


def _series(cloud: Cloud, topic: str) -> dict[str, Any]:
    return dict(read_data(cloud, topic).get("series", {}))


@cache
def _types(cloud: Cloud, topic: str) -> dict[str, MachineType]:
    return {
        machine.name.casefold(): machine
        for series, own in _series(cloud, topic).items()
        for pattern, shape in own["shapes"].items()
        for machine in _expand(cloud, series, pattern, shape)
    }


def _expand(cloud: Cloud, series: str, pattern: str, own: dict[str, Any]) -> Iterator[MachineType]:
    """Yields a type for each count of vCPUs in one shape."""
    shape = series_traits(cloud, series) | own
    if "max_volumes" in own:
        shape.pop("volumes_per_vcpu", None)
    sizes = shape.get("sizes", "").split()
    columns = {key: values for key, values in shape.items() if isinstance(values, list)}
    for i, vcpus in enumerate(shape["vcpus"]):
        traits = shape | {key: values[i] for key, values in columns.items()}
        size = sizes[i] if sizes else get_driver(cloud).catalog.size_name(vcpus)
        gib = traits.get("gib") or traits.get("but", {}).get(str(vcpus)) or vcpus * traits["gib_each"]
        yield make_type(cloud, pattern.format(vcpus=vcpus, size=size), vcpus, round(gib, 2), series, traits)


def make_type(
    cloud: Cloud, name: str, vcpus: int, memory_gib: float, series: str, traits: dict[str, Any]
) -> MachineType:
    """Builds a type from its traits, most of which are fields of the same name."""
    values = {key: value for key, value in traits.items() if key in _FIELDS}
    values.update(name=name, vcpus=vcpus, memory_gib=memory_gib, series=series)
    if "gpu" in traits:
        values["secure_boot"] = False  # GPU drivers are seldom signed.
    if "volumes_per_vcpu" in traits:
        values["max_volumes"] = min(traits["max_volumes"], vcpus * traits["volumes_per_vcpu"])
    if "scratch_disks" in traits:
        values.setdefault("local_ssd_gb", traits["scratch_disks"] * traits["scratch_gb"])
    return MachineType(family=get_driver(cloud).catalog.family_of(name), **values)
