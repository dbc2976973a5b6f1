"""Which images machines may start from: by catalog name, by native id, or by publisher."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, get_args

from triptych.catalog import IMAGES, Arch, Image, find_image, list_images
from triptych.core.driver import Cloud
from triptych.core.errors import closest
from triptych.policy.conventions import Images, Limits, matches
from triptych.policy.facts import LATE, WITHDRAWN, Ami, Hidden, Resource, Unknown, quoted
from triptych.policy.violation import Finding

_GCP_IMAGE = re.compile(
    r"(?:(?:https://[^/]+/compute/\w+/)?projects/)?([^/]+)/(?:global/images/)?(?:family/)?([^/]+)"
)
_AZURE_VERSION = re.compile(
    r"/subscriptions/[^/]+/providers/microsoft\.compute/locations/[^/]+"
    r"/publishers/([^/]+)/artifacttypes/vmimage/offers/([^/]+)/skus/([^/]+)/versions/([^/]+)"
)


class _Identity(NamedTuple):
    ids: tuple[str, ...]
    """Each way to write it, in lower case."""
    publisher: str | None = None
    catalog_name: str | None = None


def images(resource: Resource, limits: Limits) -> Iterator[Finding]:
    if not limits.images:
        return
    for image in resource.facts.images:
        if isinstance(image, Unknown):
            message = f"the image {image.why}, so it cannot be held to `images`"
            remedy = image.remedy or "Name the image, here or in a template or disk of this stack."
            yield Finding(message, remedy, late=image is LATE, advisory=image is WITHDRAWN)
        elif not is_allowed(resource.cloud, image, limits.images):
            yield _finding(resource.cloud, image, limits.images)


def is_allowed(cloud: Cloud, image: str | Ami, allowed: Images) -> bool:
    identity = _identify(cloud, image)
    ids = (allowed.ids and allowed.ids.on(cloud)) or ()
    publishers = (allowed.publishers and allowed.publishers.on(cloud)) or ()
    return (
        identity.catalog_name in allowed.allow
        or identity.publisher in publishers
        or any(matches(each, ids) for each in identity.ids)
    )


@cache
def _identify(cloud: Cloud, image: str | Ami) -> _Identity:
    if isinstance(image, Ami):
        stock = (each for each in _stock(cloud) if each.owner in (image.owner, image.alias))
        name = next((each.name for each in stock if matches(image.name, [_any_kernel(each.reference)])), None)
        return _Identity((image.id,) if image.id else (), image.owner, name)
    reference = image.lower()
    if cloud == "gcp" and (parts := _GCP_IMAGE.fullmatch(reference)) and parts[1] not in ("family", "global"):
        short = f"{parts[1]}/{parts[2]}"
        name = next((each.name for each in _stock(cloud) if _is_of_family(short, each)), None)
        return _Identity((reference, short), parts[1], name)
    if cloud == "azure" and (version := _AZURE_VERSION.fullmatch(reference)):
        reference = ":".join(version.groups())
    if cloud == "azure" and not reference.startswith("/") and reference.count(":") in (2, 3):
        short = ":".join(reference.split(":")[:3])
        name = next((each.name for each in _stock(cloud) if _plain(each.reference) == _plain(short)), None)
        return _Identity((reference, short), short.partition(":")[0], name)
    return _Identity((reference,))


@cache
def _stock(cloud: Cloud) -> tuple[Image, ...]:
    return tuple(
        image for name in IMAGES for arch in get_args(Arch) if (image := find_image(cloud, name, arch))
    )


def _any_kernel(pattern: str) -> str:
    """Amazon Linux publishes each release once for every kernel."""
    return re.sub(r"-kernel-[0-9.]+-", "-kernel-*-", pattern)


def _plain(urn: str) -> str:
    """Azure lists an image once for each generation of machine, and Ubuntu 22.04 under an older name too."""
    renamed = urn.lower().replace("0001-com-ubuntu-server-jammy:22_04-lts", "ubuntu-22_04-lts:server")
    return re.sub("-gen[12]$", "", renamed)


def _is_of_family(short: str, stock: Image) -> bool:
    """A deployed machine names the family's image, such as debian-12-bookworm-v20260115."""
    stem = re.sub(r"-(lts|amd64|arm64|optimized-gcp)", "", stock.reference)
    return short.replace("-optimized-gcp", "") == stock.reference or bool(
        re.fullmatch(rf"{re.escape(stem)}(-[a-z0-9]+)*-v[0-9]{{8}}[a-z]?", short)
    )


def _finding(cloud: Cloud, image: str | Ami, allowed: Images) -> Finding:
    identity = _identify(cloud, image)
    if isinstance(image, Ami):
        written = image.name if image.id is None else quoted(image.id)
        shown = f"{written} ({identity.catalog_name or image.name}, of the account {image.owner})"
    else:
        written = quoted(image)
        shown = f"{written} ({identity.catalog_name})" if identity.catalog_name else written
    if isinstance(image.id if isinstance(image, Ami) else image, Hidden):
        shown, identity = written, _Identity(())
    elif isinstance(image, Ami) and image.id is None:
        shown = identity.catalog_name or shown
    doubt = ", and nothing shows who published it" * (cloud != "azure" and identity.publisher is None)
    message = f"the image {shown} is not allowed by `images`{doubt}"
    remedy = _nearest(cloud, identity.catalog_name or written, allowed)
    return Finding(message, f"{remedy} Or list this one under `images.ids`." if doubt else remedy)


def _nearest(cloud: Cloud, wanted: str, allowed: Images) -> str:
    if listed := [name for name in allowed.allow if name in list_images(cloud)]:
        name = closest(wanted, listed) or listed[0]
        stock = next(each for each in _stock(cloud) if each.name == name)
        native = f"{stock.reference} of the account {stock.owner}" if stock.owner else stock.reference
        return f"The nearest image that passes is {name} ({native})."
    if ids := allowed.ids and allowed.ids.on(cloud):
        return f"Use one of: {', '.join(ids)}."
    if publishers := allowed.publishers and allowed.publishers.on(cloud):
        return f"Use an image published by {' or '.join(publishers)}."
    return f"No image passes on {cloud}: the conventions need a change."
