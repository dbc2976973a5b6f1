"""What a run did, and what a stack holds. Secrets read `[secret]`."""

from dataclasses import dataclass, field
from typing import Any, Literal

Op = Literal["create", "update", "replace", "delete"]


@dataclass(frozen=True)
class Change:
    op: Op
    type: str
    name: str


@dataclass(frozen=True)
class Result:
    changes: list[Change]
    """One for each cloud resource that changes, by name and then type."""
    outputs: dict[str, Any]
    """In a preview, a value that the cloud has yet to choose reads `[unknown]`."""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Resource:
    urn: str
    type: str
    name: str
    id: str
    inputs: dict[str, Any]
    outputs: dict[str, Any]
    dependencies: list[str]
    """URNs."""
    protect: bool


def is_cloud_type(token: str) -> bool:
    """Providers, stacks and references to stacks are the engine's own."""
    return not token.startswith("pulumi:")
