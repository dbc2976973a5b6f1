"""Pulumi components, and the one place where a graph meets the engine."""
