"""Azure's rules for tags."""

from collections.abc import Collection

from triptych.core.errors import Refusal
from triptych.plan.tags import TagDriver
from triptych.spec.values import show


def _check_key(key: str, others: Collection[str]) -> None:
    if set(key) & set("<>%&\\?/"):
        raise Refusal(f"the tag key {show(key)} is not legal on azure", "Leave out < > % & \\ ? and /.")
    for other in others:
        if other != key and other.lower() == key.lower():
            raise Refusal(
                f"Azure cannot tell {show(key)} from {show(other)}", "Spell them alike, or rename one."
            )


TAGS = TagDriver(
    max_tags=49,
    reserved_keys=r"(?i:azure|microsoft|windows).*",
    max_key_length=512,
    max_key_length_on_logs=128,
    max_value_length=256,
    characters=None,
    service_characters=None,
    check_key=_check_key,
)
