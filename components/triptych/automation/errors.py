"""The failures that a caller would treat differently. Each is a `TriptychError`, with its `problems`."""

from triptych.core.errors import TriptychError


class SpecError(TriptychError):
    """The description is wrong, or asks for an edit that cannot be made."""


class PolicyError(TriptychError):
    """A mandatory policy refused. Each problem is a `Violation`."""


class DestructiveChangeError(TriptychError):
    """Something would be replaced, deleted or lost, or a whole group stopped, and nobody has agreed to it."""


class StackLockedError(TriptychError):
    """Another run has the stack. Try again when it has ended."""


class EngineError(TriptychError):
    """Pulumi, a provider or the program failed, or a rollout stopped. The state holds what was done until then."""


class CancelledError(TriptychError):
    """`cancel` was called, or `confirm` said no."""
