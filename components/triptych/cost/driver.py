"""How a cloud bills, beyond what its price list says."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from triptych.catalog import MachineType
from triptych.cost.price import Price
from triptych.plan.model import GroupPlan


@dataclass(frozen=True, kw_only=True)
class PriceDriver:
    machine_price: Callable[[str, MachineType], Price]
    """Prices a machine in a region. It is `listed_machine_price`, unless some types are billed otherwise."""
    shared_price: Callable[[str, int, int], Price] | None
    """Prices all of a region's NAT and balancers, from the machines behind NAT and the rules.

    It covers the balancers' addresses. It is None where each gateway and balancer has a charge of its own.
    """
    left_out: Callable[[GroupPlan], Iterable[str]]
    """Names a group's charges that depend on use, and so are not in the estimate."""
