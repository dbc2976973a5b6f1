"""What a cloud must say for its resources to be exported to Terraform."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from triptych.core.expressions import Fact
from triptych.core.graph import Graph
from triptych.plan.model import GroupPlan, Machine, Plan
from triptych.spec.report import Report
from triptych.terraform.hcl import Body, Conditional
from triptych.terraform.resource import TerraformResource

ValueType = (
    Literal["text", "texts", "path", "paths", "switch", "map", "credential"] | Mapping[str, "ValueType"]
)
"""The type of a provider's setting. A mapping is a block or a list of blocks, and its keys are patterns."""


@dataclass(frozen=True, kw_only=True)
class ProviderSettings:
    """Every key of the Pulumi provider's config, sorted by whether it decides which account is used."""

    account_key: str
    """The key that names the account outright."""
    account_example: str
    exported: Mapping[str, ValueType]
    """The keys that can choose the account, as patterns. Terraform's provider takes them in snake case."""
    renamed: Mapping[str, str]
    """The exported keys that it takes under other names."""
    others: Collection[str]
    """The keys that cannot choose the account, and are left out."""


class AccountCheck(NamedTuple):
    """A data source that tells which account the provider is in, and the conditions that it must meet."""

    data_source: str
    arguments: Body
    conditions: Sequence[object]
    covers: Collection[str] = ()
    """The provider's arguments that the conditions enforce even if the stack names no single account."""


class TagRule(NamedTuple):
    """The patterns, in Go's syntax, that a caller's tags must match."""

    key: str
    value: str
    message: str
    maps: Sequence[str] | None = None
    """The variables that it applies to, if not to all that hold tags."""


class TerraformDriver(NamedTuple):
    source: str
    """The provider's address in the registry, as `namespace/name`."""
    versions: str
    settings: ProviderSettings
    provider_block: Callable[[Body], Body]
    """Completes a root module's provider block, given the exported settings. The region is added later."""
    account_check: Callable[[Plan, Body], AccountCheck | None]
    """Turns the exported settings into a child module's check. None if the plan depends on no account."""
    check_child_module: Callable[[Plan, Report], None]
    """Refuses what is not safe without the module's own provider block."""
    tag_rules: Callable[[Plan], Iterable[TagRule]]
    resources: Callable[[Graph], Iterable[TerraformResource]]
    fact_expressions: Callable[[Plan], Mapping[Fact, Conditional]]
    """The facts that need more than a reference to a resource's attribute."""
    held_arguments: Mapping[str, str]
    """The paths of a machine's arguments that wait for its turn in a rollout, by name. `type` is one."""
    unheld_fields: Callable[[GroupPlan, Machine], Mapping[str, object]]
    """What else stops or replaces a machine on this cloud alone, by the field that decides it. A value is one word."""
    starter: Callable[[TerraformResource], tuple[str, Body]] | None
    """The type and body of a resource that starts a machine. None if removing a volume does not stop one."""
    canonical_id: Callable[[str], str]
    """Turns a deployed resource's id into the form that Terraform imports."""
    released_by_update: Mapping[str, Sequence[str]]
    """For each type that is updated rather than replaced when it stops using a resource, the types of those."""
