"""Everything is billed as data/prices.toml lists it."""

from functools import partial

from triptych.cost.items import PriceDriver, listed_machine_price

PRICES = PriceDriver(
    machine_price=partial(listed_machine_price, "toy"), shared_price=None, left_out=lambda group: ()
)
