"""Checks a user's `native` arguments against the SDK's own types."""

import json
import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from triptych.core.driver import Cloud
from triptych.core.errors import Problem, Refusal, suggest
from triptych.core.expressions import Late
from triptych.core.graph import Args, Override
from triptych.core.sdk_types import ArgsClass, ListOf, MapOf, Shape, find_args, find_sdk
from triptych.core.wire import PLUGINS, dig, token
from triptych.plan.model import Overrides
from triptych.spec.report import KeyPath, Report
from triptych.spec.values import show

Owner = Literal["network", "group", "balancer"]
Native = Mapping[Any, Mapping[str, Mapping[str, Any]]]
PARTS: dict[Owner, dict[Cloud, dict[str, str]]] = {
    "network": {
        "aws": {"network": "ec2.Vpc", "subnet": "ec2.Subnet"},
        "gcp": {"network": "compute.Network", "subnet": "compute.Subnetwork"},
        "azure": {"network": "network.VirtualNetwork", "subnet": "network.Subnet"},
    },
    "group": {
        "aws": {"instance": "ec2.Instance", "volume": "ebs.Volume", "interface": "ec2.NetworkInterface"},
        "gcp": {"instance": "compute.Instance", "volume": "compute.Disk"},
        "azure": {
            "instance": "compute.VirtualMachine",
            "volume": "compute.Disk",
            "interface": "network.NetworkInterface",
        },
    },
    "balancer": {
        "aws": {"balancer": "lb.LoadBalancer", "backend": "lb.TargetGroup", "listener": "lb.Listener"},
        "gcp": {"backend": "compute.RegionBackendService", "listener": "compute.ForwardingRule"},
        "azure": {"balancer": "network.LoadBalancer"},
    },
}
_MACHINE_TYPE: dict[Cloud, str] = {
    "aws": "instance_type",
    "gcp": "machine_type",
    "azure": "hardware_profile.vm_size",
}
# These count only when a machine is created.
_FIRST_BOOT: dict[Cloud, tuple[str, ...]] = {
    "aws": ("ami", "user_data", "user_data_base64"),
    "gcp": ("metadata", "boot_disk"),
    "azure": ("os_profile", "storage_profile.image_reference"),
}
_TERRAFORMS_OWN = (
    "connection",
    "count",
    "depends_on",
    "dynamic",
    "for_each",
    "lifecycle",
    "provider",
    "provisioner",
)
_EXPECTED = {str: "text", bool: "true or false", int: "a whole number", float: "a number"}


def plan_overrides(owner: Owner, native: Native, cloud: Cloud, path: KeyPath, report: Report) -> Overrides:
    parts, overrides = PARTS[owner][cloud], {}
    given, twins = native.get(cloud, {}), native.get("azurerm", {}) if cloud == "azure" else {}
    for part in sorted({*given, *twins}):
        at = (*path, "native", cloud if part in given else "azurerm", part)
        with report.at(*at):
            if part not in parts:
                raise Refusal(f"there is no part {show(part)} here on {cloud}", suggest(part, parts))
            if part == "interface" and "network_security_group" in given.get(part, {}):
                raise Refusal(
                    "an interface has one security group, and it holds the group's rules", "Use `allow`."
                )
            resource = f"{cloud}.{parts[part]}"
            shape = find_args(find_sdk(PLUGINS[cloud]), token(resource))
            args = _Checker(resource.rpartition(".")[0], report).convert(given.get(part, {}), shape, at)
            twin: Mapping[str, Any] | Problem = twins.get(part, {})
            _check_names(twin, (*path, "native", "azurerm", part), report)
            if cloud == "azure" and part not in twins:
                message = "the export uses azurerm, whose arguments have other names"
                twin = report.origin_of(at).problem(message, f"Say the same under `native.azurerm.{part}`.")
            overrides[resource] = Override(args, twin)
    return overrides


def native_size(native: Native, cloud: Cloud) -> object:
    return dig(native, cloud, "instance", *_MACHINE_TYPE[cloud].split("."))


def first_boot_arguments(native: Native, cloud: Cloud) -> str | None:
    """For the fingerprint: a change to these would otherwise be passed over in silence."""
    found = [dig(native, cloud, "instance", *path.split(".")) for path in _FIRST_BOOT[cloud]]
    return json.dumps(found, sort_keys=True, default=lambda _: "") if any(found) else None


class _Checker:
    def __init__(self, module: str, report: Report) -> None:
        self._module = module
        self._report = report

    def convert(self, value: Any, shape: Shape, path: KeyPath) -> Any:
        """The value as the SDK takes it. A file's scalars arrive as they were typed."""
        with self._report.at(*path):
            match shape, value:
                case _, None:
                    return None
                case _, Late():
                    return value
                case ArgsClass(), dict():
                    return self._args(value, shape, path)
                case MapOf(item), dict():
                    return {
                        key: self.convert(each, item, (*path, key)) for key, each in sorted(value.items())
                    }
                case ListOf(item), list():
                    return [self.convert(each, item, (*path, index)) for index, each in enumerate(value)]
                case ListOf(item), _:
                    return [self.convert(value, item, path)]
                case type(), _:
                    return _scalar(value, shape)
                case None, _:
                    return str(value) if isinstance(value, str) else value
            raise Refusal(f"{show(value)} is not a map", "Write `name: value` pairs here.")
        return None

    def _args(self, given: dict[str, Any], shape: ArgsClass, path: KeyPath) -> Args:
        known = shape.fields
        fields = {name: field.default for name, field in known.items() if field.default is not None}
        for name, value in sorted(given.items()):
            if name in known:
                fields[name] = self.convert(value, known[name].shape, (*path, name))
            else:
                self._report.add(
                    (*path, name), f"{shape.name} has no argument {show(name)}", suggest(name, known)
                )
        return Args(f"{self._module}.{shape.name}", fields, {name: known[name].wire_name for name in fields})


def _scalar(value: object, kind: type) -> object:
    try:
        typed = TypeAdapter[Any](kind).validate_python(value)
    except ValidationError:
        raise Refusal(
            f"{show(value)} is not {_EXPECTED[kind]}", f"The SDK takes {_EXPECTED[kind]} here."
        ) from None
    return str(typed) if kind is str else typed


def _check_names(twin: object, path: KeyPath, report: Report) -> None:
    """Triptych does not know azurerm's types; `validate` does. But a name is printed as code."""
    if isinstance(twin, list):
        for index, item in enumerate(twin):
            _check_names(item, (*path, index), report)
    for name, value in twin.items() if isinstance(twin, dict) else ():
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or name in _TERRAFORMS_OWN:
            report.add(
                (*path, name), f"{show(name)} is not an argument of azurerm", "Use the provider's names."
            )
        elif name != "tags":
            _check_names(value, (*path, name), report)
