"""Merges tags with those that they inherit, and checks them against the cloud's rules."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from triptych.core.driver import Cloud, get_driver
from triptych.core.errors import Refusal
from triptych.core.expressions import Text
from triptych.spec.report import KeyPath, Report
from triptych.spec.values import payload, show

TagMap = Mapping[str, Text]


@dataclass(frozen=True, kw_only=True)
class TagDriver:
    """Which tags a cloud accepts."""

    max_tags: int
    """The cloud's limit, less Triptych's own tags."""
    reserved_keys: str
    """A regular expression."""
    max_key_length: int
    max_key_length_on_logs: int
    max_value_length: int
    broken_rule: Callable[[str, bool], str | None]
    """Says which characters to use, if a key or value has others. The flag is `on_logs`."""
    check_key: Callable[[str, Collection[str]], None]
    """Refuses a key for reasons of the cloud's own, given the keys before it."""
    check_for_service: Callable[[TagMap, Collection[str], KeyPath, str, Report], TagMap]
    """Checks tags that also reach a load balancer or a role, and returns them with that check on each Output.

    It is given the tags, the keys that are not inherited, where those are written, and what has the tags."""


def plan_tags(
    inherited: TagMap, own: TagMap, cloud: Cloud, path: KeyPath, report: Report, *, on_logs: bool
) -> TagMap:
    """Returns all the tags. `on_logs` says that they also reach flow log storage, which is stricter than compute."""
    driver = get_driver(cloud).tags

    def check(what: str, text: str, limit: int) -> str:
        rule: str | None
        if len(text) > limit:
            rule = f"at most {limit} characters"
        elif any(unicodedata.category(char) in ("Cc", "Cs") for char in text):
            rule = "one line with no control characters"
        else:
            rule = driver.broken_rule(text, on_logs)
        if rule:
            message = f"the tag {what} {show(text)} is not legal on {cloud}"
            raise Refusal(message, f"Use {rule}, or give a value for each cloud.")
        return text

    tags = dict(inherited)
    for key, value in own.items():
        with report.at(*path, key):
            if re.fullmatch(driver.reserved_keys, key) or key.lower().startswith("triptych-"):
                raise Refusal(f"the tag {show(key)} is reserved", "Choose another key.")
            check("key", key, driver.max_key_length_on_logs if on_logs else driver.max_key_length)
            if not key.strip():
                raise Refusal(f"the tag key {show(key)} does not start with a letter", "Choose another key.")
            driver.check_key(key, tags)
            tags[key] = payload(lambda text: check("value", text, driver.max_value_length))(value)
    if own and len(tags) > driver.max_tags:
        report.add(path, f"{len(tags)} tags are too many on {cloud}", f"Use at most {driver.max_tags}.")
    return dict(sorted(tags.items()))
