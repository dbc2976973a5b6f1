"""Two ways to register a resource. The engine cannot tell them apart."""

from collections.abc import Callable, Iterable
from functools import cache, partial, reduce
from importlib import import_module
from typing import Any

import pulumi

from triptych.core import compat
from triptych.core.driver import driver_of
from triptych.core.graph import Args
from triptych.core.sdk_types import sdk_module
from triptych.core.wire import token
from triptych.engine import sdk


class SdkBuilder:
    """Uses the SDKs' own classes, for Python callers, who can hold them."""

    def args(self, call: Args, fields: dict[str, Any]) -> Any:
        return _sdk_class(call.symbol)(**fields)

    def resource(
        self, symbol: str, name: str, args: Any, outputs: Iterable[str], opts: pulumi.ResourceOptions
    ) -> pulumi.CustomResource:
        # An Args object that has a `resource_name` clashes with the constructor's own.
        arguments = {f"{key}_" if key == "resource_name" else key: value for key, value in vars(args).items()}
        if driver_of(symbol).provider.version_alias:
            opts.transformations = [partial(_drop_version_aliases, symbol, name)]
        resource: pulumi.CustomResource = _sdk_class(symbol)(name, opts, **arguments)
        return resource


class BareBuilder:
    """Makes bare resources with only the outputs in use, for a stack file, where nobody could hold more.

    An SDK class costs its import, and an Output for each of some sixty properties.
    """

    def args(self, call: Args, fields: dict[str, Any]) -> Any:
        known = sdk.input_fields(call.symbol)
        inputs = dict(sdk.defaults(call.symbol))
        for name, value in fields.items():
            wire_name = known[name].wire_name if name in known else call.wire_names.get(name)
            inputs[wire_name or sdk.refuse_missing(call.symbol, f"the input {name}")] = value
        return inputs

    def resource(
        self, symbol: str, name: str, args: Any, outputs: Iterable[str], opts: pulumi.ResourceOptions
    ) -> pulumi.CustomResource:
        """Registers a resource. `outputs` are the engine's names for those that will be read."""
        added = sdk.class_options(symbol)
        opts.additional_secret_outputs = added.secret_outputs or None
        opts.aliases = [
            *(opts.aliases or ()),
            *(pulumi.Alias(type_=alias) for alias in added.aliases),
        ] or None
        secrets = {key: pulumi.Output.secret(args[key]) for key in added.secret_outputs if key in args}
        wanted = [output for output in outputs if output != "id"]
        with compat.with_outputs(args | secrets, wanted, opts.parent) as properties:
            return pulumi.CustomResource(token(symbol), name, properties, opts)


Builder = SdkBuilder | BareBuilder


def _drop_version_aliases(
    symbol: str, name: str, made: pulumi.ResourceTransformationArgs
) -> pulumi.ResourceTransformationResult | None:
    """Leaves out the aliases of old API versions. A class may have sixty, at ten Outputs each."""
    if (made.type_, made.name) != (token(symbol), name):
        return None  # This is a caller's own resource, whose parent is ours.
    aliases = made.opts.aliases or ()
    made.opts.aliases = [
        each for each in aliases if not sdk.is_version_alias(symbol, getattr(each, "type_", ""))
    ]
    return pulumi.ResourceTransformationResult(made.props, made.opts)


@cache
def _sdk_class(symbol: str) -> Callable[..., Any]:
    package: Any = import_module(sdk_module(driver_of(symbol).plugin))
    found: Callable[..., Any] = reduce(getattr, symbol.split(".")[1:], package)
    return found
