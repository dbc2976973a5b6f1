"""What other tools need to take a stack further: Ansible's inventory, and the Kubernetes operator's resources."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Handover:
    """Documents for another tool, and what their user should know before trusting them."""

    documents: list[dict[str, Any]]
    warnings: list[str]
