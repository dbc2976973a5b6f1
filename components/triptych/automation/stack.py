"""One stack of a project folder."""

import json
import os
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

from pulumi import automation

from triptych.automation.events import Recorder
from triptych.automation.results import Change, Resource, Result, is_cloud_type
from triptych.automation.workspace import Workspace, engine_errors
from triptych.errors import Problem, TriptychError
from triptych.project import Project
from triptych.sandbox import NOTICE, Sandbox
from triptych.sandbox.provider.values import mask
from triptych.spec.document import read_yaml
from triptych.wire import Urn

OnChange = Callable[[Change], object]
Confirm = Callable[[Result], bool]

_MOST_NAMED = 10


class Stack:
    """A stack that has a stack file in the project in or above the folder `project`.

        Stack("aws", sandbox=True).up().outputs["machines"]

    `on_change` hears of each change as it is done, on another thread. `confirm` is shown what would change,
    and can say no. Every failure is a `TriptychError`.
    """

    def __init__(self, name: str, project: str | os.PathLike[str] = ".", *, sandbox: bool = False) -> None:
        self.name = name
        self._project = Project.require(Path(project))
        self._file = self._project.require_stack_file(name)
        self._sandbox = Sandbox(project) if sandbox else None
        # The sandbox's backend has no organizations.
        self._engine_name = name.rpartition("/")[2] if sandbox else name

    def preview(self, on_change: OnChange | None = None) -> Result:
        return self._run(self._open(create=True).preview, on_change)

    def up(self, on_change: OnChange | None = None, *, confirm: Confirm | None = None) -> Result:
        """Previews first, so that a refusal comes before anything changes."""
        stack = self._open(create=True)
        self._ask(confirm, self._run(stack.preview, None))
        return self._run(stack.up, on_change, show_secrets=False)

    def destroy(
        self,
        on_change: OnChange | None = None,
        *,
        confirm: Confirm | None = None,
        delete_protected: bool = False,
    ) -> Result:
        """Deletes everything, or nothing if the stack holds protected resources."""
        stack, state = self._open(create=False), self._state()
        resources = _cloud_resources(state)
        protected = [entry for entry in state if entry.get("protect")]
        if protected and not delete_protected:
            raise TriptychError(self._still_protected(protected))
        self._ask(confirm, Result([Change("delete", each.type, each.name) for each in resources], {}))
        if protected:
            self._pulumi("state", "unprotect", "--all", "--yes")
        return self._run(stack.destroy, on_change, show_secrets=False)

    def resources(self) -> list[Resource]:
        """The cloud resources that the stack manages, by name and then type."""
        self._prepare()
        return _cloud_resources(self._state())

    @cached_property
    def _workspace(self) -> Workspace:
        with engine_errors():
            return Workspace(self._project.root, self._sandbox.home if self._sandbox else None)

    def _prepare(self) -> None:
        if self._sandbox:
            self._sandbox.prepare()  # each time, because it may have been reset

    def _pulumi(self, *arguments: str) -> str:
        with engine_errors():
            return self._workspace.pulumi(*arguments, "--stack", self._engine_name)

    def _state(self) -> list[dict[str, Any]]:
        """Pulumi's `export_stack` would decrypt the secrets."""
        deployment = json.loads(self._pulumi("stack", "export")).get("deployment") or {}
        return deployment.get("resources") or []

    def _open(self, *, create: bool) -> automation.Stack:
        if self._sandbox:
            print(NOTICE, file=sys.stderr)
        read_yaml(self._file)  # the engine would not say on which line it is broken
        self._prepare()
        opener = automation.Stack.create_or_select if create else automation.Stack.select
        with engine_errors():
            return opener(self._engine_name, self._workspace)

    def _run(self, operation: Callable[..., object], on_change: OnChange | None, **options: bool) -> Result:
        recorder = Recorder(on_change)
        with tempfile.TemporaryDirectory() as scratch, engine_errors():
            problems_file = Path(scratch, "problems.json")
            self._workspace.env_vars = {"TRIPTYCH_PROBLEMS_FILE": str(problems_file)}
            try:
                # On a thread, so that Ctrl-C does not close the engine's pipes before it has saved its state.
                with ThreadPoolExecutor(1) as pool:
                    pool.submit(operation, on_event=recorder, color="never", **options).result()
            except automation.CommandError:
                if problems := self._program_problems(problems_file) or recorder.problems():
                    raise TriptychError(*problems) from None
                raise
        return recorder.result()

    def _program_problems(self, file: Path) -> list[Problem]:
        """The program names files from its own folder, and the caller is in another."""
        problems = json.loads(file.read_text()) if file.exists() else []
        main = self._project.program
        folder = main.parent if main.is_file() else main
        return [
            Problem(**problem | {"file": problem["file"] and os.path.relpath(folder / problem["file"])})
            for problem in problems
        ]

    def _ask(self, confirm: Confirm | None, preview: Result) -> None:
        if confirm and not confirm(preview):
            raise TriptychError(Problem(f"stopped: nothing in the stack '{self.name}' was changed", ""))

    def _still_protected(self, protected: list[dict[str, Any]]) -> Problem:
        names = ", ".join(
            f"{Urn.of(entry['urn']).name} ({entry['type']})" for entry in protected[:_MOST_NAMED]
        )
        more = f" and {len(protected) - _MOST_NAMED} more" if protected[_MOST_NAMED:] else ""
        return Problem(
            f"nothing was deleted, because the stack '{self.name}' holds protected resources: {names}{more}",
            "Set `protect: false` and run `up` first, or pass --delete-protected (in Python, delete_protected=True).",
        )


def _cloud_resources(state: list[dict[str, Any]]) -> list[Resource]:
    resources = (
        Resource(
            urn=entry["urn"],
            type=entry["type"],
            name=Urn.of(entry["urn"]).name,
            id=entry["id"],
            inputs=mask(entry.get("inputs", {})),
            outputs=mask(entry.get("outputs", {})),
            dependencies=entry.get("dependencies", []),
            protect=entry.get("protect", False),
        )
        for entry in state
        if entry.get("custom") and not entry.get("external") and is_cloud_type(entry["type"])
    )
    return sorted(resources, key=lambda resource: (resource.name, resource.type))
