"""The `Organization` component."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import pulumi

from triptych.components.arguments import call_site, describe, given, placement
from triptych.components.base import Component
from triptych.components.network import PerCloud
from triptych.core.driver import Cloud
from triptych.engine.assembler import PlanAssembler
from triptych.engine.assemblies import TreeAssembly
from triptych.engine.builders import SdkBuilder
from triptych.engine.errors import refusing
from triptych.plan import make_plan
from triptych.spec.report import Report


class Organization(Component):
    """A tree of organizational units, folders or management groups, and the accounts in them.

        Organization("acme", file="tree.yaml")
        Organization("acme", id="r-ab12", children=[{"id": "platform", "children": [{"id": "identity"}]}])

    `id` is the existing parent. `cloud` comes from the stack's config unless it is given.
    docs/stack-file.md has the rules.
    """

    cloud: Cloud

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
        arguments, origin = given(locals()), call_site(f"Organization({name!r})")
        with refusing():
            source = placement(opts)
            plan = make_plan(replace(source, description=describe("organization", origin, arguments, source)))
            if plan.organization is None:
                report = Report(plan.written)
                report.stop(("organization",), "this tree says `enabled: false`", "Leave out the component.")
            assembler = PlanAssembler(name, plan, SdkBuilder())
            assert assembler.tree
            self._open(name, assembler.tree, opts=opts)
            assembler.register()

    @cached_property
    def ids(self) -> Mapping[str, pulumi.Output[str]]:
        """What the cloud calls each unit and account, by its id in the tree."""
        ids = self._assembly.registrar.resolve(self._assembly.plan.outputs())
        return {id: pulumi.Output.from_input(found) for id, found in ids.items()}

    def _open(self, name: str, assembly: TreeAssembly, *, opts: pulumi.ResourceOptions | None) -> None:
        super().__init__(name, assembly, opts)
        self.cloud, self._assembly = assembly.plan.cloud, assembly
