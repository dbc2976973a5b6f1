"""What the components of one run of a program share: the conventions that bind them all."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

import pulumi

from triptych.engine.errors import refusing
from triptych.plan.model import Plan
from triptych.plan.nodes import make_graph
from triptych.policy.conventions import Conventions, read_conventions
from triptych.policy.description import refuse
from triptych.policy.locate import conventions_file
from triptych.policy.program import ProgramJudge
from triptych.policy.violation import Violation
from triptych.spec.reading.project import Project

_ATTRIBUTE = "_triptych_run"


class Description(NamedTuple):
    """A network, a deployment or a tree that the program has made."""

    name: str | None
    """The component's name, or None for what the stack file describes."""
    prefix: str
    """Starts its resources' names in the engine."""
    plan: Callable[[], Plan]
    """Gives the plan as it stands, since a `Network` grows."""


class Run:
    """Stops the program at a mandatory violation, and warns of an advisory one."""

    def __init__(self, conventions: Conventions) -> None:
        self.judge = ProgramJudge(conventions, self.report)
        self.descriptions: list[Description] = []
        self._warned: set[tuple[str, str]] = set()

    def describe(self, name: str | None, prefix: str, plan: Callable[[], Plan]) -> None:
        self.descriptions.append(Description(name, prefix, plan))

    def admit(self, name: str | None, prefix: str, plan: Plan) -> None:
        """Judges a whole plan, before any of it is registered."""
        self.describe(name, prefix, lambda: plan)
        self.judge.add_cost(plan)
        self.judge.add_nodes(make_graph(plan).nodes.values(), plan.written, prefix)

    def watch(self, output: pulumi.Output[Any]) -> pulumi.Output[Any]:
        """The same value, once the resources that use it have been judged with it."""

        def arrive(value: Any, is_secret: bool) -> Any:
            with refusing():
                self.judge.arrive(watched, value, is_secret=is_secret)
            return value

        watched = pulumi.Output.all(output, output.is_secret()).apply(lambda both: arrive(*both))
        return watched

    def report(self, violations: list[Violation]) -> None:
        # Looking for drift takes a preview, and must work for a stack that breaks the conventions.
        if not (pulumi.runtime.is_dry_run() and os.environ.get("TRIPTYCH_READ_ONLY")):
            refuse(violations)
        for violation in violations:
            # The budget's message changes with each component, and is worth saying once.
            said = violation.rule, "" if violation.type == "stack" else violation.message
            if violation.level != "waived" and said not in self._warned:
                self._warned.add(said)
                pulumi.log.warn(str(violation))


def this_run() -> Run:
    """The current program's. Its conventions are its project's, and no config or variable can change them."""
    run: Run | None = getattr(pulumi.runtime.get_root_resource(), _ATTRIBUTE, None)
    if run is None:
        file = conventions_file(Project.of_program(pulumi.get_project()))
        run = begin(Run(read_conventions(file).for_stack(pulumi.get_stack())))
    return run


def begin(run: Run) -> Run:
    """Keeps the run on the stack's root resource, which lasts exactly as long as the program does."""
    if root := pulumi.runtime.get_root_resource():
        setattr(root, _ATTRIBUTE, run)
    return run
