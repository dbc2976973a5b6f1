"""Turns a Python caller's arguments, and the stack's config, into a description like any other."""

import inspect
import os
from collections.abc import Mapping
from pathlib import Path

import pulumi
from pydantic.alias_generators import to_camel

from triptych.core import compat
from triptych.core.driver import Driver, all_drivers
from triptych.core.errors import TriptychError
from triptych.core.expressions import Function, Late
from triptych.engine.providers import inherited_provider
from triptych.engine.run import this_run
from triptych.spec.models import Spec
from triptych.spec.reading.document import Entry, Origin
from triptych.spec.reading.stack_file import Source, from_engine

_NOT_FIELDS = {"self", "__class__", "name", "network", "blueprint", "opts"}


def call_site(label: str) -> Origin:
    """Finds the line that called the component's constructor."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("triptych.components."):
        frame = frame.f_back
    return Origin(Path(frame.f_code.co_filename), frame.f_lineno, label) if frame else Origin(path=label)


def given(constructor_locals: Mapping[str, object]) -> dict[str, object]:
    """Picks the description's fields from a constructor's `locals()`. Those left at None take their defaults."""
    return {
        name: value
        for name, value in constructor_locals.items()
        if value is not None and name not in _NOT_FIELDS
    }


def from_arguments(origin: Origin, arguments: Mapping[str, object]) -> Entry:
    return Entry(
        {to_camel(name): from_data(value, origin.at(name)) for name, value in arguments.items()}, origin
    )


def describe(section: str, origin: Origin, arguments: Mapping[str, object], placed: Source) -> Entry:
    """Makes a whole description. The arguments that do not belong at its top go under `section`."""
    top = {name: value for name, value in arguments.items() if name in Spec.model_fields}
    own = from_arguments(origin, {name: value for name, value in arguments.items() if name not in top})
    return Entry(placed.description.fields | from_arguments(origin, top).fields | {section: own}, origin)


def from_data(value: object, origin: Origin, holders: tuple[int, ...] = ()) -> Entry:
    if id(value) in holders:
        raise TriptychError(origin.problem("this value contains itself", "Pass a tree with no circle in it."))
    holders = (*holders, id(value))
    if isinstance(value, pulumi.Output) or inspect.isawaitable(value):
        return Entry(Late(this_run().watch(pulumi.Output.from_input(value)), origin.problem), origin)
    if callable(value):
        return Entry(Function(value), origin)
    if isinstance(value, Mapping):
        return Entry(
            {str(key): from_data(item, origin.at(str(key)), holders) for key, item in value.items()}, origin
        )
    if isinstance(value, list | tuple):
        return Entry([from_data(item, origin.at(index), holders) for index, item in enumerate(value)], origin)
    return Entry(os.fspath(value) if isinstance(value, os.PathLike) else value, origin)


def stack_config() -> Source:
    return _source(compat.all_config(), whole=True)


def placement(opts: pulumi.ResourceOptions | None) -> Source:
    """Reads only the stack's cloud and region. Its other keys are the Python program's own business."""
    wanted = {driver.region_key for driver in all_drivers() if not _brings_provider(opts, driver)}
    for namespace in (pulumi.get_project(), "triptych"):
        wanted |= {f"{namespace}:cloud", f"{namespace}:region"}
    return _source({key: value for key, value in compat.all_config().items() if key in wanted}, whole=False)


def _source(config: Mapping[str, str], *, whole: bool) -> Source:
    secret_keys = set(filter(compat.is_secret_config, config))
    return from_engine(config, secret_keys, pulumi.get_project(), pulumi.get_stack(), whole=whole)


def _brings_provider(opts: pulumi.ResourceOptions | None, driver: Driver) -> bool:
    if not opts:
        return False
    listed = opts.providers.values() if isinstance(opts.providers, Mapping) else opts.providers or ()
    inherited = inherited_provider(opts.parent, driver) if opts.parent else None
    return any(each and each.package == driver.plugin for each in (opts.provider, inherited, *listed))
