"""Stock operating system images, under the same names on every cloud that has them."""

from dataclasses import dataclass
from functools import cache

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


@dataclass(frozen=True)
class Image:
    """`reference` is an AMI name pattern of `owner`, `project/family`, or `publisher:offer:sku`."""

    name: str
    arch: Arch
    reference: str
    min_disk_gb: int
    cloud_init: bool
    secure_boot: bool
    owner: str | None = None  # an account, or EC2's alias `amazon`
    purchase_plan: bool = False  # Azure: the machine must name the plan, and the subscription accept it
    needs_x86_64_v3: bool = False  # on amd64 it boots only on Haswell or a later processor


def list_images(cloud: Cloud) -> tuple[str, ...]:
    return tuple(name for name in IMAGES if name in read_data(cloud, "images"))


@cache
def find_image(cloud: Cloud, name: str, arch: Arch) -> Image | None:
    """The listed image of that name, or None if the cloud has no such image."""
    if name not in list_images(cloud):
        return None
    data = read_data(cloud, "images")
    shared = {key: value for key, value in data[name].items() if not isinstance(value, dict)}
    return Image(name=name, arch=arch, **data["defaults"] | shared | data[name][arch])
