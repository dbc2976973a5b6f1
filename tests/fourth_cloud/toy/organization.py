"""The toy cloud has no hierarchy, so Triptych refuses a tree."""

ORGANIZATION = None
