"""Names and ranges are public: a change to one replaces a user's infrastructure."""

import os
import re
from ipaddress import ip_network
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import EXAMPLES, ROOT, SUBNET, cloud_resources, deploy, image_of, on_each_cloud

NAMES = st.from_regex(r"[b-f][a-z0-9]{0,2}(-[a-z0-9]{1,2})?", fullmatch=True) | st.from_regex(
    r"a-very-long-name-that-differs-at-its-[a-z0-9]{1,3}", fullmatch=True
)
STACKS = st.from_regex(r"[A-Za-z0-9_.-]{1,40}", fullmatch=True) | st.sampled_from(
    ["sg", "1", "_", "a-b", "a.b"]
)
# From the clouds' own rules: RFC 1035 on GCP, and Azure's and AWS's strictest among these resources.
LEGAL = {
    "aws": r"(?!sg-)[\w+=,.@-]{1,64}",
    "gcp": r"[a-z]([-a-z0-9]{0,61}[a-z0-9])?",
    "azure": r"[A-Za-z0-9]([\w.-]{0,62}\w)?",
}


def physical_name(resource):
    """None for what is named only inside its parent, or not at all."""
    kind = resource.type.rpartition(":")[2]
    if resource.type.startswith("aws"):
        return (
            resource.inputs.get("tags", {}).get("Name")
            or (kind != "RolePolicy" and resource.inputs.get("name"))
            or None
        )
    return (
        None
        if kind in ("Subnet", "RoleAssignment")
        else resource.inputs.get("accountId") or resource.outputs.get("name")
    )


def physical_names(result):
    named = ((resource, physical_name(resource)) for resource in cloud_resources(result))
    return {(resource.type, resource.name): name for resource, name in named if name}


def ranges(result, cloud):
    return {
        subnet.name: ip_network(
            next(
                subnet.inputs[key]
                for key in ("cidrBlock", "ipCidrRange", "addressPrefix")
                if key in subnet.inputs
            )
        )
        for subnet in result.of_type(SUBNET[cloud])
    }


@st.composite
def networks(draw):
    cidr = ip_network(f"10.{draw(st.integers(0, 255))}.0.0/{draw(st.integers(16, 21))}")
    blocks = draw(st.lists(st.sampled_from(list(cidr.subnets(5))[4:]), min_size=1, max_size=3, unique=True))
    names = draw(st.lists(NAMES, min_size=len(blocks), max_size=len(blocks), unique=True))
    accesses = st.sampled_from(["public", "private", "isolated"])
    return {
        "cidr": str(cidr),
        "subnets": {
            n: {"cidr": str(b), "access": draw(accesses)} for n, b in zip(names, blocks, strict=True)
        },
    }


@on_each_cloud
@settings(max_examples=12)
@given(networks(), st.integers(1, 5), st.sampled_from(["frankfurt", "oregon", "tokyo"]))
@pytest.mark.slow
def test_subnets_never_overlap_or_move(cloud, network, count, region):
    everything = ranges(
        deploy(cloud, region=region, network=network, instances={"app": {"count": count}}), cloud
    )
    assert all(cidr.subnet_of(ip_network(network["cidr"])) for cidr in everything.values())
    assert not any(first.overlaps(second) for first, second in combinations(everything.values(), 2))
    fewer = network | {"subnets": dict(list(network["subnets"].items())[1:])}
    assert ranges(deploy(cloud, region=region, network=fewer), cloud).items() < everything.items()


def test_a_subnet_is_cut_in_four_on_aws_whatever_is_in_use():
    assert {name: str(cidr) for name, cidr in ranges(deploy("aws"), "aws").items() if "private" in name} == {
        "main-private-1": "10.0.16.0/22",
        "main-private-2": "10.0.20.0/22",
        "main-private-3": "10.0.24.0/22",
    }


@on_each_cloud
@settings(max_examples=12)
@given(
    st.lists(st.tuples(STACKS, STACKS), min_size=2, max_size=2, unique=True),
    st.lists(NAMES, min_size=2, max_size=3, unique=True),
)
@pytest.mark.slow
def test_physical_names_are_legal_distinct_and_stable(cloud, stacks, groups):
    def names(project, stack, groups, count):
        group = {
            "count": count,
            "public": True,
            "volumes": {groups[0]: "20gb"},
            "allow": {groups[0]: 22, "internet": 80},
        }
        network = {"flowLogs": True, "nat": "single"}
        return physical_names(
            deploy(
                cloud, project=project, stack=stack, network=network, instances=dict.fromkeys(groups, group)
            )
        )

    first, second = (names(*stack, groups, 2) for stack in stacks)
    in_one_account = [(kind, name.lower()) for found in (first, second) for (kind, _), name in found.items()]
    assert len(set(in_one_account)) == len(in_one_account)
    assert all(re.fullmatch(LEGAL[cloud], name) for name in (*first.values(), *second.values()))
    assert names(*stacks[0], groups[:1], 1).items() < first.items()


@pytest.mark.parametrize(
    "twins",
    [
        [("a-b", "c"), ("a", "b-c")],
        [("shop", "Prod"), ("shop", "prod")],
        [("a" * 30 + "1", "s"), ("a" * 30 + "2", "s")],
    ],
)
def test_stacks_whose_names_look_alike_do_not_collide(twins):
    first, second = (physical_names(deploy("gcp", project=project, stack=stack)) for project, stack in twins)
    assert set(first.values()).isdisjoint(second.values())


@on_each_cloud
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda file: file.stem)
@pytest.mark.slow
def test_golden_plans(cloud, example):
    result = deploy(cloud, region=None, include=str(example))
    subnets, lines = ranges(result, cloud), []
    for resource in result.resources:
        facts = [physical_name(resource) if resource in cloud_resources(result) else None]
        facts += [subnets.get(resource.name) if resource.type == SUBNET[cloud] else None]
        if (machine := result.outputs["machines"].get(resource.name)) and machine["id"] == resource.id:
            tags = resource.inputs["labels" if cloud == "gcp" else "tags"]
            facts += [machine["type"], machine["zone"], tags["triptych-build"]]
            facts += [cloud != "aws" and image_of(cloud, resource.inputs)]
        facts += [resource.inputs.get("deviceName")]
        facts += [
            f"lun {disk['lun']:.0f}"
            for disk in resource.inputs.get("storageProfile", {}).get("dataDisks", [])
        ]
        lines.append("  ".join(map(str, filter(None, [resource.urn.split("::", 2)[2], *facts]))))
    plan, golden = "\n".join(sorted(lines)) + "\n", ROOT / "tests/golden" / f"{example.stem}.{cloud}.txt"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(plan)
    assert plan == golden.read_text(), (
        "A changed line replaces a user's resource. For new lines only: UPDATE_GOLDEN=1"
    )
