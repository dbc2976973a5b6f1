"""A whole description at once: the `Deployment` component, and the program that a stack file runs."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import pulumi

from triptych.catalog import Cloud
from triptych.clouds import network_nodes
from triptych.components.arguments import (
    all_config,
    call_site,
    from_arguments,
    from_data,
    is_secret,
    placement,
    stack_config,
)
from triptych.components.builders import Builder, LeanBuilder, SdkBuilder, plugin_version
from triptych.components.errors import refusing
from triptych.components.instance import Instance
from triptych.components.network import Network, PerCloud
from triptych.components.registrar import Registrar
from triptych.components.tuning import MANY_MACHINES, tune_for_many_machines
from triptych.plan import make_plan
from triptych.plan.edits import check_protected_volumes
from triptych.plan.model import NetworkPlan, Plan
from triptych.spec.document import Entry
from triptych.spec.report import Report


class Deployment(pulumi.ComponentResource):
    """Everything in a blueprint, given as its path or as data with the same keys.

        Deployment("blue", "blueprints/web.yaml")
        Deployment("blue", {"instances": {"web": {"count": 2}}}, cloud="aws", region="tokyo")

    `cloud` and `region` come from the arguments, or else the stack's config, or else the blueprint.
    """

    network: Network
    instances: Mapping[str, Instance]
    outputs: Mapping[str, Any]
    """`cloud`, `region` and `machines`, as a stack file exports them."""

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
            super().__init__("triptych:index:Deployment", name, None, opts)
            inner = pulumi.ResourceOptions(parent=self, depends_on=opts.depends_on if opts else None)
            self.network, self.instances = _deploy(plan, SdkBuilder(), f"{name}-", inner)
        self.outputs = self.network._registrar.resolve(plan.outputs())
        self.register_outputs({})


def program() -> None:
    """Deploys what the stack's config describes, and exports its outputs. Call it from `__main__.py`."""
    with refusing():
        plan = make_plan(stack_config())
        if sum(len(group.machines) for group in plan.groups) > MANY_MACHINES:
            tune_for_many_machines()
        network, _ = _deploy(plan, LeanBuilder(), "", None, _regional_provider)
    for name, value in network._registrar.resolve(plan.outputs()).items():
        pulumi.export(name, value)


def _deploy(
    plan: Plan,
    builder: Builder,
    prefix: str,
    opts: pulumi.ResourceOptions | None,
    make_provider: Callable[[NetworkPlan], pulumi.ProviderResource | None] | None = None,
) -> tuple[Network, dict[str, Instance]]:
    # The public constructors plan as they go. Here the plan is whole, so that groups can refer to each other.
    network, report = Network.__new__(Network), Report(plan.written)
    network._start(prefix + plan.network.name, plan.network, report, opts)
    instances = {group.name: Instance.__new__(Instance) for group in plan.groups}
    for group in plan.groups:
        instances[group.name]._start(prefix + group.name, network, group, opts)
    for instance in instances.values():
        instance._check_edit(plan.network, report)
    for component, record in network._deployed.groups(network._identity, plan.network):
        if (name := component.removeprefix(prefix)) not in instances:
            check_protected_volumes(record, name, None, report)
    report.raise_problems()

    provider = make_provider(plan.network) if make_provider else network._provider_for(plan.network)
    registrar = Registrar(plan.network.cloud, builder, prefix, plan.secrets)
    network._attach(plan.network, registrar, provider)
    registrar.register(
        (network._owner(provider), network_nodes(plan.network)),
        *((instance._owner(provider), instance._nodes(plan.network)) for instance in instances.values()),
    )
    network._finish(plan.network)
    for instance in instances.values():
        instance._finish(plan.network)
    return network, instances


def _regional_provider(network: NetworkPlan) -> pulumi.ProviderResource | None:
    """AWS's provider will not start without a region, so it gets the stack's along with the stack's `aws:` config."""
    if network.cloud != "aws":
        return None
    settings = {
        key.removeprefix("aws:"): pulumi.Output.secret(value) if is_secret(key) else value
        for key, value in all_config().items()
        if key.startswith("aws:")
    }
    options = pulumi.ResourceOptions(version=plugin_version("aws"))
    return pulumi.ProviderResource("aws", network.name, settings | {"region": network.region.name}, options)
