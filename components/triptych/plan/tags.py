"""Which tags each cloud accepts."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial

from triptych.core.driver import Cloud
from triptych.core.errors import Refusal
from triptych.core.expressions import Text
from triptych.spec.report import KeyPath, Report
from triptych.spec.values import payload, show

_MAX_TAGS: dict[Cloud, int] = {"aws": 48, "gcp": 62, "azure": 49}  # the cloud's limit, less Triptych's own
# Terraform's providers, which Pulumi's wrap, read the key `%` as a map's length.
_RESERVED: dict[Cloud, str] = {
    "aws": r"(?i:aws:).*|Name|%",
    "gcp": r"goog.*",
    "azure": r"(?i:azure|microsoft|windows).*",
}
_PLAIN = "letters, digits, spaces and + - = . _ : / @"


@dataclass(frozen=True, kw_only=True)
class TagDriver:
    """Which tags a cloud accepts."""


def plan_tags(
    inherited: Mapping[str, Text],
    own: Mapping[str, Text],
    cloud: Cloud,
    path: KeyPath,
    report: Report,
    *,
    on_logs: bool,
) -> dict[str, Text]:
    """`on_logs` says that the tags also reach flow log storage, which is stricter than compute."""
    tags = dict(inherited)
    for key, value in own.items():
        with report.at(*path, key):
            _check_key(cloud, on_logs, key)
            if cloud == "azure" and (
                twin := next((k for k in tags if k != key and k.lower() == key.lower()), None)
            ):
                raise Refusal(
                    f"Azure cannot tell {show(key)} from {show(twin)}", "Spell them alike, or rename one."
                )
            tags[key] = payload(partial(_check_value, cloud, on_logs))(value)
    if own and len(tags) > _MAX_TAGS[cloud]:
        report.add(path, f"{len(tags)} tags are too many on {cloud}", f"Use at most {_MAX_TAGS[cloud]}.")
    return dict(sorted(tags.items()))


def plain_tags(
    tags: Mapping[str, Text], own: Collection[str], path: KeyPath, holder: str, report: Report
) -> dict[str, Text]:
    """The tags of an AWS load balancer or role, whose APIs take fewer characters than EC2's.

    `own` are the keys that are written at `path`; the others are the top-level tags.
    """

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


def _is_plain(text: str) -> bool:
    """The pattern of tags in botocore's models of `elbv2`, `iam` and `logs`."""
    return all(unicodedata.category(char)[0] in "LZN" or char in "+-=._:/@" for char in text)


def _check_key(cloud: Cloud, on_logs: bool, key: str) -> None:
    if re.fullmatch(_RESERVED[cloud], key) or key.lower().startswith("triptych-"):
        raise Refusal(f"the tag {show(key)} is reserved", "Choose another key.")
    limit = {"aws": 128, "gcp": 63, "azure": 128 if on_logs else 512}[cloud]
    _check_text(cloud, on_logs, key, limit, f"the tag key {show(key)}")
    if not key.strip() or (cloud == "gcp" and not key[0].isalpha()):
        raise Refusal(f"the tag key {show(key)} does not start with a letter", "Choose another key.")
    if cloud == "azure" and set(key) & set("<>%&\\?/"):
        raise Refusal(f"the tag key {show(key)} is not legal on azure", "Leave out < > % & \\ ? and /.")


def _check_value(cloud: Cloud, on_logs: bool, value: str) -> str:
    _check_text(cloud, on_logs, value, 63 if cloud == "gcp" else 256, f"the tag value {show(value)}")
    return value


def _check_text(cloud: Cloud, on_logs: bool, text: str, limit: int, what: str) -> None:
    kinds = {char: unicodedata.category(char) for char in text}
    if len(text) > limit:
        rule = f"at most {limit} characters"
    elif any(kind in ("Cc", "Cs") for kind in kinds.values()):
        rule = "one line with no control characters"
    elif cloud == "gcp" and any(
        kind not in ("Ll", "Lo", "Nd") and char not in "_-" for char, kind in kinds.items()
    ):
        rule = "lower-case letters, digits, _ and -"
    elif cloud == "aws" and on_logs and not _is_plain(text):
        rule = f"{_PLAIN} while flowLogs is on"
    else:
        return
    raise Refusal(f"{what} is not legal on {cloud}", f"Use {rule}, or give a value for each cloud.")
