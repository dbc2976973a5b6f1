"""The `Organization` component."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pulumi

from triptych.changes.organization import TreeEdit, check_organization_edit
from triptych.changes.organization_records import left_behind, organization_record
from triptych.components.arguments import call_site, from_arguments, placement
from triptych.components.base import Component
from triptych.components.network import PerCloud
from triptych.core.driver import Cloud
from triptych.engine.builders import SdkBuilder
from triptych.engine.deployed import recall
from triptych.engine.errors import refusing
from triptych.engine.registrar import Registrar
from triptych.engine.run import this_run
from triptych.plan import make_plan
from triptych.plan.nodes import organization_nodes
from triptych.plan.organization.model import OrganizationPlan
from triptych.spec.report import Report


class Organization(Component):
    """A tree of organizational units, folders or management groups, and the accounts in them.

        Organization("acme", file="tree.yaml")
        Organization("acme", id="r-ab12", children=[{"id": "platform", "children": [{"id": "identity"}]}])

    `id` is the existing parent. `cloud` comes from the stack's config unless it is given.
    docs/stack-file.md has the rules.
    """

    cloud: Cloud
    ids: Mapping[str, pulumi.Output[str]]
    """What the cloud calls each unit and account, by its id in the tree."""

    def __init__(
        self,
        name: str,
        *,
        id: PerCloud[pulumi.Input[str]] | None = None,
        children: Sequence[Mapping[str, Any]] | None = None,
        accounts: Sequence[Mapping[str, Any]] | None = None,
        level: PerCloud[int] | None = None,
        file: str | os.PathLike[str] | None = None,
        cloud: Cloud | None = None,
        tags: Mapping[str, PerCloud[pulumi.Input[str]]] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        origin = call_site(f"Organization({name!r})")
        with refusing():
            tree = from_arguments(origin, id=id, children=children, accounts=accounts, level=level, file=file)
            top, source = from_arguments(origin, cloud=cloud, tags=tags), placement(opts)
            description = top.holding(source.description.fields | top.fields | {"organization": tree})
            whole = make_plan(replace(source, description=description))
            plan, report = whole.organization, Report(whole.written)
            if plan is None:
                report.add(("organization",), "this tree says `enabled: false`", "Leave out the component.")
                raise report.error()
            this_run().admit(name, f"{name}-", whole)
            self._start(name, plan, report, opts)
            report.raise_problems()
            self._register(plan, Registrar(plan.cloud, SdkBuilder(), f"{name}-", {}))

    def _start(
        self, name: str, plan: OrganizationPlan, report: Report, opts: pulumi.ResourceOptions | None
    ) -> None:
        self._open("Organization", name, opts)
        self.cloud = plan.cloud
        self._was = recall(self)
        if self._was:
            check_organization_edit(self._was, plan, report, under_pulumi=True)

    def _register(
        self, plan: OrganizationPlan, registrar: Registrar, provider: pulumi.ProviderResource | None = None
    ) -> None:
        if self._was:
            plan = replace(plan, left_behind=left_behind(self._was, plan))
            for warning in TreeEdit(self._was, plan, under_pulumi=True).warnings():
                pulumi.log.warn(warning, self)
        nodes = list(organization_nodes(plan))
        owner = self._owner(provider or self._provider_for(plan.cloud))
        registrar.register((owner, nodes))
        ids = registrar.resolve(plan.outputs())
        self.ids = {id: pulumi.Output.from_input(found) for id, found in ids.items()}
        self._close(organization_record(plan), [node.key.ref() for node in nodes], registrar)
