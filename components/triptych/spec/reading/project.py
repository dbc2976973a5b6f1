"""A Pulumi project on disk: its name, and where its program and its stack files are.

The layouts are those of Pulumi's `sdk/go/common/workspace/paths.go` and `pkg/engine/project.go`.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from triptych.core.compat import engine_run, inline_root
from triptych.core.errors import Problem, TriptychError, first_few, suggest
from triptych.spec.reading.document import read_yaml

EXTENSIONS = (".json", ".yaml", ".yml")
"""The extensions of a project file, in the order in which Pulumi tries them. Its stack files use the same."""
MIRROR_NOTE = ".triptych-mirror-of"
"""A file in the sandbox's copy of a project, which holds the path of the real one."""
_LEVELS_SEARCHED = 3
_RESOURCE_STACK = re.compile(r"(?P<offered>.+)_[a-z0-9-]+_[a-z0-9.-]+_xr-[0-9a-f]{32}")
_assumed_projects: dict[str, "Project"] = {}


@dataclass(frozen=True)
class Project:
    root: Path
    file: Path
    name: str
    stack_folder: Path
    program: Path

    @classmethod
    def at(cls, folder: Path) -> "Project | None":
        """Loads the project whose file is in this very folder."""
        files = (folder / f"Pulumi{extension}" for extension in EXTENSIONS)
        file = next(filter(os.path.isfile, files), None)
        if not file:
            return None
        root, settings = Path(os.path.realpath(folder)), read_yaml(file)

        def path(written: str | None) -> Path:
            # Pulumi takes `..` off the path by which it came, before it follows any link.
            relative = Path(os.path.normpath(written or "."))
            start = folder.absolute() if ".." in relative.parts else root
            return Path(os.path.normpath(start / relative))

        # A `config` that is text is the older spelling of `stackConfigDir`.
        stack_folder = path(settings.text("stackConfigDir") or settings.text("config"))
        name = settings.text("name") or root.name
        return cls(root, root / file.name, name, stack_folder, path(settings.text("main")))

    @classmethod
    def around(cls, folder: Path) -> "Project | None":
        """Finds the project that holds `folder`, as Pulumi does."""
        as_entered = cls._above(_working_folder()) if folder == Path() else None
        return as_entered or cls._above(Path(os.path.realpath(folder)))

    @classmethod
    def require(cls, folder: Path) -> "Project":
        if project := cls.around(folder):
            return project
        message = f"there is no Pulumi.yaml in or above {os.path.realpath(folder)}"
        remedy = "Run this inside a project, or make one with `triptych init DIR`."
        raise TriptychError(Problem(message, remedy))

    @classmethod
    def of_file(cls, file: Path) -> "Project | None":
        """Finds the project of a stack file or a blueprint, which `stackConfigDir` or `main` may put outside it."""
        folder = Path(os.path.realpath(file.parent))
        current, holder = cls.around(Path()), cls.around(folder)
        if not holder and ".." not in file.parts:  # The path may lead through a link in a project.
            holder = cls._above(file.absolute().parent)
        if file.name.startswith("Pulumi."):
            for project in (current, holder):
                if project and project._keeps_stacks_in(folder):
                    return project
            if neighbour := cls._neighbour_of(file, folder):
                return neighbour
        # A project inside the current one keeps its own files.
        is_nested = holder and current and current.root in holder.root.parents
        if current and current._contains(folder) and not is_nested:
            return current
        return holder

    @classmethod
    def of_program(cls, name: str) -> "Project | None":
        """Finds the running program's project. Returns None only where a program may have none on disk."""
        if name in _assumed_projects:
            return _assumed_projects[name]
        run = engine_run(name)
        if root := inline_root() or (run and run.root):
            return cls.at(_original(root)) or cls.require(root)
        project = cls.around(run.program_folder if run else Path())
        if project and project.name != name:
            project = None
        if run and not (project and _is_same(project.program_folder, run.program_folder)):
            message = (
                f"this Pulumi does not say where the project '{name}' is, so its conventions cannot be found"
            )
            remedy = "Use Pulumi 3.153 or later, or keep the program inside the project's folder."
            raise TriptychError(Problem(message, remedy))
        return project

    def assume(self) -> None:
        """Makes this the answer of `of_program`, in a process that runs its program with no engine."""
        _assumed_projects[self.name] = self

    @property
    def program_folder(self) -> Path:
        """Returns the folder in which the engine runs the program."""
        return self.program.parent if self.program.is_file() else self.program

    @property
    def stacks(self) -> list[str]:
        files = self.stack_folder.glob(f"Pulumi.*{self.file.suffix}")
        return sorted(file.stem.removeprefix("Pulumi.") for file in files)

    def stack_file(self, stack: str) -> Path:
        """Returns the path of the stack's file, which need not exist."""
        return self.stack_folder / f"Pulumi.{short_stack_name(stack)}{self.file.suffix}"

    def require_stack_file(self, stack: str) -> Path:
        file = self.stack_file(stack)
        if stack.endswith(EXTENSIONS):
            message = f"'{stack}' is a file, not the name of a stack"
            raise TriptychError(Problem(message, suggest("", self.stacks)))
        if file.is_file():
            return file
        remedy = suggest(stack, self.stacks)
        for other in filter(os.path.isfile, map(file.with_suffix, EXTENSIONS)):
            remedy = f"Rename {other.name}: Pulumi reads only stack files that end as {self.file.name} does."
        raise TriptychError(Problem(f"there is no stack '{stack}': {file} is missing", remedy))

    @classmethod
    def _above(cls, folder: Path) -> "Project | None":
        return next(filter(None, map(cls.at, (folder, *folder.parents))), None)

    @classmethod
    def _neighbour_of(cls, file: Path, folder: Path) -> "Project | None":
        """Finds the project that keeps its stack files in `folder`, among those beside it or just above."""
        owners: dict[Path, Project] = {}
        for parent in (folder, *folder.parents)[:_LEVELS_SEARCHED]:
            for other in parent.glob("*/"):
                with suppress(TriptychError):  # Another project's mistakes are not this file's.
                    if (project := cls.at(other)) and project._keeps_stacks_in(folder):
                        owners[project.root] = project
        if len(owners) > 1:
            names = first_few(sorted(map(os.path.relpath, owners)), 3)
            message = f"several projects keep their stack files here: {names}"
            raise TriptychError(Problem(message, "Run this inside the one that you mean.", file=str(file)))
        return next(iter(owners.values()), None)

    def _keeps_stacks_in(self, folder: Path) -> bool:
        return _is_same(self.stack_folder, folder)

    def _contains(self, folder: Path) -> bool:
        own = (self.root, self.stack_folder, self.program_folder)
        return any(folder.is_relative_to(os.path.realpath(each)) for each in own)


def short_stack_name(stack: str) -> str:
    """Removes the organization and the project that a backend may put before a stack's name."""
    return stack.rpartition("/")[2]


def offered_stack(stack: str) -> str | None:
    """Returns the stack that a Crossplane resource's stack is made from, or None for any other stack.

    Such a stack is named `STACK_NAMESPACE_NAME_xr-UID`. No name in Kubernetes holds an underscore, and `xr-` sets
    it apart from a stack that a pipeline names with a uuid.
    """
    match = _RESOURCE_STACK.fullmatch(short_stack_name(stack))
    return match["offered"] if match else None


def _working_folder() -> Path:
    """Returns the working folder with its links unresolved, since Pulumi searches upwards by that path."""
    entered = Path(os.environ.get("PWD", ""))
    is_current = entered.is_absolute() and ".." not in entered.parts and _is_same(entered, Path())
    return entered if is_current else Path.cwd()


def _is_same(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _original(root: Path) -> Path:
    """Returns the real project's folder, if `root` is the sandbox's copy of it."""
    note = root / MIRROR_NOTE
    return Path(os.fsdecode(note.read_bytes())) if note.is_file() else root
