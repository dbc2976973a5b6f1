"""Native machine types, expanded from each cloud's series and shapes.

A shape gives one type for each entry of `vcpus`. Its other keys override those of its series, and a list
holds one value for each type:

    gib, gib_each   memory, in all or for each vCPU; `but` holds totals that break the rule
    sizes           what `{size}` stands for in the name, where the vCPUs don't tell
    scratch_disks   GCP's local SSDs that come with the type
    max_volumes     the limit on volumes, which replaces the series' limit and its `volumes_per_vcpu`

A series of GCP may also have:

    scratch_from    the fewest local SSDs that can be attached, from each count of vCPUs up
    attaches        a GPU that can be attached, and the most vCPUs for each count of it
    custom          the step in vCPUs and the range of GiB a vCPU of its custom types
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from triptych.catalog.data import Arch, read_data
from triptych.core.driver import Cloud

SCRATCH_GB = 375

_AWS_SIZES = {1: "medium", 2: "large", 4: "xlarge"}
_AZURE_NAME = re.compile(r"(?:Standard|Basic)_([A-Z]+)[0-9-]+(.*)")
_GCP_CUSTOM = re.compile(r"(?:(\w+)-)?custom-([1-9][0-9]{0,3}|micro|small|medium)-([1-9][0-9]{0,7})(-ext)?")


@dataclass(frozen=True)
class MachineType:
    """A native type. The disk fields hold native disk types, or None where it takes no such disk."""

    name: str
    vcpus: int
    memory_gib: float
    arch: Arch
    burstable: bool
    ssd: str
    hdd: str | None
    tunable_ssd: str | None  # takes provisioned IOPS and throughput
    nic: str | None  # set where the cloud's default won't do
    secure_boot: bool  # Shielded VM or Trusted Launch works
    max_volumes: int  # besides the boot disk
    series: str
    disk_controller: str | None = None  # Azure: SCSI or NVMe
    retires: str | None = None  # the announced date
    gpu: str | None = None  # the model, such as l4
    gpus: int = 0
    accelerator: str | None = None  # GCP: the guest accelerator to attach, where none is built in
    local_ssd_gb: int = 0
    scratch_disks: int = 0  # GCP: how many local SSDs the instance declares
    uses_local_ssd: bool = False  # it was asked for, so it may hold data
    market: Literal["any", "spot", "on-demand"] = "any"
    deployable: bool = True  # if not, only its vCPUs, memory and GPUs can be relied on

    @property
    def family(self) -> str:
        """The cloud's own name for it: `m7i`, `n2` or `Dsv5`."""
        if azure := _AZURE_NAME.fullmatch(self.name):
            return azure[1] + azure[2].replace("_", "")
        prefix = self.name.partition("." if "." in self.name else "-")[0]
        return "n1" if prefix == "custom" else prefix

    @property
    def neutral_size(self) -> str:
        """The size that asks any cloud for as much."""
        return f"{self.vcpus}cpu-{self.memory_gib:g}gb"


def list_types(cloud: Cloud) -> tuple[MachineType, ...]:
    return (*_types(cloud, "types").values(), *_types(cloud, "more_types").values())


def find_type(cloud: Cloud, name: str) -> MachineType | None:
    """The native type of that name, in any case. GCP's custom types are sized from their names."""
    name = name.casefold()
    if cloud == "gcp" and (custom := _GCP_CUSTOM.fullmatch(name)):
        return _custom_type(custom)
    return _types(cloud, "types").get(name) or _types(cloud, "more_types").get(name)


def series_traits(cloud: Cloud, series: str) -> dict[str, Any]:
    common = read_data(cloud, "types")
    own = common["series"].get(series) or read_data(cloud, "more_types")["series"].get(series, {})
    return dict(common["defaults"] | own)


def resize_obstacle(cloud: Cloud, old: MachineType, new: MachineType) -> str | None:
    """Why a machine can't change from `old` to `new` in place, as a clause; None if it can."""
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
    if old.scratch_disks or new.scratch_disks:
        return f"{(old if old.scratch_disks else new).name} comes with local SSDs, which GCP cannot change"
    if cloud == "gcp" and _built_in_gpus(old) != _built_in_gpus(new):
        return f"{old.name} and {new.name} come with different GPUs"
    # GCP switches Shielded VM while the machine is stopped for the resize; Azure needs a separate step.
    if cloud == "azure" and old.secure_boot != new.secure_boot:
        return f"only {(old if old.secure_boot else new).name} supports Trusted Launch"
    return None


