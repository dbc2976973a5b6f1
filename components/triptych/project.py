"""A Pulumi project on disk: its name, and where its stack files are."""

from dataclasses import dataclass
from pathlib import Path

from triptych.errors import Problem, TriptychError, suggest
from triptych.spec.document import read_yaml


@dataclass(frozen=True)
class Project:
    root: Path
    name: str
    stack_folder: Path
    program: Path

    @classmethod
    def around(cls, folder: Path) -> "Project | None":
        """The project that holds `folder`, found as Pulumi finds it."""
        folder = folder.resolve()
        for root in (folder, *folder.parents):
            if (root / "Pulumi.yaml").is_file():
                settings = read_yaml(root / "Pulumi.yaml")
                name = settings.text("name") or root.name
                return cls(
                    root, name, *(root / (settings.text(key) or ".") for key in ("stackConfigDir", "main"))
                )
        return None

    @classmethod
    def require(cls, folder: Path) -> "Project":
        if project := cls.around(folder):
            return project
        raise TriptychError(
            Problem(
                f"there is no Pulumi.yaml in or above {folder.resolve()}",
                "Run this inside a project, or make one with `triptych init DIR`.",
            )
        )

    @property
    def stacks(self) -> list[str]:
        return sorted(file.stem.removeprefix("Pulumi.") for file in self.stack_folder.glob("Pulumi.*.yaml"))

    def stack_file(self, stack: str) -> Path:
        """Where the stack's file is, or would be. An organization in the name plays no part."""
        return self.stack_folder / f"Pulumi.{stack.rpartition('/')[2]}.yaml"

    def require_stack_file(self, stack: str) -> Path:
        file = self.stack_file(stack)
        if stack.endswith(".yaml"):
            raise TriptychError(
                Problem(f"'{stack}' is a file, not the name of a stack", suggest("", self.stacks))
            )
        if not file.is_file():
            raise TriptychError(
                Problem(f"there is no stack '{stack}': {file} is missing", suggest(stack, self.stacks))
            )
        return file
