"""What the installed SDK says of the classes and lookups that a graph names, such as `aws.ec2.Vpc`.

Nothing is guessed or copied, so a newer SDK needs no change here.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NoReturn

from triptych.core import sdk_types
from triptych.core.driver import Cloud, driver_of, get_driver
from triptych.core.errors import Problem, TriptychError
from triptych.core.sdk_types import ArgsClass, ClassOptions, Field, ListOf, MapOf, OutputClass, Shape
from triptych.core.wire import fold, token


@cache
def plugin_version(cloud: Cloud) -> str:
    version: str = json.loads((_folder(cloud) / "pulumi-plugin.json").read_bytes())["version"]
    return version


@cache
def input_fields(symbol: str) -> Mapping[str, Field]:
    """Returns the fields of an `*Args` class, or the arguments of a lookup."""
    if not symbol.endswith("Args"):
        return sdk_types.find_function_args(_outputs(symbol))
    cloud, *modules, name = symbol.split(".")
    # A resource's arguments are beside its class. Where a nested type has taken their name, they are `*InitArgs`.
    found = sdk_types.find_args(_folder(cloud), token(symbol.removesuffix("Args").removesuffix("Init")))
    if not found or found.name != name:
        found = sdk_types.find_nested_args(_folder(cloud).joinpath(*modules), name)
    return (found or refuse_missing(symbol)).fields


@cache
def defaults(symbol: str) -> Mapping[str, object]:
    """Returns what an `*Args` class sends for the fields that are left out, by the engine's names."""
    return {
        each.wire_name: each.default for each in input_fields(symbol).values() if each.default is not None
    }


@cache
def class_options(symbol: str) -> ClassOptions:
    """Returns what a resource's class adds to its options, but for the aliases of old API versions."""
    options = sdk_types.find_options(_outputs(symbol))
    return options._replace(aliases=[each for each in options.aliases if not is_version_alias(symbol, each)])


def is_version_alias(symbol: str, alias: str) -> bool:
    marker = driver_of(symbol).provider.version_alias
    return marker is not None and marker in alias


@cache
def output_path(symbol: str, path: tuple[str | int, ...]) -> tuple[str | int, ...]:
    """Translates the path of an output to the engine's names, and refuses one that the type lacks."""
    if path == ("id",) and symbol.rpartition(".")[2][0].isupper():
        return path  # The engine gives every resource an id, which its class does not list.
    shape: Shape = _outputs(symbol)
    steps: list[str | int] = []
    for step in path:
        match shape, step:
            case (ListOf(item), int()) | (MapOf(item), str()):
                shape = item
                steps.append(step)
            case None, _:  # The SDK says nothing of what is inside.
                steps.append(step)
            case ArgsClass(fields=fields), str(name) if name in fields:
                shape = fields[name].shape
                steps.append(fields[name].wire_name)
            case _:
                refuse_missing(symbol, f"the output {'.'.join(map(str, path))}")
    return tuple(steps)


@cache
def property_path(symbol: str, path: str) -> str:
    """Translates a path such as `os_profile.custom_data` or `tags["a"]` to the engine's names, if it lacks them."""
    before, bracket, subscript = path.partition("[")
    steps = before.split(".")
    # A resource's properties are its arguments, and the outputs that its provider adds to them.
    owners: list[Shape] = [
        sdk_types.find_args(_folder(driver_of(symbol).name), token(symbol)),
        _outputs(symbol),
    ]
    field = None
    for index, step in enumerate(steps):
        if field:
            owners = [field.shape]
        classes = [each for each in owners if isinstance(each, ArgsClass)]
        if not (step and classes):
            break  # What follows is a map's key, which is the user's text.
        field = _field(classes, step) or refuse_missing(symbol, f"the property {path}")
        steps[index] = field.wire_name
    return ".".join(steps) + bracket + subscript


def refuse_missing(symbol: str, member: str | None = None) -> NoReturn:
    driver = driver_of(symbol)
    missing = f"{member} of {symbol}" if member else symbol
    message = f"pulumi-{driver.plugin} {plugin_version(driver.name)} lacks {missing}"
    raise TriptychError(Problem(message, "Upgrade Triptych, or go back to an SDK that worked with it."))


@cache
def _folder(cloud: Cloud) -> Path:
    return sdk_types.find_sdk(get_driver(cloud).plugin)


def _outputs(symbol: str) -> OutputClass:
    return sdk_types.find_outputs(_folder(driver_of(symbol).name), token(symbol)) or refuse_missing(symbol)


def _field(owners: list[ArgsClass], name: str) -> Field | None:
    fields = (field for owner in owners for field in owner.fields.values())
    return next((field for field in fields if fold(field.wire_name) == fold(name)), None)
