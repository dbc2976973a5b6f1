"""Reads the arguments and options that the engine sends for a remote component."""

from typing import Any

import pulumi
from google.protobuf.struct_pb2 import ListValue, Struct

from triptych.core import compat
from triptych.core.driver import all_drivers
from triptych.core.markers import UNKNOWN
from triptych.core.wire import SECRET, SIGNATURE


def read_value(value: Any) -> Any:
    """Returns what a Python caller would have passed.

    The SDK's own reader makes port 22 into 22.0, and a whole argument secret if one value in it is.
    """
    if isinstance(value, ListValue):
        return [read_value(item) for item in value.items()]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if value == UNKNOWN:
        return pulumi.Output.from_input(compat.UNKNOWN)
    if not isinstance(value, Struct):
        return value
    if SIGNATURE not in value:
        # The protocol keeps no order, and JavaScript's `undefined` arrives as null.
        return {key: read_value(value[key]) for key in sorted(value.keys()) if value[key] is not None}
    if value[SIGNATURE] == SECRET:
        return pulumi.Output.secret(read_value(value["value"]))
    return compat.deserialize_property(value)


def read_options(request: Any) -> pulumi.ResourceOptions:
    """Returns the options. A provider comes as a bare reference, so its region is read for the check on it."""
    options = compat.construct_options(request)
    assert isinstance(options.providers, dict)
    for driver in all_drivers():
        provider, setting = options.providers.get(driver.plugin), driver.region_key.partition(":")[2]
        if provider:
            setattr(provider, setting, compat.last_outputs(provider.urn).get(setting))
    return options


def with_secrets_marked(value: Any) -> Any:
    """Marks what the state must not show. Only the cloud's provider knows which `native` arguments are secret."""
    if not isinstance(value, dict):
        return value
    return {
        key: pulumi.Output.secret(item) if key in ("native", "secrets") else with_secrets_marked(item)
        for key, item in value.items()
    }
