"""How AWS bills."""

from functools import partial

from triptych.cost.driver import PriceDriver
from triptych.cost.items import listed_machine_price
from triptych.plan.model import BalancerPlan, GroupPlan, NetworkPlan


def _balancer_addresses(network: NetworkPlan, balancer: BalancerPlan) -> int:
    return len(network.zones_of(balancer.subnet)) if balancer.subnet else 1


def _left_out(group: GroupPlan) -> list[str]:
    return ["CPU credits"] if any(machine.burstable for machine in group.type_counts) else []


PRICES = PriceDriver(
    machine_price=partial(listed_machine_price, "aws"),
    shared_price=None,
    nat_gateways=lambda network: len(network.zone_cycle) if network.nat == "per-zone" else 1,
    balancer_addresses=_balancer_addresses,
    left_out=_left_out,
)
