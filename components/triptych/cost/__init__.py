"""What a deployment costs a month at list prices. `docs/policies.md` says how it is worked out."""

from triptych.cost.estimates import Estimate, estimate, notes_on
from triptych.cost.items import (
    address_price,
    disk_price,
    gpu_price,
    idle_address_price,
    load_balancer_price,
    machine_price,
    nat_gateway_price,
    shared_price,
)
from triptych.cost.price import Price

__all__ = [
    "Estimate",
    "Price",
    "address_price",
    "disk_price",
    "estimate",
    "gpu_price",
    "idle_address_price",
    "load_balancer_price",
    "machine_price",
    "nat_gateway_price",
    "notes_on",
    "shared_price",
]
