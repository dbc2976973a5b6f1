"""The toy cloud has no routes. Any machine may forward packets, so `forwarding` needs no argument."""

from triptych.plan.network.routes import RouteDriver

ROUTES = RouteDriver(max_routes=0, nodes=lambda *_: (), check_edit=lambda *_: None)
