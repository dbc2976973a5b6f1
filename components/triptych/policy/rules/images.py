"""Which images machines may start from: by catalog name, by native id, or by publisher.

An AMI's id does not say who published it. The pack asks EC2, and a Terraform plan has its `data "aws_ami"` results.
`check` and the components ask nobody, so there a native AMI passes only under `ids`.
"""

from collections.abc import Iterator
from functools import cache
from typing import get_args

from triptych.catalog import IMAGES, Arch, Image, find_image, list_images
from triptych.core.driver import Cloud, get_driver
from triptych.core.errors import closest
from triptych.policy.arguments import UNRESOLVED, SecretText, Unknown, quoted
from triptych.policy.conventions import Images, Limits, matches
from triptych.policy.facts import WITHDRAWN, CloudResource, FoundImage, ImageIdentity
from triptych.policy.violation import Finding


def images(resource: CloudResource, limits: Limits) -> Iterator[Finding]:
    if not limits.images:
        return
    for image in resource.facts.images:
        if isinstance(image, Unknown):
            message = f"the image {image.why}, so it cannot be held to `images`"
            remedy = image.remedy or "Name the image, here or in a template or disk of this stack."
            yield Finding(message, remedy, is_unresolved=image is UNRESOLVED, is_advisory=image is WITHDRAWN)
        elif not is_allowed(resource.cloud, image, limits.images):
            yield _finding(resource.cloud, image, limits.images)


def is_allowed(cloud: Cloud, image: str | FoundImage, allowed: Images) -> bool:
    identity = _identify(cloud, image)
    ids = (allowed.ids and allowed.ids.on(cloud)) or ()
    publishers = (allowed.publishers and allowed.publishers.on(cloud)) or ()
    return (
        identity.catalog_name in allowed.allow
        or identity.publisher in publishers
        or any(matches(each, ids) for each in identity.ids)
    )


@cache
def _identify(cloud: Cloud, image: str | FoundImage) -> ImageIdentity:
    return get_driver(cloud).readers.identify_image(image)


@cache
def stock_images(cloud: Cloud) -> tuple[Image, ...]:
    return tuple(
        image for name in IMAGES for arch in get_args(Arch) if (image := find_image(cloud, name, arch))
    )


def _finding(cloud: Cloud, image: str | FoundImage, allowed: Images) -> Finding:
    identity = _identify(cloud, image)
    if isinstance(image, FoundImage):
        written = image.name if image.id is None else quoted(image.id)
        shown = f"{written} ({identity.catalog_name or image.name}, of the account {image.owner})"
    else:
        written = quoted(image)
        shown = f"{written} ({identity.catalog_name})" if identity.catalog_name else written
    if isinstance(image.id if isinstance(image, FoundImage) else image, SecretText):
        shown, identity = written, ImageIdentity(())
    elif isinstance(image, FoundImage) and image.id is None:
        shown = identity.catalog_name or shown
    message = f"the image {shown} is not allowed by `images`"
    remedy = _suggest_image(cloud, identity.catalog_name or written, allowed)
    if identity.publisher is None and get_driver(cloud).readers.every_image_has_publisher:
        message += ", and nothing shows who published it"
        remedy += " Or list this one under `images.ids`."
    return Finding(message, remedy)


def _suggest_image(cloud: Cloud, wanted: str, allowed: Images) -> str:
    if listed := [name for name in allowed.allow if name in list_images(cloud)]:
        name = closest(wanted, listed) or listed[0]
        stock = next(each for each in stock_images(cloud) if each.name == name)
        native = f"{stock.reference} of the account {stock.owner}" if stock.owner else stock.reference
        return f"The nearest image that passes is {name} ({native})."
    if ids := allowed.ids and allowed.ids.on(cloud):
        return f"Use one of: {', '.join(ids)}."
    if publishers := allowed.publishers and allowed.publishers.on(cloud):
        return f"Use an image published by {' or '.join(publishers)}."
    return f"No image passes on {cloud}: the conventions need a change."
