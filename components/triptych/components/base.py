"""What the components have in common."""

from typing import TypeVar

import pulumi

from triptych.changes.records import Record
from triptych.core.driver import Cloud
from triptych.core.errors import Problem, TriptychError
from triptych.core.wire import PLUGINS
from triptych.engine.deployed import RECORD
from triptych.engine.errors import refusing
from triptych.engine.registrar import Owner, Registrar
from triptych.plan.model import NetworkPlan

R = TypeVar("R", bound=pulumi.CustomResource)


class Component(pulumi.ComponentResource):
    resources: list[pulumi.CustomResource]
    """The provider's own resources, in the order that they were registered."""

    def find(self, kind: type[R], name: str | None = None) -> R:
        """The one resource of a class, such as `aws.ec2.Vpc`; where there are several, the one called `name`."""
        of_kind = [resource for resource in self.resources if isinstance(resource, kind)]
        found = [resource for resource in of_kind if name in (None, resource._name)]
        if len(found) != 1:
            names = ", ".join(resource._name for resource in of_kind) or "none"
            raise LookupError(
                f"expected one {kind.__name__}{f' called {name}' if name else ''}; there are: {names}"
            )
        return found[0]

    def _open(self, kind: str, name: str, opts: pulumi.ResourceOptions | None) -> None:
        super().__init__(f"triptych:index:{kind}", name, None, opts)
        self.resources = []
        self._after = opts.depends_on if opts else None

    def _provider_for(self, cloud: Cloud) -> pulumi.ProviderResource | None:
        return self.get_provider(f"{PLUGINS[cloud]}:index:Any")

    def _owner(self, provider: pulumi.ProviderResource | None) -> Owner:
        return Owner(self, provider, self._after, self.resources)

    def _close(self, record: Record, ids: object, registrar: Registrar, **outputs: object) -> None:
        # The ids hold the record back until the resources really are as it says.
        self.register_outputs(registrar.resolve({RECORD: dict(record), "ids": ids, **outputs}))


def require_same_region(provider: pulumi.ProviderResource | None, network: NetworkPlan) -> None:
    def check(region: object) -> None:
        if region and str(region).replace(" ", "").lower() != network.region.name:
            message = f"the region is {network.region.name}, but its provider's is {region}"
            with refusing():
                raise TriptychError(Problem(message, "Make them agree.", f"{network.name}.region"))

    if (output := getattr(provider, "location" if network.cloud == "azure" else "region", None)) is not None:
        pulumi.Output.from_input(output).apply(check)
