"""Finds the cloud and the reader for a resource's type, whether that is Pulumi's or Terraform's."""

import re
from functools import cache

from triptych.core.driver import Cloud, all_drivers, get_driver
from triptych.policy.arguments import Arguments
from triptych.policy.facts import CloudResource, Facts, Reader


def read_resource(name: str, kind: str, arguments: Arguments, provider: Arguments) -> CloudResource | None:
    """Returns None for a resource that belongs to no cloud, such as a component."""
    cloud, reader = cloud_of(kind), find_reader(kind)
    if not cloud:
        return None
    facts = reader(arguments) if reader else Facts()
    get_driver(cloud).readers.complete_facts(facts, kind, arguments, provider)
    return CloudResource(name, kind, cloud, facts)


@cache
def cloud_of(kind: str) -> Cloud | None:
    provider = re.split("[:_]", kind)[0]
    # The cloud whose own plugin this is comes first, so that no other cloud's readers are imported.
    drivers = sorted(all_drivers(), key=lambda driver: driver.plugin != provider)
    return next((driver.name for driver in drivers if provider in driver.readers.providers), None)


@cache
def find_reader(kind: str) -> Reader | None:
    """Prefers the reader that is listed with the type's provider to one that is listed without."""
    if not (cloud := cloud_of(kind)):
        return None
    # `aws:ec2/instance:Instance` becomes `aws:ec2.Instance`. An API version goes in the same way.
    name = re.sub(r"^([\w-]+:\w+)(/\w+)?:", r"\1.", kind)
    readers = {each: reader for reader, types in get_driver(cloud).readers.readers.items() for each in types}
    return readers.get(name) or readers.get(name.partition(":")[2])


@cache
def is_unpriced(cloud: Cloud, kind: str) -> bool:
    """Tells whether a type may cost something that no reader counts, as a licence for Windows does."""
    snake_case = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=IAM)(?=[A-Z])|(/\w+)?:", "_", kind).lower()
    is_free = re.fullmatch(get_driver(cloud).readers.free_types, snake_case)
    return "_windows_" in snake_case or not (find_reader(kind) or is_free)
