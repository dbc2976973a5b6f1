"""A project's sandbox: one folder with a `pulumi` to call, provider plugins, state and a cloud."""

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from triptych.core.errors import Problem, TriptychError
from triptych.core.sdk_types import find_sdk
from triptych.core.wire import PLUGINS
from triptych.sandbox.engine import find_engine
from triptych.sandbox.environment import environment
from triptych.sandbox.storage import (
    cloud_file,
    content_of,
    home_of,
    locked,
    mirror_folder,
    refresh,
    state_file,
)
from triptych.spec.reading.document import read_yaml
from triptych.spec.reading.project import Project

if TYPE_CHECKING:
    from triptych.sandbox.provider.cloud import Cloud, Record

NOTICE = "Sandbox: the Pulumi engine is real, the cloud is not. Nothing real is created, changed or deleted."
_PLUGIN = re.compile(r"[\w-]+ \d[\w.+-]*")  # a name and a version, which become a folder's name


class Sandbox:
    """The sandbox of the project in or above the folder `project`. Its stacks share one cloud."""

    def __init__(self, project: str | os.PathLike[str] = ".") -> None:
        self.project = Project.require(Path(project))
        self.home = home_of(self.project.root)
        self._cloud_file = cloud_file(self.home)

    def prepare(self) -> dict[str, str]:
        """Sets the sandbox up, and returns the environment in which `pulumi` means the sandbox's."""
        engine, venv = find_engine(), self.find_virtualenv()
        python = venv / "bin" / "python" if venv else Path(sys.executable)
        scripts = {
            self.home / "bin" / "pulumi": _script("launcher", self.home, engine, python),
            self.home / "bin" / "pulumi-python": _interpreter_script(python),
        }
        with locked(self.home):
            for package in PLUGINS.values():
                scripts |= self._plugins(package, find_sdk(package, venv))
            for package, sdk in _other_sdks(venv).items():
                stand_ins = self._plugins(package, sdk)
                scripts |= {file: script for file, script in stand_ins.items() if not _is_real_plugin(file)}
            refresh(self.home, scripts)
            for script in scripts:
                script.chmod(0o755)
        return environment(self.home, engine, python)

    def resources(self) -> "list[Record]":
        """What exists in the cloud, whatever Pulumi's state says: the `id`, `type` and `inputs` of each."""
        with self._cloud() as cloud:
            return cloud.all()

    def deployment(self, stack: str) -> dict[str, Any]:
        """A stack's state, as `pulumi stack export` would give it."""
        saved = content_of(state_file(self.home, self.project.name, stack))
        checkpoint = json.loads(saved)["checkpoint"] if saved else {}
        # `pulumi stack import` and `pulumi state` write the key with a capital.
        return checkpoint.get("latest") or checkpoint.get("Latest") or {}

    def publish_images(self) -> None:
        """From now on, every lookup of the newest AMI finds a newer one."""
        with self._cloud() as cloud:
            cloud.publish_images()

    def drop_mirror(self, project: Project) -> None:
        """For a project that was made for one run."""
        shutil.rmtree(mirror_folder(self.home, project.root), ignore_errors=True)

    def reset(self) -> None:
        """Forgets every stack's state, and empties the cloud."""
        with locked(self.home):
            shutil.rmtree(self.home)

    @contextmanager
    def _cloud(self) -> "Iterator[Cloud]":
        from triptych.sandbox.provider.cloud import Cloud

        with locked(self.home), closing(Cloud(self._cloud_file)) as cloud, cloud.transaction():
            yield cloud

    def find_virtualenv(self) -> Path | None:
        """Returns the virtualenv in which the project's program runs, if it has one."""
        runtime = read_yaml(self.project.file).fields.get("runtime")
        if not runtime or (runtime.text("name") or runtime.value) != "python":
            remedy = f"Set `runtime: python` in {self.project.file.name}."
            raise TriptychError(Problem("the sandbox runs only Python programs", remedy))
        options = runtime.fields.get("options")
        venv = self.project.root / ((options and options.text("virtualenv")) or ".venv")
        return venv if (venv / "bin" / "python").exists() else None

    _virtualenv = find_virtualenv

    def _plugins(self, package: str, sdk: Path) -> dict[Path, bytes]:
        """The engine asks for the SDK's version, and for older ones that are still in a stack's state."""
        plugins, prefix = self.home / "pulumi" / "plugins", f"resource-{package}-v"
        current = json.loads((sdk / "pulumi-plugin.json").read_text())["version"]
        versions = {current, *(folder.name.removeprefix(prefix) for folder in plugins.glob(f"{prefix}*/"))}
        return {
            plugins / f"{prefix}{version}" / f"pulumi-resource-{package}": _script(
                "plugin", package, version, sdk, self._cloud_file
            )
            for version in versions
        }


def _other_sdks(venv: Path | None) -> dict[str, Path]:
    """The SDKs of other providers that the program could import, by their plugins' names."""
    folders = venv.glob("lib/python*/site-packages") if venv else map(Path, reversed(sys.path))
    sdks = {}
    for manifest in (file for folder in folders for file in folder.glob("*/pulumi-plugin.json")):
        with suppress(OSError, ValueError, KeyError, TypeError):  # the engine then names the missing plugin
            plugin = json.loads(manifest.read_bytes())
            is_plain = "parameterization" not in plugin and _PLUGIN.fullmatch(
                "{name} {version}".format(**plugin)
            )
            if plugin["resource"] and is_plain and plugin["name"] not in PLUGINS.values():
                sdks[plugin["name"]] = manifest.parent
    return sdks


def _is_real_plugin(file: Path) -> bool:
    """Whether the user has installed the provider itself in the sandbox, to have it run."""
    if not file.is_file():
        return False
    with file.open("rb") as program:
        return b"triptych.sandbox.plugin" not in program.read(4096)


def _script(module: str, *arguments: object) -> bytes:
    command = [sys.executable, "-P", "-m", f"triptych.sandbox.{module}", *map(str, arguments)]
    return f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'.encode()


def _interpreter_script(python: Path) -> bytes:
    """Each run starts by asking pip which plugins to download. That takes seconds, and here there are none."""
    choice = f'"-m pip list"*) echo "[]" ;; *) exec {shlex.quote(str(python))} "$@" ;;'
    return f'#!/bin/sh\ncase "$*" in {choice} esac\n'.encode()
