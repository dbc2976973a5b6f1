"""Asks a spec, and the resources made from it, the same questions about traffic.

Nothing here imports Triptych's planner or its clouds, so a mistake there cannot cancel itself out.
"""
