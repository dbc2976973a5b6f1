"""Decides what an image's name or native id means."""

import re
from dataclasses import dataclass
from functools import partial

from triptych.catalog import Arch, Image, MachineType, find_image, list_images
from triptych.core.driver import CLOUDS, Cloud
from triptych.core.errors import Refusal, closest, suggest
from triptych.core.expressions import Late
from triptych.plan.model import NativeImage
from triptych.spec.models import ImageSpec
from triptych.spec.values import payload, show

_AZURE_ID = r"/subscriptions/[\w./()-]+"
_NATIVE: dict[Cloud, tuple[str, str]] = {
    "aws": (r"ami-[0-9a-f]{8,17}", "ami-0123456789abcdef0"),
    "gcp": (
        r"([a-z][a-z0-9.:-]*|(https://\S+/)?projects/[a-z0-9.:-]+/global/images(/family)?)/[a-z][a-z0-9-]*",
        "PROJECT/FAMILY",
    ),
    "azure": (rf"[\w.-]+(:[\w.-]+){{2,3}}|{_AZURE_ID}", "PUBLISHER:OFFER:SKU, or an image's resource id"),
}


@dataclass(frozen=True, kw_only=True)
class ImageDriver:
    """How a cloud names its images."""


def plan_image(spec: ImageSpec, cloud: Cloud, arch: Arch) -> Image | NativeImage:
    if isinstance(spec.id, str) and (image := find_image(cloud, spec.id, arch)):
        if spec.cloud_init is not None or spec.secure_boot is not None:
            raise Refusal(
                f"Triptych knows what {spec.id} supports", "Keep cloudInit and secureBoot for native images."
            )
        return image
    # Only a resource id fits in the one field that an unknown value can fill on Azure.
    only_an_id = cloud == "azure" and isinstance(spec.id, Late)
    pattern, example = (_AZURE_ID, "an image's resource id") if only_an_id else _NATIVE[cloud]
    reference = payload(partial(_native_id, cloud, pattern, example))(spec.id)
    cloud_init = cloud != "gcp" if spec.cloud_init is None else spec.cloud_init
    return NativeImage(reference, cloud_init, bool(spec.secure_boot))


def check_processor(image: Image | NativeImage, machine_type: MachineType) -> None:
    """Refuses a type on which the image might not boot.

    Of the types that Triptych deploys, only GCP's N1 can land on Sandy Bridge or Ivy Bridge, which lack x86-64-v3.
    Hosts with a T4 are taken to be newer.
    """
    if (
        isinstance(image, Image)
        and image.needs_x86_64_v3
        and machine_type.series == "n1"
        and not machine_type.gpu
    ):
        raise Refusal(
            f"{image.name} needs an x86-64-v3 processor, and {machine_type.name} may get an older one",
            f"Name a type of another series, such as N2. Or use {image.name.replace('-10', '-9')}.",
        )


def _native_id(cloud: Cloud, pattern: str, example: str, typed: str) -> str:
    if re.fullmatch(pattern, typed):
        return typed
    listed = list_images(cloud)
    if home := next((other for other in CLOUDS if typed in list_images(other)), None):
        raise Refusal(
            f"{typed} is published only on {home}",
            f"Give a value for each cloud, such as `image: {{{home}: {typed}, default: ubuntu-24.04}}`.",
        )
    remedy = suggest(typed, listed) + ("" if closest(typed, listed) else f" Or give a native id: {example}.")
    raise Refusal(f"{show(typed)} is not an image on {cloud}", remedy)
