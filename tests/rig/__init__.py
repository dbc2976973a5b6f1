"""Runs OpenTofu and the real providers against servers on loopback. Start at `tests.rig.clouds.cloud`.

The servers show that a provider accepts a configuration, and what it sends. They are not the clouds.
"""
