"""Turns a Python caller's arguments, and the stack's config, into a description like any other."""

import inspect
import os
from collections.abc import Mapping
from pathlib import Path

import pulumi
from pulumi.runtime import config as engine_config
from pydantic.alias_generators import to_camel

from triptych.core.errors import TriptychError
from triptych.core.expressions import Late
from triptych.core.wire import PLUGINS
from triptych.engine.run import this_run
from triptych.spec.reading.document import Entry, Origin
from triptych.spec.reading.stack_file import PROVIDER_REGION_KEYS, Source, from_engine


def call_site(label: str) -> Origin:
    """The line that called the component's constructor."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("triptych.components."):
        frame = frame.f_back
    return Origin(Path(frame.f_code.co_filename), frame.f_lineno, label) if frame else Origin(path=label)


def from_arguments(origin: Origin, **arguments: object) -> Entry:
    """Arguments left at None take the description's defaults."""
    given = {name: value for name, value in arguments.items() if value is not None}
    return Entry({to_camel(name): from_data(value, origin.at(name)) for name, value in given.items()}, origin)


def from_data(value: object, origin: Origin, holders: tuple[int, ...] = ()) -> Entry:
    if id(value) in holders:
        raise TriptychError(origin.problem("this value contains itself", "Pass a tree with no circle in it."))
    holders = (*holders, id(value))
    if isinstance(value, pulumi.Output) or inspect.isawaitable(value):
        return Entry(Late(this_run().watch(pulumi.Output.from_input(value)), origin.problem), origin)
    if isinstance(value, Mapping):
        return Entry(
            {str(key): from_data(item, origin.at(str(key)), holders) for key, item in value.items()}, origin
        )
    if isinstance(value, list | tuple):
        return Entry([from_data(item, origin.at(index), holders) for index, item in enumerate(value)], origin)
    return Entry(os.fspath(value) if isinstance(value, os.PathLike) else value, origin)


def all_config() -> Mapping[str, str]:
    return engine_config.get_config_env() | engine_config.CONFIG.get()


def is_secret(key: str) -> bool:
    return engine_config.is_config_secret(key) or key in engine_config.get_config_secret_keys_env()


def stack_config() -> Source:
    return _source(all_config(), whole=True)


def placement(opts: pulumi.ResourceOptions | None) -> Source:
    """Only the stack's cloud and region: its other keys are the Python program's own business."""
    regions = {
        key for cloud, key in PROVIDER_REGION_KEYS.items() if not _brings_provider(opts, PLUGINS[cloud])
    }
    wanted = regions | {
        f"{space}:{key}" for space in (pulumi.get_project(), "triptych") for key in ("cloud", "region")
    }
    return _source({key: value for key, value in all_config().items() if key in wanted}, whole=False)


def _source(config: Mapping[str, str], *, whole: bool) -> Source:
    return from_engine(
        config, set(filter(is_secret, config)), pulumi.get_project(), pulumi.get_stack(), whole=whole
    )


def _brings_provider(opts: pulumi.ResourceOptions | None, plugin: str) -> bool:
    if not opts:
        return False
    listed = opts.providers.values() if isinstance(opts.providers, Mapping) else opts.providers or ()
    inherited = opts.parent.get_provider(f"{plugin}:index:Any") if opts.parent else None
    return any(provider and provider.package == plugin for provider in (opts.provider, inherited, *listed))
