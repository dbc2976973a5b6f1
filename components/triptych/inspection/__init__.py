"""Finds out what a stack would deploy, with no engine and no account.

A stack file or a blueprint is planned directly. A Python program is run against mocks, as a preview.
"""

import ast
from collections.abc import Sequence
from pathlib import Path

from triptych.inspection.results import Inspection, Part
from triptych.plan import make_plan
from triptych.policy import Conventions, judge_plan
from triptych.policy.conventions import RULES, Limits
from triptych.spec.reading.project import Project
from triptych.spec.reading.stack_file import Source, names_a_file

__all__ = ["Inspection", "Part", "inspect", "inspect_freely", "own_program", "parts_of"]

_STACK_FILE_PROGRAMS = ("import triptych\ntriptych.program()", "from triptych import program\nprogram()")


def inspect(source: Source, program: Project | None, conventions: Conventions) -> Inspection:
    """Plans and judges `source`. With a `program`, it runs that project's Python program with `source` as config."""
    if program:
        from triptych.inspection.launch import run_program  # Only a program needs Pulumi.

        return run_program(program, source, conventions)
    part = Part(None, "", make_plan(source))
    return Inspection([part], judge_plan(part.plan, part.graph, conventions))


def parts_of(source: Source, program: Project) -> Sequence[Part]:
    return inspect_freely(source, program).parts


def inspect_freely(source: Source, program: Project) -> Inspection:
    """Runs a program with every rule turned off."""
    no_rules = Conventions(
        source.stack, Limits.model_construct(), dict.fromkeys(RULES, "disabled"), waivers=()
    )
    return inspect(source, program, no_rules)


def own_program(target: str | Path, source: Source) -> Project | None:
    """Returns the target's project, if it is a stack whose program does more than deploy the stack file."""
    file = source.description.origin.file
    project = Project.of_file(Path(target)) if names_a_file(target) else Project.around(Path())
    if not (file and project) or project.stack_file(source.stack).resolve() != file.resolve():
        return None
    main = project.program if project.program.is_file() else project.program / "__main__.py"
    if main.suffix != ".py" or not main.is_file() or _only_deploys_the_stack_file(main):
        return None
    return project


def _only_deploys_the_stack_file(main: Path) -> bool:
    try:
        module = ast.parse(main.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return False  # Running it says what is wrong.
    if ast.get_docstring(module) is not None:
        del module.body[0]
    return ast.unparse(module) in _STACK_FILE_PROGRAMS
