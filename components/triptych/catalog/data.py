"""Reads the data files that describe a cloud."""

import tomllib
from functools import cache
from typing import Any, Literal

from triptych.core.driver import Cloud, get_driver

Arch = Literal["amd64", "arm64"]


@cache
def read_data(cloud: Cloud, topic: str) -> dict[str, Any]:
    return tomllib.loads((get_driver(cloud).data / f"{topic}.toml").read_text(encoding="utf-8"))
