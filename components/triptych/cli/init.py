"""The `init` command."""

import json
import re
import shlex
from importlib import metadata
from pathlib import Path
from typing import Annotated

import typer

from triptych.cli.report import JsonFlag, print_json, reporting_errors
from triptych.cli.schema import schema_files
from triptych.errors import Problem, TriptychError

_PROJECT = """\
name: "{name}"
runtime:
  name: python
  options:
    toolchain: pip # or a uv.lock or poetry.lock in a folder above would choose
    virtualenv: .venv
main: stacks/
stackConfigDir: stacks
"""


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")], as_json: JsonFlag = False) -> None:
    """Start a project with the stacks aws, gcp and azure on one blueprint, and a policy pack."""
    from triptych.files import apply_changes

    name = re.sub(r"[^A-Za-z0-9._-]+", "-", folder.resolve().name).strip("-")[:100] or "app"
    starter = Path(__file__).parent.parent / "starter"
    files = {
        folder / f.relative_to(starter): f.read_bytes()
        for f in sorted(starter.rglob("*.*"))
        if f.suffix != ".pyc"
    }
    files[folder / "Pulumi.yaml"] = _PROJECT.format(name=name).encode()
    files[folder / "requirements.txt"] = f"{_requirement()}\n".encode()
    files[folder / "stacks/requirements.txt"] = b"-r ../requirements.txt\n"  # where `pulumi install` looks
    files |= {folder / name: text.encode() for name, text in schema_files().items()}
    if not (folder / ".gitignore").exists():
        files[folder / ".gitignore"] = b".venv/\n__pycache__/\n"
    with reporting_errors(as_json):
        if taken := [file for file in files if file.exists() or file.is_symlink()]:
            raise TriptychError(
                *(Problem("this file exists", "Choose a new folder.", file=str(file)) for file in taken)
            )
        apply_changes(folder, files)
    if as_json:
        print_json({"ok": True, "errors": [], "files": list(map(str, files))})
    else:
        typer.echo(f"Created the project {name}. Rehearse it with no account:\n")
        typer.echo(f"  cd {shlex.quote(str(folder))}\n  triptych up aws --sandbox")


def _requirement() -> str:
    """Where this Triptych came from (PEP 610), so that the project's own environment gets the same one."""
    installed = metadata.distribution("triptych")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if version_control := origin.get("vcs_info"):
        return f"triptych @ {version_control['vcs']}+{origin['url']}@{version_control['commit_id']}"
    return f"triptych @ {origin['url']}" if origin else f"triptych=={installed.version}"
