"""The toy cloud has no load balancers, so Triptych refuses them."""

BALANCERS = None
