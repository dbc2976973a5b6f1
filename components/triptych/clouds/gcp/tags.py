"""GCP's rules for labels."""

import unicodedata
from collections.abc import Collection

from triptych.core.errors import Refusal
from triptych.plan.tags import TagDriver
from triptych.spec.values import show


def _broken_rule(text: str, on_logs: bool) -> str | None:
    is_legal = all(unicodedata.category(char) in ("Ll", "Lo", "Nd") or char in "_-" for char in text)
    return None if is_legal else "lower-case letters, digits, _ and -"


def _check_key(key: str, others: Collection[str]) -> None:
    if not key[0].isalpha():
        raise Refusal(f"the tag key {show(key)} does not start with a letter", "Choose another key.")


TAGS = TagDriver(
    max_tags=62,
    reserved_keys=r"goog.*",
    max_key_length=63,
    max_key_length_on_logs=63,
    max_value_length=63,
    broken_rule=_broken_rule,
    check_key=_check_key,
    check_for_service=lambda tags, *_: tags,
)
