"""Reads the data files that describe a cloud."""

import tomllib
from functools import cache
from typing import Any, Literal

from triptych.core.driver import Cloud, get_driver

Arch = Literal["amd64", "arm64"]

_REQUIRED_TOPICS = ("regions", "types", "order", "images", "prices")


@cache
def read_data(cloud: Cloud, topic: str) -> dict[str, Any]:
    """Reads `data/TOPIC.toml`. A topic that only some clouds need is empty on the others."""
    file = get_driver(cloud).data / f"{topic}.toml"
    if topic not in _REQUIRED_TOPICS and not file.exists():
        return {}
    return tomllib.loads(file.read_text(encoding="utf-8"))
