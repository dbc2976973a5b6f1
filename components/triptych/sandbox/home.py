"""A project's sandbox: one folder with a `pulumi` to call, provider plugins, state and a cloud."""

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from triptych.core.driver import all_drivers
from triptych.core.errors import Problem, TriptychError
from triptych.core.sdk_types import find_any_sdk
from triptych.sandbox.engine import find_engine
from triptych.sandbox.environment import environment
from triptych.sandbox.storage import (
    cloud_file,
    content_of,
    deployment_in,
    home_of,
    locked,
    mirror_folder,
    refresh,
    state_file,
)
from triptych.spec.reading.document import read_yaml
from triptych.spec.reading.project import Project

if TYPE_CHECKING:
    from triptych.sandbox.listing import Listed
    from triptych.sandbox.provider.store import Store, StoredResource

NOTICE = "Sandbox: the Pulumi engine is real, the cloud is not. Nothing real is changed."
_PLUGIN = re.compile(r"[\w-]+ \d[\w.+-]*")  # A name and a version, which become a folder's name.


class Sandbox:
    """The sandbox of the project in or above the folder `project`: the real engine, and a make-believe cloud.

    A run that passes shows that the program, the engine and the SDKs' types agree. It does not show that a cloud
    would accept it: quotas, permissions, capacity and most checks on values are not modelled, and no machine boots.

    The project's stacks share one cloud, which is kept apart from Pulumi's state so that a refresh can read it. It
    refuses inputs that the SDK lacks, dangling references, names that are taken or too long, a disk or an address
    on two machines, a disk that shrinks, overlapping peers, and a load balancer, scaled group, VPN tunnel or tree
    that could not work. What a stack names and the sandbox never made, such as a network or an image, is taken to
    exist, but cannot be imported. No secret is stored, unless it is part of a name or an address.

    The types that Triptych uses are updated, replaced and refreshed as their real providers' source says. Any
    other has its inputs and references checked, and is replaced only when its name or place changes. A scaled
    group has a count and no machines. Public addresses come from 198.18.0.0/15 and 2001:db8::/32. The account is
    123456789012 on AWS, and the stack's project or subscription, or a made-up one, on GCP and Azure.

    Outputs and lookups that are not modelled get made-up values of the SDK's types, the same each time. Ids and
    addresses look plausible, numbers are 1, booleans false and maps empty, and a lookup's filters are not applied.
    Other providers, such as `pulumi_random`, do not run, and their components are refused.
    """

    def __init__(self, project: str | os.PathLike[str] = ".") -> None:
        self.project = Project.require(Path(project))
        self.home = home_of(self.project.root)

    def prepare(self, env: Mapping[str, str] = os.environ) -> dict[str, str]:
        """Sets the sandbox up, and returns what becomes of `env` there, where `pulumi` means the sandbox's."""
        engine, venv = find_engine(), self.find_virtualenv()
        python = venv / "bin" / "python" if venv else Path(sys.executable)
        scripts = {
            self.home / "bin" / "pulumi": _script("launcher", self.home, engine, python),
            self.home / "bin" / "pulumi-python": _interpreter_script(python),
        }
        with locked(self.home):
            clouds = [driver.plugin for driver in all_drivers()]
            for package in clouds:
                if sdk := find_any_sdk(package, venv):
                    scripts |= self._plugins(package, sdk)
            for package, sdk in _other_sdks(venv, clouds).items():
                stand_ins = self._plugins(package, sdk)
                scripts |= {file: script for file, script in stand_ins.items() if not _is_real_plugin(file)}
            refresh(self.home, scripts)
            for script in scripts:
                script.chmod(0o755)
        return environment(self.home, engine, python, env)

    def resources(self) -> "list[StoredResource]":
        """Returns what exists in the cloud, whatever Pulumi's state says: the `id`, `type` and `inputs` of each."""
        with self.open_cloud() as store, store.transaction():
            return store.all()

    def listing(self) -> "list[Listed]":
        """Returns the same by id, with each scaled group's count and each record's values."""
        from triptych.sandbox.listing import describe

        with self.open_cloud() as store, store.transaction():
            return [describe(store, resource, resource.id) for resource in store.all()]

    def deployment(self, stack: str) -> dict[str, Any]:
        """Returns a stack's state, as `pulumi stack export` would give it."""
        saved = content_of(state_file(self.home, self.project.name, stack))
        return deployment_in(json.loads(saved)) if saved else {}

    def publish_images(self) -> None:
        """From now on, every lookup of the newest image finds a newer one."""
        with self.open_cloud() as store, store.transaction():
            store.publish_images()

    def plant_record(self, name: str, value: str) -> str:
        """Makes someone else's DNS record in whichever public zone holds the name. Returns its id.

        `value` is an address, or the name that a CNAME points to.
        """
        from triptych.sandbox.provider import records
        from triptych.sandbox.provider.store import errors_at

        with self.open_cloud() as store, store.transaction(), errors_at(name):
            return records.plant(store, name, value).id

    def drop_mirror(self, project: Project) -> None:
        """Deletes the mirror of a project that was made for one run."""
        shutil.rmtree(mirror_folder(self.home, project.root), ignore_errors=True)

    def reset(self) -> None:
        """Forgets every stack's state, and empties the cloud."""
        with locked(self.home):
            shutil.rmtree(self.home)

    def open_cloud(self) -> "closing[Store]":
        from triptych.sandbox.provider.store import Store

        with locked(self.home):
            return closing(Store(cloud_file(self.home)))

    def find_virtualenv(self) -> Path | None:
        """Returns the virtualenv in which the project's program runs, if it has one."""
        runtime = read_yaml(self.project.file).fields.get("runtime")
        if not runtime or (runtime.text("name") or runtime.value) != "python":
            remedy = f"Set `runtime: python` in {self.project.file.name}."
            raise TriptychError(Problem("the sandbox runs only Python programs", remedy))
        options = runtime.fields.get("options")
        venv = self.project.root / ((options and options.text("virtualenv")) or ".venv")
        return venv if (venv / "bin" / "python").exists() else None

    def _plugins(self, package: str, sdk: Path) -> dict[Path, bytes]:
        """Returns a plugin script for the SDK's version, and for older ones that a stack's state may still name."""
        plugins, prefix = self.home / "pulumi" / "plugins", f"resource-{package}-v"
        current = json.loads((sdk / "pulumi-plugin.json").read_text())["version"]
        versions = {current, *(folder.name.removeprefix(prefix) for folder in plugins.glob(f"{prefix}*/"))}
        return {
            plugins / f"{prefix}{version}" / f"pulumi-resource-{package}": _script(
                "plugin", package, version, sdk, cloud_file(self.home)
            )
            for version in versions
        }


def _other_sdks(venv: Path | None, clouds: list[str]) -> dict[str, Path]:
    """Finds the SDKs of other providers that the program could import, by their plugins' names."""
    folders = venv.glob("lib/python*/site-packages") if venv else map(Path, reversed(sys.path))
    sdks = {}
    for manifest in (file for folder in folders for file in folder.glob("*/pulumi-plugin.json")):
        with suppress(OSError, ValueError, KeyError, TypeError):  # The engine then names the missing plugin.
            plugin = json.loads(manifest.read_bytes())
            is_valid = _PLUGIN.fullmatch("{name} {version}".format(**plugin))
            is_plain = is_valid and "parameterization" not in plugin
            if plugin["resource"] and is_plain and plugin["name"] not in clouds:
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
    """Wraps Python so that pip lists nothing. Each run asks pip which plugins to download, which takes seconds."""
    choice = f'"-m pip list"*) echo "[]" ;; *) exec {shlex.quote(str(python))} "$@" ;;'
    return f'#!/bin/sh\ncase "$*" in {choice} esac\n'.encode()