def _built_in_gpus(machine: MachineType) -> tuple[str, int] | None:
    return (machine.gpu, machine.gpus) if machine.gpu and not machine.accelerator else None


@cache
def _types(cloud: Cloud, topic: str) -> dict[str, MachineType]:
    return {
        machine.name.casefold(): machine
        for series, own in read_data(cloud, topic)["series"].items()
        for pattern, shape in own["shapes"].items()
        for machine in _expand(pattern, series, _shape_traits(cloud, series, shape))
    }


def _shape_traits(cloud: Cloud, series: str, shape: dict[str, Any]) -> dict[str, Any]:
    traits = series_traits(cloud, series) | shape
    if "max_volumes" in shape:
        traits.pop("volumes_per_vcpu", None)
    return traits


def _expand(pattern: str, series: str, shape: dict[str, Any]) -> Iterator[MachineType]:
    sizes = shape.get("sizes", "").split()
    columns = {key: values for key, values in shape.items() if isinstance(values, list)}
    for i, vcpus in enumerate(shape["vcpus"]):
        traits = shape | {key: values[i] for key, values in columns.items()}
        size = sizes[i] if sizes else _AWS_SIZES.get(vcpus, f"{vcpus // 4}xlarge")
        gib = traits.get("gib") or traits.get("but", {}).get(str(vcpus)) or vcpus * traits["gib_each"]
        yield _machine(pattern.format(vcpus=vcpus, size=size), vcpus, round(gib, 2), series, traits)


def _custom_type(name: re.Match[str]) -> MachineType | None:
    family, cores, mib, extended = name[1] or "n1", name[2], int(name[3]), bool(name[4])
    shared = not cores.isdigit()
    if family not in {*read_data("gcp", "types")["series"], "g2"} or (shared and family != "e2"):
        return None
    series, vcpus = ("e2-shared", 2) if shared else (family, int(cores))
    traits = series_traits("gcp", series)
    if family == "g2":  # its vCPUs decide its GPUs
        standard = find_type("gcp", f"g2-standard-{vcpus}")
        if standard is None:
            return None
        traits |= {"gpu": standard.gpu, "gpus": standard.gpus}
    allowed = False
    if rules := traits.get("custom"):
        least, most = rules["gib_each"]
        whole = mib % 256 == 0 and (vcpus % rules["vcpus_step"] == 0 or (family, vcpus) == ("n1", 1))
        allowed = whole and least <= mib / 1024 / vcpus and (extended or mib / 1024 / vcpus <= most)
    return _machine(name[0], vcpus, mib / 1024, series, traits | {"deployable": allowed})


def _machine(name: str, vcpus: int, memory_gib: float, series: str, traits: dict[str, Any]) -> MachineType:
    most_volumes = traits["max_volumes"]
    scratch_disks = traits.get("scratch_disks", 0)
    return MachineType(
        name=name,
        vcpus=vcpus,
        memory_gib=memory_gib,
        arch=traits["arch"],
        burstable=traits.get("burstable", False),
        ssd=traits["ssd"],
        hdd=traits.get("hdd"),
        tunable_ssd=traits.get("tunable_ssd"),
        nic=traits.get("nic"),
        secure_boot=traits["secure_boot"] and "gpu" not in traits,  # GPU drivers are seldom signed
        max_volumes=min(most_volumes, vcpus * traits.get("volumes_per_vcpu", most_volumes)),
        series=series,
        disk_controller=traits.get("disk_controller"),
        retires=traits.get("retires"),
        gpu=traits.get("gpu"),
        gpus=traits.get("gpus", 0),
        local_ssd_gb=traits.get("local_ssd_gb", scratch_disks * SCRATCH_GB),
        scratch_disks=scratch_disks,
        market=traits.get("market", "any"),
        deployable=traits.get("deployable", True),
    )
