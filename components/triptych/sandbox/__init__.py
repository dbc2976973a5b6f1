"""The real Pulumi engine, with stand-in providers and local state."""

from triptych.sandbox.home import NOTICE, Sandbox

__all__ = ["NOTICE", "Sandbox"]
