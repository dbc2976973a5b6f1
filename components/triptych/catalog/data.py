"""The clouds, and the data files that describe each."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

Cloud = Literal["aws", "gcp", "azure"]
Arch = Literal["amd64", "arm64"]

CLOUDS: tuple[Cloud, ...] = get_args(Cloud)

_DATA = Path(__file__).parent.parent / "clouds"


@cache
def read_data(cloud: Cloud, topic: str) -> dict[str, Any]:
    return tomllib.loads((_DATA / cloud / "data" / f"{topic}.toml").read_text(encoding="utf-8"))
