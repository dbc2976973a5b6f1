"""Registers a graph with the Pulumi engine."""
