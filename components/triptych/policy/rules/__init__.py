"""The rules: pure functions from a resource's facts, and the limits, to findings."""

from collections.abc import Callable, Iterator, Mapping

from triptych.policy.conventions import Limits, Rule
from triptych.policy.facts import Resource
from triptych.policy.rules.images import images
from triptych.policy.rules.settings import encrypted_disks, imdsv2, regions
from triptych.policy.rules.sizes import sizes
from triptych.policy.rules.tags import required_tags
from triptych.policy.violation import Finding

Check = Callable[[Resource, Limits], Iterator[Finding]]

RESOURCE_RULES: Mapping[Rule, Check] = {
    "sizes": sizes,
    "images": images,
    "regions": regions,
    "requiredTags": required_tags,
    "encryptedDisks": encrypted_disks,
    "imdsv2": imdsv2,
}
