"""Mistakes to plant in a sample's resources, each with the difference that must then be reported."""

from tests.clouds.firewall.faults import balancers, routes, rules
from tests.clouds.firewall.faults.planting import FAULTS, assert_caught

__all__ = ["FAULTS", "assert_caught", "balancers", "routes", "rules"]
