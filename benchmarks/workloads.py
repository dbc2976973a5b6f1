"""The descriptions and programs that the benchmarks time."""

import json
import shutil
import tempfile
from pathlib import Path

from harness import HERE, project

CLOUDS = {"aws": "AWS", "gcp": "GCP", "azure": "Azure"}
ROOMY_NETWORK = {"subnets": {"public": {"cidr": "10.0.64.0/18"}, "private": {"cidr": "10.0.128.0/17"}}}
_EXPORT = """
machines = {m.name: {"id": m.id, "privateIp": m.private_ip} for group in groups for m in group.machines}
pulumi.export("machines", machines)
"""
_COMPONENTS = """
import pulumi
from triptych import Instance, Network
network = Network("main", region="frankfurt")
groups = [Instance(name, network=network, **fields) for name, fields in {instances!r}.items()]
"""


def with_room_to_grow(cloud, machines):
    """Returns as many machines as leave room for ten times that. A network on Azure holds 4,000."""
    return min(machines, 400) if cloud == "azure" else machines


def one_group(count):
    return {"app": {"count": count}}


def in_groups(machines, groups):
    return one_group(machines) if groups == 1 else many_groups(groups, machines // groups)


def many_groups(groups, count=4):
    """Groups that differ, with rules between them, volumes and user data."""
    return {
        f"group{i}": {
            "count": count,
            "size": ["small", "large", "4cpu-16gb"][i % 3],
            "public": i % 5 == 0,
            "allow": {f"group{i - 1}": [22, 8000 + i]} if i else {},
            "volumes": {"data": "50gb"} if i % 2 else {},
            "userData": f"#!/bin/sh\necho {i}\n",
        }
        for i in range(groups)
    }


def many_rules(groups):
    """Single machines, each of which admits the 25 before it on two ports."""
    return {
        f"group{i}": {
            "allow": {f"group{j}": [2000 + 2 * j, f"udp/{5000 + j}"] for j in range(max(0, i - 25), i)}
        }
        for i in range(groups)
    }


def stack_file(cloud, instances, **more):
    blueprint = {"cloud": cloud, "region": "frankfurt", "instances": instances, **more}
    return project(_folder(), "import triptych\ntriptych.program()", {"include": "bench.yaml"}, blueprint)


def web(cloud):
    """The blueprint that `triptych init` writes, with its conventions."""
    folder = stack_file(cloud, {})
    shutil.copytree(HERE.parent / "stacks/blueprints", folder / "stacks/blueprints")
    shutil.copy(HERE.parent / f"stacks/Pulumi.{cloud}.yaml", folder / "stacks/Pulumi.bench.yaml")
    return with_policies(folder)


def with_policies(folder):
    shutil.copytree(HERE.parent / "policies", folder / "policies")
    return folder


def components(cloud, instances):
    arguments = {
        name: {key.replace("userData", "user_data"): value for key, value in fields.items()}
        for name, fields in instances.items()
    }
    return project(_folder(), _COMPONENTS.format(instances=arguments) + _EXPORT, _config(cloud))


def by_hand(cloud, instances):
    folder = project(_folder(), (HERE / f"handwritten/{cloud}.py").read_text(), _config(cloud))
    (folder / "stacks/groups.json").write_text(json.dumps(instances))
    return folder


def bare(cloud, count):
    return project(_folder(), (HERE / "programs/floor.py").read_text(), _config(cloud) | {"count": count})


def _config(cloud):
    return {"cloud": cloud} | ({"aws:region": "eu-central-1"} if cloud == "aws" else {})


def _folder():
    return Path(tempfile.mkdtemp())
