"""The rules: each turns the facts of resources, and the limits, into findings."""
