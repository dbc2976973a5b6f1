"""Finds out who published an AMI. Its id does not say, and a tag or a parent that does could be made up."""

import re
from contextlib import suppress

from triptych.core.errors import Refusal
from triptych.policy.arguments import UNRESOLVED, Arguments, Unknown, Value, quoted
from triptych.policy.conventions import matches
from triptych.policy.driver import Invoke
from triptych.policy.facts import WITHDRAWN, FoundImage, ImageIdentity
from triptych.policy.rules.images import stock_images
from triptych.spec.values import show

_ALIVE = ["pending", "running", "stopping", "stopped"]
_REMEDY = (
    "The pack starts the stack's AWS provider again, with the same settings and environment, and needs"
    " ec2:DescribeImages. Put that right, or list the image under `images.ids`, which asks nobody."
)


def check_owner(owner: str) -> str:
    if not re.fullmatch(r"[0-9]{12}", owner):
        raise Refusal(f"{show(owner)} is not an AWS account", "Give the 12 digits of the images' owner.")
    return owner


def identify_image(image: str | FoundImage) -> ImageIdentity:
    if isinstance(image, str):
        return ImageIdentity((image.lower(),))
    ids = (image.id,) if image.id else ()
    for stock in stock_images("aws"):
        # Amazon publishes each release once for every kernel, and from another account in each opt-in region.
        pattern = re.sub(r"-kernel-[0-9.]+-", "-kernel-*-", stock.reference)
        if stock.owner in (image.owner, image.owner_alias) and matches(image.name, [pattern]):
            return ImageIdentity(ids, image.owner, stock.name)
    return ImageIdentity(ids, image.owner)


def read_lookup(kind: str, lookup: Arguments) -> FoundImage | Value:
    if kind != "aws.ec2.get_ami":
        return UNRESOLVED
    return FoundImage(None, lookup.first("owners"), lookup.first("filters.values"))


def read_ami(ami_id: str | None, answer: Arguments) -> FoundImage:
    return FoundImage(ami_id, *(answer.first(key) or "" for key in ("owner_id", "name", "image_owner_alias")))


def look_up_image(image: str, region: str | None, provider: Arguments, invoke: Invoke) -> FoundImage | Value:
    """Asks EC2 about an AMI. It returns the id itself if EC2 knows no such image."""
    if not image.startswith("ami-"):
        return image
    if provider.holds_unknown():
        return UNRESOLVED
    query: dict[str, object] = {"filters": [{"name": "image-id", "values": [str(image)]}]}
    if region and region != provider.first("region"):  # Older providers take no region here.
        query["region"] = str(region)
    try:
        return read_ami(image, invoke("aws:ec2/getAmi:getAmi", query | {"includeDeprecated": True}))
    except OSError as error:
        reason = " ".join(str(error).split()).replace(image, quoted(image))
        if "returned no results" not in reason:
            return Unknown(f"{quoted(image)} could not be looked up ({reason})", _REMEDY)
    # Publishers withdraw old images. Nothing new can start from one, but what runs on it must not be stopped.
    with suppress(OSError):
        if invoke("aws:ec2/getInstances:getInstances", query | {"instanceStateNames": _ALIVE}).first("ids"):
            return WITHDRAWN
    return image
