"""Two ways to register a resource. The engine cannot tell them apart."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial, reduce
from importlib import import_module, metadata
from typing import Any, Protocol

import pulumi

from triptych.core.driver import Cloud
from triptych.core.graph import Args
from triptych.core.wire import PLUGINS, sdk_module, token, wire_name

_SUBNET_DEFAULTS = {
    "private_endpoint_network_policies": "Disabled",
    "private_link_service_network_policies": "Enabled",
}
# What an SDK's class adds by itself. A test compares the two builders, and finds any that is missing.
_SDK_DEFAULTS: dict[str, dict[str, Any]] = {
    "azure.network.SubnetArgs": _SUBNET_DEFAULTS,
    "azure.network.SubnetInitArgs": _SUBNET_DEFAULTS,
    "azure.network.VirtualNetworkInitArgs": {"enable_ddos_protection": False, "enable_vm_protection": False},
}
_WITH_SECRET_LABELS = {
    "gcp.compute.Address",
    "gcp.compute.Disk",
    "gcp.compute.ForwardingRule",
    "gcp.compute.Instance",
    "gcp.organizations.Project",
}


class Builder(Protocol):
    def args(self, call: Args, fields: dict[str, Any]) -> Any: ...

    def resource(
        self, symbol: str, name: str, args: Any, outputs: Iterable[str], opts: pulumi.ResourceOptions
    ) -> pulumi.CustomResource: ...

    def read(self, value: Any, step: str | int) -> Any: ...


class SdkBuilder:
    """The SDKs' own classes, for Python callers, who can hold them."""

    def args(self, call: Args, fields: dict[str, Any]) -> Any:
        return _sdk_class(call.symbol)(**fields)

    def resource(
        self, symbol: str, name: str, args: Any, outputs: Iterable[str], opts: pulumi.ResourceOptions
    ) -> pulumi.CustomResource:
        # An Args object that has a `resource_name` clashes with the constructor's own.
        arguments = {f"{key}_" if key == "resource_name" else key: value for key, value in vars(args).items()}
        if symbol.startswith("azure."):
            opts.transformations = [partial(_without_version_aliases, token(symbol), name)]
        resource: pulumi.CustomResource = _sdk_class(symbol)(name, opts, **arguments)
        return resource

    def read(self, value: Any, step: str | int) -> Any:
        return value[step] if isinstance(step, int) else getattr(value, step)


class LeanBuilder:
    """Bare resources with only the outputs in use, for a stack file, where nobody could hold more.

    An SDK class costs its import, and an Output for each of some sixty properties.
    """

    def args(self, call: Args, fields: dict[str, Any]) -> Any:
        fields = _SDK_DEFAULTS.get(call.symbol, {}) | fields
        return {call.wire_names.get(name) or wire_name(name): value for name, value in fields.items()}

    def resource(
        self, symbol: str, name: str, args: Any, outputs: Iterable[str], opts: pulumi.ResourceOptions
    ) -> pulumi.CustomResource:
        if symbol in _WITH_SECRET_LABELS:
            opts.additional_secret_outputs = ["effectiveLabels", "pulumiLabels"]
        wanted = [wire_name(output) for output in outputs if output != "id"]
        return pulumi.CustomResource(token(symbol), name, _Properties(args, wanted), opts)

    def read(self, value: Any, step: str | int) -> Any:
        if isinstance(step, int):
            return value[step]
        name = wire_name(step)
        return getattr(value, name) if isinstance(value, pulumi.Resource) else value.get(name)


class _Properties(dict[str, Any]):
    """A resource's inputs, and the outputs that are wanted of it.

    The SDK makes an Output for every property that it is given. Only the function that does so is shown
    fewer, so if the SDK is rearranged, time is lost and never an input.
    """

    def __init__(self, inputs: dict[str, Any], outputs: list[str]) -> None:
        super().__init__(dict.fromkeys(outputs) | inputs)
        self._outputs = outputs

    def __iter__(self) -> Iterator[str]:
        makes_outputs = sys._getframe(1).f_code.co_name == "transfer_properties"
        return iter(self._outputs) if makes_outputs else super().__iter__()


def _without_version_aliases(
    own_token: str, own_name: str, made: pulumi.ResourceTransformationArgs
) -> pulumi.ResourceTransformationResult | None:
    """An Azure class answers to up to sixty old API versions, at ten Outputs each. Triptych never used one."""
    if (made.type_, made.name) != (own_token, own_name):
        return None  # a caller's own resource, with this one as its parent
    made.opts.aliases = [each for each in made.opts.aliases or () if "/v2" not in getattr(each, "type_", "")]
    return pulumi.ResourceTransformationResult(made.props, made.opts)


@cache
def plugin_version(cloud: Cloud) -> str:
    return metadata.version(f"pulumi-{PLUGINS[cloud]}")


@cache
def _sdk_class(symbol: str) -> Callable[..., Any]:
    cloud, *path = symbol.split(".")
    sdk: Any = import_module(sdk_module(PLUGINS[cloud]))
    found: Callable[..., Any] = reduce(getattr, path, sdk)
    return found
