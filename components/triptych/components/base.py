"""What the components have in common."""

from typing import TypeVar

import pulumi

from triptych.core.errors import Problem, TriptychError
from triptych.engine.assemblies import Assembly

R = TypeVar("R", bound=pulumi.CustomResource)


def refuse_import(kind: str, name: str, opts: pulumi.ResourceOptions | None) -> None:
    """The engine would ignore the option on a component, and make everything anew."""
    if opts and opts.import_:
        remedy = (
            "Remove it. Adopt a volume with `existing` under `volumes`, an address with `public_ip`, and a"
            " network with its own `existing`. Machines are rebuilt around those."
        )
        raise TriptychError(Problem(f"the {kind} '{name}' cannot take `import_`", remedy))


class Component(pulumi.ComponentResource):
    resources: list[pulumi.CustomResource]
    """The provider's own resources, in the order that they were registered."""

    def __init__(self, name: str, assembly: Assembly, opts: pulumi.ResourceOptions | None) -> None:
        refuse_import(assembly.KIND, name, opts)
        # The engine would drop the component's outputs, and so its record, if a transformation changed its inputs.
        keeping = pulumi.ResourceOptions.merge(opts, pulumi.ResourceOptions(ignore_changes=["*"]))
        keeping = pulumi.ResourceOptions.merge(keeping, assembly.begin())
        super().__init__(f"triptych:index:{assembly.KIND}", name, None, keeping)
        assembly.open(self, opts)
        self.resources = assembly.owner.resources

    def find(self, kind: type[R], name: str | None = None) -> R:
        """Returns the one resource of a class, such as `aws.ec2.Vpc`, or of several the one called `name`."""
        of_kind = [resource for resource in self.resources if isinstance(resource, kind)]
        found = [resource for resource in of_kind if name in (None, resource.pulumi_resource_name)]
        if not of_kind and any(type(resource) is pulumi.CustomResource for resource in self.resources[:1]):
            raise LookupError(
                "a stack file's resources have no classes, for speed. To find one, use a `Deployment`."
            )
        if len(found) != 1:
            names = ", ".join(resource.pulumi_resource_name for resource in of_kind) or "none"
            called = f" called {name}" if name else ""
            raise LookupError(f"expected one {kind.__name__}{called}; there are: {names}")
        return found[0]
