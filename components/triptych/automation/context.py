"""Where the engine runs for one operation: in the user's project, or in one made for a given description."""

import json
import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from triptych.automation.encryption import keys_in_state, refuse_rehearsed
from triptych.automation.errors import EngineError, SpecError
from triptych.automation.specs import InlineSpec, pass_to_program, provider_config
from triptych.automation.state import State
from triptych.core.errors import Problem, TriptychError
from triptych.policy.conventions import FILE_NAME, PACK_FOLDER, read_conventions
from triptych.policy.packs import pack_for
from triptych.sandbox import Sandbox
from triptych.sandbox.engine import ENGINE_VARIABLE
from triptych.sandbox.storage import home_of, locked, refresh
from triptych.spec.reading.document import read_yaml
from triptych.spec.reading.project import Project, short_stack_name

Purpose = Literal["deploy", "read_only", "state"]
"""`deploy` runs the program under the policies, `read_only` without them, and `state` runs no program."""

_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}"
_PYDANTIC_LOCK = threading.Lock()  # It builds its validators on first use, and not safely from two threads.
# Pulumi would download a provider for each SDK that is installed. One before 3.238 ignores this variable, where
# it would refuse the flag that the variable stands for.
_ONLY_PROVIDERS_IN_USE = "PULUMI_OPTION_SKIP_PLUGIN_PRE_INSTALL"
_NO_PULUMI = "Install the Pulumi CLI to deploy for real, or rehearse with `--sandbox`, which needs none."


@dataclass(frozen=True)
class RunContext:
    stack: str
    project: Project
    sandbox: Sandbox | None
    pulumi: str
    env: Mapping[str, str]
    """The engine's whole environment."""
    policy_packs: list[str]
    secrets_provider: str | None
    scratch: Path

    @property
    def stack_file(self) -> Path:
        return self.project.stack_file(self.stack)

    @property
    def is_temporary(self) -> bool:
        """Whether the project was made for this operation, so that none of its files is the user's."""
        return self.project.root.parent == self.scratch

    def keep_encryption_of(self, state: State) -> None:
        """Copies the state's keys to a temporary stack file, or the engine would move the secrets to a new salt."""
        if not self.is_temporary:
            return
        keys = keys_in_state(state)
        if keys is None:
            keys = {"secretsprovider": self.secrets_provider} if self.secrets_provider else {}
        config = json.loads((self.scratch / "config.json").read_text())
        self.stack_file.write_text(json.dumps({"config": config} | keys))


@dataclass(frozen=True)
class Settings:
    """All that a `Stack` was given."""

    name: str
    project: Project | str
    """The user's own, or the name of the one to make for `spec`."""
    spec: InlineSpec | None
    sandbox: bool
    backend: str | None
    secrets_provider: str | None
    env: Mapping[str, str]
    policies: bool
    conventions: Path | None

    def __post_init__(self) -> None:
        if isinstance(self.project, str):
            for name, pattern in ((self.name, rf"({_NAME}/){{0,2}}{_NAME}"), (self.project, _NAME)):
                if not re.fullmatch(pattern, name):
                    remedy = "Use at most 100 letters, digits, hyphens, underscores and periods."
                    raise SpecError(Problem(f"{name!r} cannot be the name of a stack or a project", remedy))

    def find_sandbox(self) -> Sandbox:
        if isinstance(self.project, Project):
            return Sandbox(self.project.root)
        # A folder's path chooses the sandbox, so this one stays, though nothing runs in it.
        folder = home_of(Path(self.project)).with_suffix(".project")
        with locked(folder):
            return Sandbox(_make_project(folder, self.project).root)

    @contextmanager
    def open(self, purpose: Purpose) -> Iterator[RunContext]:
        with tempfile.TemporaryDirectory(prefix="triptych-") as folder:
            context = self._context(Path(folder).resolve(), purpose)
            try:
                yield context
            finally:
                if context.sandbox and self.spec:
                    context.sandbox.drop_mirror(context.project)

    def _context(self, scratch: Path, purpose: Purpose) -> RunContext:
        env = {"PULUMI_BACKEND_URL": self.backend} if self.backend else {}
        own = self.project if isinstance(self.project, Project) else None
        with _PYDANTIC_LOCK, spec_errors():
            packs = [str(pack_for(own, self.conventions))] if self.policies and purpose == "deploy" else []
            if own and purpose != "state":  # The engine would not say on which line it is broken.
                written = read_yaml(own.stack_file(self.name))
                if not self.sandbox:
                    refuse_rehearsed(written)
            project = own or self._temporary_project(scratch, purpose, env)
        if purpose == "read_only":
            env["TRIPTYCH_READ_ONLY"] = "1"
        env = {**os.environ, **env, **self.env}
        if self.sandbox:
            sandbox = self.find_sandbox()
            env = sandbox.prepare(env)  # It may have been reset since the last operation.
            short = short_stack_name(self.name)  # Its backend has no organizations.
            return RunContext(short, project, sandbox, env[ENGINE_VARIABLE], env, packs, None, scratch)
        if not (pulumi := shutil.which("pulumi", path=env.get("PATH"))):
            raise EngineError(Problem("`pulumi` is not on PATH", _NO_PULUMI))
        env.setdefault(_ONLY_PROVIDERS_IN_USE, "true")
        return RunContext(self.name, project, None, pulumi, env, packs, self.secrets_provider, scratch)

    def _temporary_project(self, scratch: Path, purpose: Purpose, env: dict[str, str]) -> Project:
        project, config = _make_project(scratch / "project", str(self.project)), dict[str, Any]()
        if self.spec and purpose != "state":
            source = self.spec.source(project.name, short_stack_name(self.name))
            env |= pass_to_program(source, scratch)
            config = provider_config(source)
            if self.conventions and self.policies:  # The program looks for them in its project.
                read_conventions(self.conventions)
                (project.root / PACK_FOLDER).mkdir()
                shutil.copyfile(self.conventions, project.root / PACK_FOLDER / FILE_NAME)
        env["PULUMI_PYTHON_CMD"] = sys.executable
        (scratch / "config.json").write_text(json.dumps(config))
        project.stack_file(self.name).write_text(json.dumps({"config": config}))
        return project


@contextmanager
def spec_errors() -> Iterator[None]:
    try:
        yield
    except TriptychError as error:
        raise SpecError(*error.problems) from None


def _make_project(root: Path, name: str) -> Project:
    runtime = {"name": "python", "options": {"toolchain": "pip"}}
    files = {
        root / "Pulumi.yaml": json.dumps({"name": name, "runtime": runtime}).encode(),
        root / "__main__.py": Path(__file__).with_name("program.py").read_bytes(),
    }
    refresh(root, files)
    return Project.require(root)
