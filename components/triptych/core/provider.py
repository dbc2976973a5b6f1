"""How a cloud's Pulumi provider is named and set up."""

from collections.abc import Callable
from dataclasses import dataclass

from triptych.core.driver import all_drivers
from triptych.core.graph import Node


@dataclass(frozen=True, kw_only=True)
class Container:
    """A resource that holds a whole network, and that would take others' resources with it if it were deleted.

    It outlives its stack, and the stack's next update imports it.
    """

    token: str
    lookup: Callable[[Node], Node]
    """Gives the lookup that finds the container, if the cloud still has it."""
    retain: Callable[[Node, str | None], Node]
    """Sets the node to outlive its stack, and to import the id, if one is given."""


@dataclass(frozen=True, kw_only=True)
class ProviderDriver:
    token: Callable[[str, str], str]
    """Forms a type token from an SDK's module and the name of a class, or that of a function in camel case."""
    version_alias: str | None
    """Marks the aliases that stand for old API versions. They are left out, as Triptych never used one."""
    needs_region: bool
    """Whether the provider fails without a region, so that a stack file's network needs an explicit one."""
    tree_region: Callable[[object], str] | None
    """Chooses the region of an organization's own provider from the configured one. None if it needs no such."""
    container: Container | None
    boot_labels: str | None
    """The path of a machine's labels for its boot disk, if they must be ignored on a disk made without them."""


def container_tokens() -> set[str]:
    """Lists the types, on any cloud, that `destroy` leaves behind."""
    return {driver.provider.container.token for driver in all_drivers() if driver.provider.container}


def bridged_token(plugin: str, module: str, name: str) -> str:
    """Forms a token as the providers that are built on Terraform's do, such as `aws:ec2/vpc:Vpc`."""
    return f"{plugin}:{module}/{name[0].lower()}{name[1:]}:{name}"
