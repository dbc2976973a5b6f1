"""Runs an operation on several stacks at once."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from triptych.automation.stack import Stack
from triptych.core.errors import TriptychError

T = TypeVar("T")


def for_each(
    stacks: Iterable[Stack], action: Callable[[Stack], T], *, parallel: int = 4
) -> dict[str, T | TriptychError]:
    """Runs `action`, such as `Stack.drift`, on `parallel` stacks at a time. One failure does not stop the rest."""

    def attempt(stack: Stack) -> T | TriptychError:
        try:
            return action(stack)
        except TriptychError as error:
            return error

    listed = list(stacks)
    if len({stack.name for stack in listed}) < len(listed):
        raise ValueError("results are keyed by name, so the stacks need different names")
    if parallel == 1 or len(listed) == 1:  # On this thread, Ctrl-C can end a question.
        return {stack.name: attempt(stack) for stack in listed}
    with ThreadPoolExecutor(parallel) as pool:
        try:
            return dict(zip((stack.name for stack in listed), pool.map(attempt, listed), strict=True))
        except KeyboardInterrupt:
            for stack in listed:  # Ctrl-C has reached the engines, and a second signal would kill them.
                stack.cancel(interrupt=False)
            raise
