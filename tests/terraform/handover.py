"""The sandbox's cloud and the loopback servers are separate stores. This joins them."""

import re
from contextlib import contextmanager


@contextmanager
def as_the_server_knows_them(imports, resources, server):
    """GCP's and Azure's ids come from names, and so agree. AWS's are random, so moto's take their place."""
    exported = imports.read_text()
    if server.name == "aws":
        ids = _moto_ids(resources, server.resources)
        imports.write_text(re.sub("|".join(ids), lambda found: ids[found[0]], exported))
    yield
    imports.write_text(exported)


def _moto_ids(resources, objects):
    """An EC2 object is known by its kind and its Name tag. The id of a role or a log group is its name."""
    tagged = {(_kind(found), each["tags"].get("Name")): found for found, each in objects.items()}
    ids = {}
    for resource in resources:
        inputs = resource["inputs"]
        if name := inputs.get("tags", {}).get("Name"):
            ids[resource["id"]] = tagged[_kind(resource["id"]), name]
        elif inputs.get("name") in objects:
            ids[resource["id"]] = inputs["name"]
    return ids


def _kind(ec2_id):
    return ec2_id.partition("-")[0]
