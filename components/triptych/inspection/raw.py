"""The resources that a program makes with a provider's own classes, as the mocks saw them."""

import json
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from triptych.core.wire import Urn
from triptych.policy.facts import LATE, Fields
from triptych.policy.facts import Resource as JudgedResource
from triptych.policy.readers import read
from triptych.testing import Resource, Result


def raw_resources(result: Result, planned: Container[tuple[str, str]]) -> list[Resource]:
    """Leaves out providers, the program's own components, and the types and names that Triptych's planned."""
    parents = {each.parent for each in result.resources}

    def is_raw(resource: Resource) -> bool:
        if resource.type.startswith(("triptych:", "pulumi:")):
            return False
        if resource.parent and Urn.of(resource.parent).token.startswith("triptych:"):
            return (resource.type, resource.name) not in planned
        return resource.urn not in parents or bool(resource.outputs and resource.inputs)

    return list(filter(is_raw, result.resources))


def read_raw(raw: Sequence[Resource], result: Result, config: Mapping[str, Any]) -> Iterator[JudgedResource]:
    """The facts of those that belong to a cloud, as the policy pack would read them in a preview."""
    providers = {each.urn: each.inputs for each in result.resources}
    for each in raw:
        package = f"{each.type.partition(':')[0]}:"
        default = {
            key.removeprefix(package): value for key, value in config.items() if key.startswith(package)
        }
        # A provider that states no region takes one from the environment in which it runs.
        settings = {"region": LATE} | providers.get(each.provider or "", default)
        resource = read(each.name, each.type, Fields(each.inputs, _input), Fields(settings, _setting))
        if not resource:
            continue
        if resource.cloud == "aws":  # Only EC2 can say who published an AMI, and the pack asks it.
            resource.facts.images = [LATE for _ in resource.facts.images]
        yield resource


def _input(value: object) -> object:
    return LATE if value == "[unknown]" else value


def _setting(value: object) -> object:
    """A provider's maps are sent as JSON text."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError):
            return json.loads(value)
    return _input(value)
