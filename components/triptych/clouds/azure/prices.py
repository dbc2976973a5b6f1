"""How Azure bills."""

import re

from triptych.catalog import MachineType
from triptych.cost.items import PriceDriver, listed_machine_price, machine_price
from triptych.cost.price import Price
from triptych.plan.model import GroupPlan


def _machine_price(region: str, machine: MachineType) -> Price:
    if "-" in machine.name:  # An E8-2s_v5 is an E8s_v5 with six vCPUs switched off.
        return machine_price("azure", region, re.sub(r"-[0-9]+", "", machine.name)) + Price(estimated=True)
    return listed_machine_price("azure", region, machine)


def _left_out(group: GroupPlan) -> list[str]:
    disks = [group.disk, *(volume.disk for volume in group.volumes)]
    return ["disk operations"] if any(disk.type == "Standard_LRS" for disk in disks) else []


PRICES = PriceDriver(
    machine_price=_machine_price,
    shared_price=None,
    left_out=_left_out,
)
