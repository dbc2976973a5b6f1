"""Tells a project's program that only deploys its stack file from one that does more."""

import ast
from pathlib import Path

from triptych.spec.reading.project import Project

_STACK_FILE_PROGRAMS = ("import triptych\ntriptych.program()", "from triptych import program\nprogram()")


def main_file(project: Project) -> Path | None:
    """Returns the Python file that the engine runs, if there is one."""
    main = project.program if project.program.is_file() else project.program / "__main__.py"
    return main if main.suffix == ".py" and main.is_file() else None


def only_deploys_the_stack_file(main: Path) -> bool:
    try:
        module = ast.parse(main.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return False  # Running it says what is wrong.
    if ast.get_docstring(module) is not None:
        del module.body[0]
    return ast.unparse(module) in _STACK_FILE_PROGRAMS
