"""Exports a description as a Terraform module, from the same graph that Pulumi gets."""

import os
from pathlib import Path
from typing import Literal

from triptych.catalog import Cloud
from triptych.errors import Problem, TriptychError
from triptych.files import apply_changes, file_errors
from triptych.plan import make_plan, plan_each_cloud
from triptych.project import Project
from triptych.spec.stack_file import Source, from_target
from triptych.terraform.folder import Manifest, plan_changes, read_manifest
from triptych.terraform.imports import import_ids
from triptych.terraform.module import MACHINE_TYPES, RETAINED_FILE, Module


def export(
    target: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    cloud: Cloud | Literal["all"] | None = None,
    region: str | None = None,
    child: bool = False,
    import_stack: str | None = None,
    sandbox: bool = False,
) -> list[Path]:
    """Writes the module for a stack's name, a stack file or a blueprint, and returns its files.

        export("aws", "terraform")
        export("web.yaml", "terraform", cloud="all", region="tokyo")  # terraform/aws, gcp and azure
        export("aws", "terraform", import_stack="aws")  # with `import` blocks for what is deployed

    `child` leaves out the provider block, so that a calling module passes its own.
    """
    root = Path(folder)
    if import_stack and (cloud == "all" or child):
        raise TriptychError(
            Problem("import blocks belong to one cloud's root module", "Leave out --cloud all and --child.")
        )
    source = from_target(Path(target))
    modules = _modules(source, root, cloud, region)
    files: list[Path] = []
    changes: dict[Path, bytes | None] = {}
    with file_errors():
        for destination, module in modules.items():
            ids = _deployed_ids(module, Path(target), import_stack, sandbox) if import_stack else {}
            old = read_manifest(destination)
            new = _manifest(module, destination, old)
            texts = module.files(child=child, import_ids=ids, retained=new.retained)
            changes |= plan_changes(destination, texts, old, new)
            files += [destination / name for name in sorted(texts)]
    apply_changes(root, changes)
    return files


def _modules(source: Source, root: Path, cloud: str | None, region: str | None) -> dict[Path, Module]:
    if cloud != "all":
        return {root: Module(make_plan(source.overriding(cloud=cloud, region=region)))}
    return {
        root / name: Module(plan) for name, plan in plan_each_cloud(source.overriding(region=region)).items()
    }


def _deployed_ids(module: Module, target: Path, stack: str, sandbox: bool) -> dict[str, str]:
    from triptych.automation import Stack  # only this part needs Pulumi

    project = (Project.around(target.parent) if target.is_file() else None) or Project.require(Path())
    return import_ids(module, Stack(stack, project=project.root, sandbox=sandbox).resources())


def _manifest(module: Module, folder: Path, old: Manifest | None) -> Manifest:
    network = module.plan.network
    in_use = (folder / ".terraform").exists() or any(folder.glob("*.tfstate*"))
    if old and in_use and (old.cloud, old.region) != (network.cloud, network.region.name):
        message = f"Terraform has run here for {old.cloud} {old.region}; a change would delete everything"
        raise TriptychError(Problem(message, "Export to a new folder.", file=str(folder)))
    # `prevent_destroy` goes when its block does, so what was protected must be let go of in so many words.
    owed = {*old.protected, *(old.retained if (folder / RETAINED_FILE).exists() else ())} if old else set()
    retained = sorted(owed - {resource.address for resource in module.resources})
    if machine := next((address for address in retained if address.partition(".")[0] in MACHINE_TYPES), None):
        remedy = "Export it once with `protect: false`; then remove it."
        raise TriptychError(Problem(f"{machine} is protected, and is no longer in the description", remedy))
    return Manifest(
        cloud=network.cloud, region=network.region.name, protected=module.protected, retained=retained
    )
