"""Lets new keys reach a running machine whose keys share an argument with its user data."""

from collections.abc import Mapping
from dataclasses import replace

import pulumi

from triptych.core.driver import driver_of
from triptych.core.expressions import Late, Secret
from triptych.core.graph import Node, walk
from triptych.engine.registrar import Registrar
from triptych.plan.model import BUILD_TAG


def with_new_keys(
    registrar: Registrar,
    node: Node,
    entry: tuple[str, str],
    deployed: Mapping[str, str],
    old_build: str | None,
) -> Node:
    """Sends the map that is deployed with only its keys changed, unless the machine turns out to be rebuilt.

    Ignoring the other entries would not do: an older engine carries such values over to a replacement.
    """
    argument, name = entry
    new_build = node.own_args.fields[driver_of(node.key.type).types.tags_path].own[BUILD_TAG]
    planned = node.own_args.fields[argument]
    kept = {key: _as_secret_as(planned.get(key), value) for key, value in deployed.items() if key != name}
    if name in planned:
        kept[name] = planned[name]
    sent: object = kept
    if not isinstance(new_build, str):
        # This waits a turn, because the graph has yet to get the nodes that the values refer to.
        build = pulumi.Output.from_input(name).apply(lambda _: registrar.resolve(new_build))
        sent = build.apply(lambda build: registrar.resolve(kept if build == old_build else planned))
    return replace(
        node,
        sdk_args=replace(node.own_args, fields=node.own_args.fields | {argument: sent}),
        ignore_changes=[path for path in node.ignored if path != argument],
    )


def _as_secret_as(planned: object, deployed: str) -> object:
    """The state gives a value back unmarked, so it is marked again if it may hold a secret."""
    may_be_secret = any(isinstance(each, Secret | Late) for each in walk(planned))
    return pulumi.Output.secret(deployed) if may_be_secret else deployed
