"""Stock operating system images, under the same names on every cloud."""

from dataclasses import dataclass
from functools import cache

from triptych.catalog.clouds import Arch, Cloud, read_data

IMAGES: tuple[str, ...] = (
    "ubuntu-22.04",
    "ubuntu-24.04",
    "ubuntu-26.04",
    "debian-12",
    "debian-13",
    "rocky-9",
    "alma-9",
    "rhel-9",
)


@dataclass(frozen=True)
class Image:
    """`reference` is an AMI name pattern of `owner`, `project/family`, or `publisher:offer:sku`."""

    name: str
    arch: Arch
    reference: str
    min_disk_gb: int
    cloud_init: bool
    secure_boot: bool
    owner: str | None = None
    purchase_plan: bool = False  # Azure: the machine must name the plan, and the subscription accept it


@cache
def find_image(cloud: Cloud, name: str, arch: Arch) -> Image | None:
    """The listed image of that name, or None for any other name."""
    if name not in IMAGES:
        return None
    data = read_data(cloud, "images")
    shared = {key: value for key, value in data[name].items() if not isinstance(value, dict)}
    return Image(name=name, arch=arch, **data["defaults"] | shared | data[name][arch])
