"""The sandbox's `pulumi`: the real one, run on a mirror of whichever project it is called in."""

import os
import re
import sys
from pathlib import Path

from triptych.core.errors import Problem, TriptychError
from triptych.sandbox.environment import environment
from triptych.sandbox.mirror import mirror, mirror_pack
from triptych.sandbox.repair import release_pending_replacements
from triptych.spec.reading.project import Project

_PATH_OPTIONS = (
    "--file",
    "--import-file",
    "--out",
    "--plan",
    "--policy-pack",
    "--policy-pack-config",
    "--save-plan",
)


def launch(home: Path, engine: Path, python: Path, arguments: list[str]) -> None:
    os.execve(engine, [str(engine), *on_mirror(home, arguments)], environment(home, engine, python))


def on_mirror(home: Path, arguments: list[str]) -> list[str]:
    """Brings the project's mirror up to date, and returns the arguments with which the engine runs in it."""
    folder, arguments = _relocate(arguments, home)
    command = next((argument for argument in arguments if not argument.startswith("-")), None)
    if command == "install":
        remedy = "Run it outside the sandbox, which needs no plugins and installs nothing."
        raise TriptychError(Problem("`pulumi install` would change the Python that runs Triptych", remedy))
    if project := Project.around(folder):
        folder = mirror(project, home)
        if command in ("up", "update"):
            release_pending_replacements(home, project.name)
    return ["--cwd", str(folder), *arguments]


def _relocate(arguments: list[str], home: Path) -> tuple[Path, list[str]]:
    """Returns the folder that the command is meant for, and its arguments with absolute paths."""
    folder, kept, paths = Path(), list[str](), list[tuple[int, str, str]]()
    remaining = iter(arguments)
    for argument in remaining:
        option, _, value = re.sub("^-C=?", "--cwd=", argument).partition("=")
        if argument == "--":
            kept += [argument, *remaining]
        elif option == "--cwd":
            folder = Path(value or next(remaining, ".")).resolve()
        elif option in _PATH_OPTIONS:
            paths.append((len(kept), option, value or next(remaining, "")))
            kept.append(option)
        elif option == "--config-file":
            raise TriptychError(
                Problem("Pulumi would write to the file given in --config-file", "Use a stack file.")
            )
        else:
            kept.append(argument)
    for index, option, value in paths:
        given = folder.absolute() / value
        path = mirror_pack(given, home) if option == "--policy-pack" else given
        kept[index] = f"{option}={path}"
    return folder, kept


if __name__ == "__main__":
    try:
        launch(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:])
    except TriptychError as error:
        sys.exit(f"error: {error}")
