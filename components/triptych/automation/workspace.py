"""Pulumi's workspace, without its side effects."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import CalledProcessError

from pulumi import automation

from triptych.errors import Problem, TriptychError


class Workspace(automation.LocalWorkspace):
    def __init__(self, root: Path, sandbox_home: Path | None) -> None:
        if not (sandbox_home or shutil.which("pulumi")):
            remedy = (
                "Install the Pulumi CLI to deploy for real, or rehearse with `--sandbox`, which needs none."
            )
            raise TriptychError(Problem("`pulumi` is not on PATH", remedy))
        self._sandboxed = sandbox_home is not None
        super().__init__(
            str(root), pulumi_command=automation.PulumiCommand(str(sandbox_home) if sandbox_home else None)
        )

    def pulumi(self, *arguments: str) -> str:
        return self.pulumi_command.run([*arguments], self.work_dir, self.env_vars).stdout

    # Pulumi's own versions select the stack, and so would redirect the user's next plain `pulumi up`.

    def select_stack(self, stack_name: str) -> None:
        if not self._sandboxed:  # there, every stack with a file exists
            self.pulumi("stack", "--show-name", "--stack", stack_name)

    def create_stack(self, stack_name: str) -> None:
        self.pulumi("stack", "init", "--no-select", stack_name)

    def stack_outputs(self, stack_name: str) -> automation.OutputMap:
        """The events carry them, masked. Pulumi's version runs the CLI twice more, and decrypts them."""
        return {}


@contextmanager
def engine_errors() -> Iterator[None]:
    try:
        yield
    except automation.CommandError as error:
        message = re.sub(r"^error: ", "", str(error).rpartition("\n stderr: ")[2].strip(), flags=re.MULTILINE)
        raise TriptychError(Problem(message or "Pulumi failed without saying why", "")) from None
    except (automation.InvalidVersionError, CalledProcessError) as error:
        raise TriptychError(
            Problem(f"cannot use this `pulumi`: {error}", "Check `pulumi version`.")
        ) from None
