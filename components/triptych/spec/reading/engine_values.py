"""Config values as the engine passes them on, matched with the text that they were typed as."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from triptych.core.errors import TriptychError
from triptych.spec.reading.document import NULLS, Entry, Origin

_ENGINE_DATE = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)? [+-]\d{4} \S+")


def decode(text: str) -> object:
    try:
        return json.loads(text) if text.startswith(("{", "[")) else text or None
    except (ValueError, RecursionError):
        return text


def refuse_what_stops_the_engine(config: Entry) -> None:
    """Pulumi 3.125 gives up on infinity and NaN, and crashes on a number that only an unsigned 64 bits hold."""
    problems = [
        entry.origin.problem("Pulumi cannot read this as a number", "Put it in quotes.")
        for entry in config.walk()
        if entry.is_bare and isinstance(entry.value, str) and _is_unreadable(entry.value)
    ]
    if problems:
        raise TriptychError(*problems)


def _is_unreadable(typed: str) -> bool:
    with suppress(ValueError):
        return 2**63 <= int(typed, 0) < 2**64
    return bool(re.fullmatch(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)", typed))


def as_typed(value: object, written: Entry | None, origin: Origin) -> Entry:
    """The engine's value, with the user's own text wherever the engine's is a reading of it."""
    origin = written.origin if written else origin
    if isinstance(value, dict):
        typed = written.fields if written else {}
        respelt = [key for key in typed if key not in value]
        keys = {
            key: key if key in typed else next((k for k in respelt if _reads_as(k, key)), key)
            for key in value
        }
        return Entry({k: as_typed(value[key], typed.get(k), origin.at(k)) for key, k in keys.items()}, origin)
    if isinstance(value, list):
        items = dict(enumerate(written.value)) if written and isinstance(written.value, list) else {}
        return Entry([as_typed(item, items.get(i), origin.at(i)) for i, item in enumerate(value)], origin)
    if written and isinstance(written.value, str) and _reads_as(written.value, value):
        return written
    if isinstance(value, str) and _ENGINE_DATE.fullmatch(value):
        raise TriptychError(
            origin.problem("Pulumi read this value as a date and rewrote it", "Put it in quotes.")
        )
    return Entry(value, origin)


def _reads_as(typed: str, value: object) -> bool:
    """Whether Pulumi's YAML parser can make `value` out of `typed`."""
    if typed == value or (typed in NULLS and value == "<nil>"):
        return True
    if typed.lower() in ("true", "false"):
        return typed.lower() == str(value).lower()
    if _ENGINE_DATE.fullmatch(str(value)):
        return _day(typed) == _day(str(value))
    with suppress(ValueError):
        return float(str(value)) in _numbers(typed)
    return False


def _day(date: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", date)[:3]]


def _numbers(typed: str) -> Iterator[float]:
    for read in (float, lambda text: int(text, 0), lambda text: int(text, 8)):
        with suppress(ValueError, OverflowError):
            yield float(read(typed.replace("_", "")))
