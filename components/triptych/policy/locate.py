"""Finds the conventions file that applies.

It is `policies/conventions.yaml` beside the project file. For a stack's name, the project is the one in or above the
current folder, and for a file the one that holds it. A running program has the project that the engine runs, so two
projects that share a program each keep their own conventions. An inline program has the one in its `work_dir`.
Under mocks, or with no `work_dir`, it is the one in or above the current folder, if that has the program's name.
"""

import os
import re
from pathlib import Path

from triptych.core.errors import Problem, TriptychError, closest
from triptych.policy.conventions import FILE_NAME, PACK_FOLDER, ConventionsFile, read_conventions
from triptych.spec.reading.project import Project


def conventions_file(project: Project | None) -> Path | None:
    if not project:
        return None
    file = project.root / PACK_FOLDER / FILE_NAME
    refuse_misnamed_file(file)
    if os.path.lexists(file):
        return file
    _refuse_misplaced_file(project, file)
    return None


def _refuse_misplaced_file(project: Project, file: Path) -> None:
    """Refuses a conventions file in the wrong folder, in a project that seems to have none."""
    if file.parent.is_symlink() and not file.parent.exists():
        remedy = "Restore what it links to, or remove the link to have only the safety rules."
        raise TriptychError(Problem("this link leads nowhere", remedy, file=os.path.relpath(file.parent)))
    folders = [each for each in project.root.glob("*/") if closest(each.name, [PACK_FOLDER, "policy"])]
    folders.append(project.root)
    for folder in (project.program_folder, project.stack_folder):
        if not Project.at(folder):  # Another project's conventions are its own.
            folders += [folder, folder / PACK_FOLDER]
    for stray in filter(os.path.isfile, (folder / FILE_NAME for folder in folders)):
        message = f"this project's conventions are read only from {os.path.relpath(file)}"
        remedy = "Move this file there, or link to it. An empty file there gives only the safety rules."
        raise TriptychError(Problem(message, remedy, file=os.path.relpath(stray)))


def refuse_misnamed_file(file: Path) -> None:
    """Refuses a conventions file that was misnamed or lost, since its limits would lapse unseen."""
    is_there, program = os.path.lexists(file), file.with_name("__main__.py")
    for other in sorted(set(file.parent.glob("*")) - {file}):
        is_variant = re.fullmatch(r"conventions?\.(ya?ml|json)", other.name.lower())
        is_close = closest(other.name.partition(".")[0], [file.stem]) and ".schema." not in other.name
        if is_variant or (is_close and not is_there):
            message, remedy = f"conventions are read only from {file.name}", "Move what this holds to there."
            raise TriptychError(Problem(message, remedy, file=os.path.relpath(other)))
    if not is_there and program.is_file() and FILE_NAME.encode() in program.read_bytes():
        remedy = "Restore it, or leave it empty to have only the safety rules."
        raise TriptychError(Problem("the policy pack's file is missing", remedy, file=os.path.relpath(file)))


def locate_conventions(target: str | Path | None) -> Path | None:
    """Finds the file of the project that holds `target`: a file, a folder, or the name of a stack here."""
    if target is None:
        return None
    path = Path(target)
    if path.is_file():
        return conventions_file(Project.of_file(path))
    return conventions_file(Project.around(path if isinstance(target, Path) else Path()))


def find_conventions(target: str | Path | None, given: Path | None = None) -> ConventionsFile:
    return read_conventions(given or locate_conventions(target))
