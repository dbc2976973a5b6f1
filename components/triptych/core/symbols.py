"""Records calls to a provider's SDK without importing it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Args:
    """A call to one of an SDK's `*Args` classes, such as `aws.ec2.VpcArgs`."""

    symbol: str
    fields: dict[str, Any]
    wire_names: Mapping[str, str] = field(default_factory=dict)
    """What the engine calls the fields that a user added, as their SDK says."""


class Symbol:
    """Stands in for an SDK at run time, and only records what is asked of it.

    A type checker sees the real SDK in its place, and fails on a misspelt argument at any depth.
    """

    def __init__(self, path: str) -> None:
        self._path = path

    def __getattr__(self, name: str) -> "Symbol":
        self.__dict__[name] = symbol = Symbol(f"{self._path}.{name}")
        return symbol

    def __call__(self, **fields: object) -> Args:
        return Args(self._path, {name: value for name, value in fields.items() if value is not None})

    def __str__(self) -> str:
        return self._path
