"""The toy cloud has no load balancers to ask. A `health` function still works."""

HEALTH = None
