"""How a cloud's resources are written in Terraform."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class TerraformDriver:
    """How a cloud's resources are written in Terraform."""
