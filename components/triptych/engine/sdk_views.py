"""Reads what a bare resource has no Output for, and shows it to a caller as an instance of its class in the SDK.

An Output for every property of every resource would be most of a program's time and memory, and few are ever read.
"""

from collections.abc import Callable, Generator
from functools import partial
from typing import Any

import pulumi

from triptych.core import compat
from triptych.core.graph import Node
from triptych.engine import sdk
from triptych.engine.builders import SdkBuilder, sdk_class


def late_output(bare: pulumi.CustomResource, name: str) -> pulumi.Output[Any]:
    """Returns an output that nothing had asked for when the resource was registered, by the engine's name for it."""
    make = partial(pulumi.CustomResource, bare.pulumi_resource_type, bare.pulumi_resource_name, {name: None})
    return _property(_read_back(bare, make), name)


def sdk_view(bare: pulumi.CustomResource, node: Node, args: Callable[[], Any]) -> pulumi.CustomResource:
    """Returns an object that stands for the same resource, and has all the properties of the SDK's class.

    `args` gives the class its arguments, on which it falls back where the engine has no output.
    """
    symbol = node.key.type
    whole = _read_back(
        bare, lambda options: SdkBuilder().resource(symbol, bare.pulumi_resource_name, args(), (), options)
    )
    names = {*sdk.output_names(symbol), *sdk.input_fields(node.args.symbol)} - {"urn", "id"}
    return compat.recast(bare, sdk_class(symbol), {name: _property(whole, name) for name in names})


def export_on_demand(holder: object, name: str) -> None:
    """Has an export of the whole object include one of its properties, which is read only then.

    Pulumi exports an object's attributes, and awaits those that it can. Every other reader gets the property.
    """
    vars(holder)[name] = _OnDemand(partial(getattr, holder, name))


class _OnDemand:
    def __init__(self, read: Callable[[], object]) -> None:
        self._read = read

    def __await__(self) -> Generator[None, None, object]:
        yield from ()
        return self._read()


def _read_back(
    bare: pulumi.CustomResource, make: Callable[[pulumi.ResourceOptions], pulumi.CustomResource]
) -> pulumi.Output[pulumi.CustomResource]:
    """Makes a resource with the option `urn`, which registers nothing and reads one that the engine has."""
    # An update that skips a new resource gives it no id, and the engine may then have nothing to read.
    urn = bare.urn if pulumi.runtime.is_dry_run() else pulumi.Output.all(bare.id, bare.urn)[1]
    # This parent has no transformations. One that ran again could drop the option, and so register a duplicate.
    return urn.apply(
        lambda known: make(pulumi.ResourceOptions(urn=known, parent=compat.outside_resource(known)))
    )


def _property(resource: pulumi.Output[pulumi.CustomResource], name: str) -> pulumi.Output[Any]:
    """Goes round the class's getter, which would warn of a deprecated property that nobody has read."""
    return resource.apply(lambda each: pulumi.get(each, name))
