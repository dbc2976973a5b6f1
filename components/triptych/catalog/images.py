"""Stock operating system images, under the same names on every cloud that has them."""

from functools import cache
from typing import NamedTuple

from triptych.catalog.data import Arch, read_data
from triptych.core.driver import Cloud

IMAGES: tuple[str, ...] = (
    "ubuntu-22.04",
    "ubuntu-24.04",
    "ubuntu-26.04",
    "debian-12",
    "debian-13",
    "rocky-9",
    "rocky-10",
    "alma-9",
    "alma-10",
    "rhel-9",
    "rhel-10",
    "amazon-linux-2023",
)


class Image(NamedTuple):
    """A stock image. `reference` names it as its cloud does: a pattern, a family or a marketplace offer."""

    name: str
    arch: Arch
    reference: str
    min_disk_gb: int
    cloud_init: bool
    secure_boot: bool
    owner: str | None = None  # the account or alias whose images a pattern is matched against
    purchase_plan: bool = False  # the machine must name the plan, and the subscription accept it
    needs_x86_64_v3: bool = False  # on amd64 it boots only on Haswell or a later processor


def list_images(cloud: Cloud) -> tuple[str, ...]:
    return tuple(name for name in IMAGES if name in read_data(cloud, "images"))


@cache
def find_image(cloud: Cloud, name: str, arch: Arch) -> Image | None:
    """Finds a stock image, or returns None if the cloud has none of that name for the architecture."""
    data = read_data(cloud, "images")
    if name not in list_images(cloud) or arch not in data[name]:
        return None
    shared = {key: value for key, value in data[name].items() if not isinstance(value, dict)}
    return Image(name=name, arch=arch, **data.get("defaults", {}) | shared | data[name][arch])
