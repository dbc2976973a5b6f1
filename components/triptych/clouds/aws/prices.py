"""How AWS bills."""

from functools import partial

from triptych.cost.items import PriceDriver, listed_machine_price
from triptych.plan.model import GroupPlan


def _left_out(group: GroupPlan) -> list[str]:
    return ["CPU credits"] if any(machine.burstable for machine in group.type_counts) else []


PRICES = PriceDriver(
    machine_price=partial(listed_machine_price, "aws"),
    shared_price=None,
    left_out=_left_out,
)
