"""Adds the toy cloud to Triptych. Import this first, because other modules read the list of clouds as they load."""

from triptych.core.driver import CLOUDS

CLOUDS["toy"] = "toy"
