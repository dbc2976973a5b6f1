"""Holds an export to the one before it, as Pulumi holds an update to the last."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from triptych.changes.edits import (
    check_address_moves,
    check_balancer_edit,
    check_group_edit,
    check_network_edit,
    check_protected_volumes,
)
from triptych.changes.organization import check_organization_edit
from triptych.changes.organization_records import organization_record
from triptych.changes.records import Found, address_holders, balancer_record, group_record, network_record
from triptych.clouds.azure.terraform.organization import check_child_module
from triptych.core.errors import Problem, TriptychError
from triptych.spec.report import Report
from triptych.terraform.folder import MANIFEST, Manifest
from triptych.terraform.last_export import check_against_last_export
from triptych.terraform.module import RETAINED_FILE, Module

_MACHINE_TYPES = ("aws_instance", "google_compute_instance", "azurerm_linux_virtual_machine")


def next_manifest(
    module: Module, folder: Path, old: Manifest | None, child: bool | None, force: bool
) -> Manifest:
    plan, network = module.plan, module.plan.network
    if old and not force and _may_be_applied(folder, old):
        _check_edits(old, module, folder)
    new = Manifest(
        child=bool(old and old.child) if child is None else child,
        network=dict(network_record(network)) if network else None,
        groups={group.name: dict(group_record(network, group)) for group in plan.groups if network},
        balancers={each.name: dict(balancer_record(network, each)) for each in plan.balancers if network},
        organization=dict(organization_record(plan.organization)) if plan.organization else None,
        protected=module.protected,
        retained=_retained(module, folder, old) if old else [],
    )
    if new.child and plan.organization:
        report = Report(plan.written)
        check_child_module(plan.organization, report)
        report.raise_problems()
    return new


def _may_be_applied(folder: Path, old: Manifest) -> bool:
    """A root module that has been used has more in its folder: state, a lock file, a backend. A child has not."""
    own = {MANIFEST, *(name.partition("/")[0] for name in old.files)}
    return old.child or any(entry.name not in own for entry in folder.iterdir())


def _check_edits(old: Manifest, module: Module, folder: Path) -> None:
    plan = module.plan
    report = Report(plan.written)
    if old.organization and plan.organization:
        check_organization_edit(old.organization, plan.organization, report, under_pulumi=False)
    groups = {group.name: group for group in plan.groups}
    for name, was in old.groups.items():
        check_protected_volumes(was, name, groups.get(name), report)
    if old.network and plan.network:
        check_network_edit(old.network, plan.network, report)
        check_against_last_export(module, folder, report)
        for group in plan.groups if old.network["cloud"] == plan.cloud else ():
            if record := old.groups.get(group.name):
                check_group_edit(record, Found(), plan.cloud, group, report, under_pulumi=False)
        for balancer in plan.balancers:
            if record := old.balancers.get(balancer.name):
                check_balancer_edit(record, plan.network, balancer, report)
        holders = cache(partial(address_holders, old.groups, old.balancers))
        for member in plan.groups + plan.balancers:
            check_address_moves(holders, member, report)
    if problems := report.error().problems:
        otherwise = "If the last export was never applied, pass --force."
        raise TriptychError(*(replace(each, remedy=f"{each.remedy} {otherwise}") for each in problems))


def _retained(module: Module, folder: Path, old: Manifest) -> list[str]:
    """`prevent_destroy` goes when its block does, so what was protected must be let go of in so many words."""
    file, present = folder / RETAINED_FILE, {resource.address for resource in module.resources}
    earlier = set(old.retained if file.exists() else ())
    if returning := sorted(earlier & present):
        remedy = (
            "If this file was applied, Terraform has forgotten it: add an `import` block for it in a file of your"
            " own, or delete it in the cloud. Either way, delete this file and export again."
        )
        raise TriptychError(
            *(Problem(f"{each} is back in the description", remedy, file=str(file)) for each in returning)
        )
    retained = sorted({*old.protected, *earlier} - present)
    if machine := next(
        (address for address in retained if address.partition(".")[0] in _MACHINE_TYPES), None
    ):
        remedy = "Export it once with `protect: false`; then remove it."
        raise TriptychError(Problem(f"{machine} is protected, and is no longer in the description", remedy))
    return retained
