"""A whole description at once: the `Deployment` component, and the program that a stack file runs."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pulumi

from triptych.changes.edits import check_protected_volumes
from triptych.components.arguments import (
    all_config,
    call_site,
    from_arguments,
    from_data,
    is_secret,
    placement,
    stack_config,
)
from triptych.components.balancer import LoadBalancer
from triptych.components.instance import Instance
from triptych.components.network import Network, PerCloud
from triptych.components.organization import Organization
from triptych.core.driver import Cloud
from triptych.engine.builders import Builder, LeanBuilder, SdkBuilder, plugin_version
from triptych.engine.errors import refusing
from triptych.engine.registrar import Registrar
from triptych.engine.run import this_run
from triptych.engine.tuning import collect_garbage_rarely
from triptych.plan import make_plan
from triptych.plan.model import NetworkPlan, Plan
from triptych.plan.network.network import organizations_region
from triptych.spec.reading.document import Entry
from triptych.spec.reading.stack_file import Source
from triptych.spec.report import Report

_TREE_NAME = "organization"


class Deployment(pulumi.ComponentResource):
    """Everything in a blueprint, given as its path or as data with the same keys.

        Deployment("blue", "blueprints/web.yaml")
        Deployment("blue", {"instances": {"web": {"count": 2}}}, cloud="aws", region="tokyo")

    `cloud` and `region` come from the arguments, or else the stack's config, or else the blueprint.
    """

    instances: Mapping[str, Instance]
    load_balancers: Mapping[str, LoadBalancer]
    organization: Organization | None
    outputs: Mapping[str, Any]
    """What a stack file exports."""

    def __init__(
        self,
        name: str,
        blueprint: str | os.PathLike[str] | Mapping[str, Any],
        *,
        cloud: Cloud | None = None,
        region: PerCloud[str] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        origin = call_site(f"Deployment({name!r})")
        with refusing():
            source = placement(opts)
            written = from_data(
                blueprint if isinstance(blueprint, Mapping) else {"include": blueprint}, origin
            )
            given = from_arguments(origin, cloud=cloud, region=region)
            source = replace(
                source, description=Entry(written.fields | source.description.fields | given.fields, origin)
            )
            plan = make_plan(source, owner=f"deployment/{name}")
            this_run().admit(name, f"{name}-", plan)
            super().__init__("triptych:index:Deployment", name, None, opts)
            inner = pulumi.ResourceOptions(parent=self, depends_on=opts.depends_on if opts else None)
            parts = _Parts(plan, SdkBuilder(), f"{name}-", inner)
            parts.register(None, None)
        self._network, self.organization = parts.network, parts.organization
        self.instances, self.load_balancers = parts.instances, parts.load_balancers
        self.outputs = parts.outputs()
        self.register_outputs({})

    @property
    def network(self) -> Network:
        if not self._network:
            raise AttributeError("a blueprint that holds only an organization has no network")
        return self._network


def program() -> None:
    """Deploys what the stack's config describes, and exports its outputs. Call it from `__main__.py`."""
    with refusing():
        source = stack_config()
    run_source(source)


def run_source(source: Source) -> None:
    collect_garbage_rarely()
    with refusing():
        plan = make_plan(source)
        this_run().admit(None, "", plan)
        parts = _Parts(plan, LeanBuilder(), "", None)
        provider = tree_provider = None
        if plan.cloud == "aws" and plan.network:
            provider = _aws_provider(plan.network.name, plan.network.region.name)
        if plan.cloud == "aws" and plan.organization:
            tree_provider = _aws_provider(_TREE_NAME, organizations_region(all_config().get("aws:region")))
        parts.register(provider, tree_provider)
    for name, value in parts.outputs().items():
        pulumi.export(name, value)


class _Parts:
    """The public constructors plan as they go. Here the plan is whole, so that groups can refer to each other."""

    def __init__(
        self, plan: Plan, builder: Builder, prefix: str, opts: pulumi.ResourceOptions | None
    ) -> None:
        """Opens the components, and refuses a bad edit before any resource is registered."""
        self._plan, self._prefix, self._opts = plan, prefix, opts
        self._registrar = Registrar(plan.cloud, builder, prefix, plan.secrets)
        self.network: Network | None = None
        self.instances: dict[str, Instance] = {}
        self.load_balancers: dict[str, LoadBalancer] = {}
        self.organization: Organization | None = None
        report = Report(plan.written)
        if plan.network:
            self._open_network(plan.network, report)
        if plan.organization:
            self.organization = Organization.__new__(Organization)
            self.organization._start(prefix + _TREE_NAME, plan.organization, report, opts)
        report.raise_problems()

    def _open_network(self, plan: NetworkPlan, report: Report) -> None:
        network = self.network = Network.__new__(Network)
        network._is_in_python = bool(self._prefix)
        network._start(self._prefix + plan.name, plan, report, self._opts)
        groups = {group.name: group for group in self._plan.groups}
        balancers = {balancer.name: balancer for balancer in self._plan.balancers}
        self.instances = {name: Instance.__new__(Instance) for name in groups}
        self.load_balancers = {name: LoadBalancer.__new__(LoadBalancer) for name in balancers}
        for name, member in (*self.instances.items(), *self.load_balancers.items()):
            member._start(self._prefix + name, name, network, self._opts)
            member._take_plan(groups, balancers)
            member._check_edit(plan, report)
        for name, record in network._deployed.records("Instance").items():
            if name not in groups:
                check_protected_volumes(record, name, None, report)

    def register(
        self, provider: pulumi.ProviderResource | None, tree_provider: pulumi.ProviderResource | None
    ) -> None:
        """With no provider given, each part takes its component's."""
        if self.network and (plan := self._plan.network):
            provider = provider or self.network._provider_for(plan.cloud)
            self.network._attach(plan, self._registrar, provider)
            members = list(self.network._members.values())
            self._registrar.register(
                (self.network._owner(provider), self.network._nodes(plan)),
                *((member._owner(provider), member._nodes(plan)) for member in members),
            )
            for component in (self.network, *members):
                component._finish(plan)
        if self.organization and self._plan.organization:
            self.organization._register(self._plan.organization, self._registrar, tree_provider)

    def outputs(self) -> dict[str, Any]:
        outputs: dict[str, Any] = self._registrar.resolve(self._plan.outputs())
        return outputs


def _aws_provider(name: str, region: str) -> pulumi.ProviderResource:
    """AWS's provider will not start without a region, so it gets one along with the stack's `aws:` config."""
    settings = {
        key.removeprefix("aws:"): pulumi.Output.secret(value) if is_secret(key) else value
        for key, value in all_config().items()
        if key.startswith("aws:")
    }
    options = pulumi.ResourceOptions(version=plugin_version("aws"))
    return pulumi.ProviderResource("aws", name, settings | {"region": region}, options)
