from triptych.cost.items import PriceDriver as PriceDriver
