"""AWS's rules for tags. EC2 takes any characters; load balancers, roles and logs take fewer."""

import unicodedata
from collections.abc import Collection
from functools import partial

from triptych.core.errors import Refusal
from triptych.plan.tags import TagDriver, TagMap
from triptych.spec.report import KeyPath, Report
from triptych.spec.values import payload, show

_PLAIN = "letters, digits, spaces and + - = . _ : / @"


def _is_plain(text: str) -> bool:
    """Whether the text matches the pattern of tags in botocore's models of `elbv2`, `iam` and `logs`."""
    return all(unicodedata.category(char)[0] in "LZN" or char in "+-=._:/@" for char in text)


def _broken_rule(text: str, on_logs: bool) -> str | None:
    return f"{_PLAIN} while flowLogs is on" if on_logs and not _is_plain(text) else None


def _check_for_service(
    tags: TagMap, own: Collection[str], path: KeyPath, holder: str, report: Report
) -> TagMap:
    def check(what: str, text: str) -> str:
        if not _is_plain(text):
            message = f"the tag {what} {show(text)} is not legal on aws for {holder}"
            raise Refusal(message, f"Use {_PLAIN}, or give a value for each cloud.")
        return text

    checked = dict(tags)
    for key, value in tags.items():
        where = (*path, key) if key in own else ("tags", key)
        with report.at(*where, given=[where]):
            check("key", key)
            checked[key] = payload(partial(check, "value"))(value)
    return checked


TAGS = TagDriver(
    max_tags=48,
    # Terraform's provider, which Pulumi's wraps, reads the key `%` as a map's length.
    reserved_keys=r"(?i:aws:).*|Name|%",
    max_key_length=128,
    max_key_length_on_logs=128,
    max_value_length=256,
    broken_rule=_broken_rule,
    check_key=lambda *_: None,
    check_for_service=_check_for_service,
)
