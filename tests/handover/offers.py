"""A stack to offer through Crossplane, and the ways to run the command and a resource's stack."""

import json
from base64 import b64encode

import yaml

from tests.support import KEY, cli

SOURCE = ["--repo", "https://example.com/acme/infra.git", "--branch", "main", "--backend", "s3://state"]
UID = "0f8fad5bd9cb469fa16570867728950e"
# It has every field that can be exposed.
BLUEPRINT = {
    "channel": "beta",
    "tags": {"team": "shop"},
    "vars": {"release": "1.10"},
    "addresses": {"office": "203.0.113.0/24"},
    "network": {"nat": "single"},
    "defaults": {"sshKeys": [KEY], "disk": "40gb"},
    "instances": {
        "web": {
            "count": 2,
            "size": "medium",
            "allow": {"office": 8080},
            "tags": {"tier": "front"},
            "userData": {"template": "web.sh"},
        },
        "db": {"count": 2, "size": "4cpu-16gb", "volumes": {"data": {"size": "100gb", "snapshots": True}}},
        "pool": {"scale": {"min": 1, "max": 3}},
    },
    "loadBalancers": {"site": {"to": "web", "public": True, "allow": {"internet": 80}, "health": "tcp:80"}},
}
EVERYTHING = [
    *("cloud", "region", "network", "network.nat", "addresses", "tags", "vars", "instances"),
    *(f"instances.web.{field}" for field in ("allow", "tags", "sshKeys", "userData")),
    *("instances.db.volumes.data.snapshots", "loadBalancers.site.allow"),
]


def offer(project, blueprint=BLUEPRINT, **config):
    """Writes the stack `prod`."""
    (project / "stacks/blueprints/web.sh").write_text("#!/bin/sh\necho {{ vars.release }}\n")
    (project / "stacks/blueprints/shop.yaml").write_text(yaml.safe_dump(blueprint))
    config = {"cloud": "aws", "region": "frankfurt", "include": "blueprints/shop.yaml"} | config
    (project / "stacks/Pulumi.prod.yaml").write_text(yaml.safe_dump({"config": config}))


def manifests(*options, stack="prod"):
    result = cli("crossplane", stack, *SOURCE, "--kind", "Shop", *options)
    assert result.exit_code == 0, result.output
    return list(yaml.safe_load_all(result.stdout))


def of_kind(documents, kind):
    [found] = (each for each in documents if each["kind"] == kind)
    return found


def schema_of(documents):
    [version] = of_kind(documents, "CompositeResourceDefinition")["spec"]["versions"]
    return version["schema"]["openAPIV3Schema"]


def leaves(schema, path=()):
    if schema.get("type") != "object":
        return {path: schema}
    inner = (leaves(each, (*path, key)) for key, each in schema["properties"].items())
    return {path: leaf for found in inner for path, leaf in found.items()}


def nested(values):
    """Turns `{"a.b": 1}` into `{"a": {"b": 1}}`."""
    top = {}
    for name, value in values.items():
        *parents, last = name.split(".")
        holder = top
        for key in parents:
            holder = holder.setdefault(key, {})
        holder[last] = value
    return top


def request(project, values, exposed=None, *, name="cart", uid=UID, destroys=True, **config):
    """Writes the file of a resource's stack as the operator would, with no API server in the way."""
    paths = [each.split(".") for each in (values if exposed is None else exposed)]
    text = json.dumps({"exposed": paths, "destroys": destroys, "spec": nested(values)})
    stack = f"prod_team-a_{name}_xr-{uid}"
    config["triptych:request"] = b64encode(text.encode()).decode()
    (project / f"stacks/Pulumi.{stack}.yaml").write_text(yaml.safe_dump({"config": config}))
    return stack
