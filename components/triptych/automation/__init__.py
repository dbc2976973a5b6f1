"""Previews, deploys and destroys a project's stacks from Python, for real or in the sandbox."""

from triptych.automation.results import Change, Resource, Result
from triptych.automation.stack import Stack

__all__ = ["Change", "Resource", "Result", "Stack"]
