"""Reads what a bare resource has no Output for, and shows it to a caller as an instance of its class in the SDK.

An Output for every property of every resource would be most of a program's time and memory, and few are ever read.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import pulumi

from triptych.core.graph import Node
from triptych.engine import sdk
from triptych.engine.builders import SdkBuilder, sdk_class

_IDENTITY = {"urn", "id"}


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
    view: pulumi.CustomResource = object.__new__(_view_class(symbol))
    # It keeps the resource's URN and id, and the options that a child inherits.
    for name, value in vars(bare).items():
        if name in _IDENTITY or not isinstance(value, pulumi.Output):
            vars(view)[name] = value
    for name in {*sdk.output_names(symbol), *sdk.input_fields(node.args.symbol)} - _IDENTITY:
        setattr(view, name, _property(whole, name))
    return view


def _read_back(
    bare: pulumi.CustomResource, make: Callable[[pulumi.ResourceOptions], pulumi.CustomResource]
) -> pulumi.Output[pulumi.CustomResource]:
    """Makes a resource with the option `urn`, which registers nothing and reads one that the engine has."""
    # An update that skips a new resource gives it no id, and the engine may then have nothing to read.
    urn = bare.urn if pulumi.runtime.is_dry_run() else pulumi.Output.all(bare.id, bare.urn)[1]
    return urn.apply(lambda known: make(pulumi.ResourceOptions(urn=known, parent=bare)))


def _property(resource: pulumi.Output[pulumi.CustomResource], name: str) -> pulumi.Output[Any]:
    """Goes round the class's getter, which would warn of a deprecated property that nobody has read."""
    return resource.apply(lambda each: pulumi.get(each, name))


@cache
def _view_class(symbol: str) -> type[Any]:
    """Returns a subclass in which the properties are plain attributes, since the SDK's cannot be set."""
    base = sdk_class(symbol)
    return type(base.__name__, (base,), dict.fromkeys(set(sdk.output_names(symbol)) - _IDENTITY))
