"""The real Pulumi engine, with stand-in providers and local state."""
