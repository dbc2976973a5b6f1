"""The export against what the Pulumi engine was given. docs/terraform.md explains the same differences."""

import json
import re
from copy import deepcopy

import pulumi
import pytest

from tests.terraform.addresses import block_of
from tests.terraform.blueprints import triptych
from tests.terraform.evidence import (
    DIFFERENCES,
    additions,
    address_of,
    arguments,
    differences,
    flatten,
    twins,
)
from triptych import testing

pytestmark = [pytest.mark.terraform, pytest.mark.engine]

# What azurerm sends unasked, where azure-native leaves the choice to Azure. False and empty values aside.
AZURERM_DEFAULTS = {
    *(("accessTier", "Hot"), ("allowSharedKeyAccess", True), ("dnsEndpointType", "Standard")),
    *(("isLocalUserEnabled", True), ("keySource", "Microsoft.Storage"), ("keyType", "Service")),
    *(("publicNetworkAccess", "Enabled"), ("tier", "Standard"), ("type", "EncryptionAtRestWithPlatformKey")),
    *(("allowExtensionOperations", True), ("assessmentMode", "ImageDefault"), ("patchMode", "ImageDefault")),
    *(("extensionsTimeBudget", "PT1H30M"), ("osType", "Linux"), ("priority", "Regular"), ("type", "None")),
    *(("provisionVMAgent", True), ("primary", True), ("idleTimeoutInMinutes", 4), ("tier", "Regional")),
    *(("privateEndpointVNetPolicies", "Disabled"), ("protectionMode", "VirtualNetworkInherited")),
    *(("mode", "Manual"), ("isolationScope", "None")),
    *(("privateIPAddressVersion", "IPv4"), ("publicIPAddressVersion", "IPv4")),
}
CHOSEN_OUTPUTS = (
    "id",
    "privateIp",
    "publicIp",
    "volumes",
    "devices",
    "host",
    "ids",
    "natAddresses",
    "source",
)


def found_differences(twin):
    return set(differences(twin.inputs, twin.values, twin.type))


def in_the_sandbox(lookups):
    """{moto's image: the sandbox's} for each of Terraform's lookups."""

    def look_up():
        for each in lookups:
            question = {"region": each["region"], "owners": each["owners"], "filters": each["filter"]}
            pulumi.export(each["id"], pulumi.runtime.invoke("aws:ec2/getAmi:getAmi", question).value["id"])

    return testing.run(look_up).outputs


def test_every_input_reaches_the_provider(cloud, stack, applied):
    pairs = list(twins(stack, applied))
    assert set().union(*map(found_differences, pairs)) == DIFFERENCES[cloud].keys()
    if cloud == "aws":
        lookups = [each["attributes"] for at, each in applied.instances.items() if "data.aws_ami." in at]
        images = {twin.values["ami"]: twin.inputs["ami"] for twin in pairs if twin.type == "Instance"}
        assert in_the_sandbox(lookups) == images


def test_terraform_sets_nothing_more(cloud, stack, applied):
    blocks = {
        each["address"]: each for each in applied.first_plan.json["configuration"]["root_module"]["resources"]
    }
    added = set()
    for twin in twins(stack, applied):
        if cloud == "azure":
            sent = flatten(applied.requests[applied.instances[twin.address]["attributes"]["id"]][0].body) | {
                "name": None
            }  # it repeats the URL
        else:
            sent = arguments(blocks[block_of(twin.address)]["expressions"])
        added |= {(name, value) for name, value in additions(twin.inputs, sent) if value}
    # On AWS, `user_data` is a null that is marked sensitive, so that no plan prints what an import read into it.
    assert added == {"aws": {("user_data", True)}, "gcp": set(), "azure": AZURERM_DEFAULTS}[cloud]


def leaves(value, path):
    """(path, container, key) for each plain value."""
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        inner = f"{path}.{key}" if isinstance(value, dict) else path
        yield from leaves(each, inner) if isinstance(each, dict | list) else [(inner, value, key)]


def test_a_difference_planted_in_any_input_is_found(cloud, stack, applied):
    planted = 0
    for twin in deepcopy(list(twins(stack, applied))):
        for path, container, key in leaves(twin.inputs, twin.type):
            if path not in DIFFERENCES[cloud]:
                value = container[key]
                container[key] = not value if isinstance(value, bool) else value + type(value)(1)
                assert found_differences(twin) - DIFFERENCES[cloud].keys(), path
                container[key] = value
                planted += 1
    assert planted > 5 * len(stack.resources)


def test_terraform_waits_for_all_that_pulumi_does(stack, applied):
    """On Azure a resource is whole once its associations exist, and those count as part of it."""
    addresses = {each["urn"]: address_of(each, applied) for each in stack.resources}
    parts = {address: {address} for address in addresses.values()}

    def id_of(address):
        return applied.instances[address]["attributes"]["id"]

    for at in applied.instances:
        if at.startswith("azurerm_") and at not in parts:
            holders = [held for held in parts if re.match(rf"{id_of(held)}($|[/|])", id_of(at))]
            parts[max(holders, key=lambda held: len(id_of(held)))].add(at)

    def before(address):
        """The state names whole blocks, and an instance waits for all of each."""
        blocks = applied.instances[address].get("dependencies", [])
        return {at for at in applied.instances if block_of(at) in blocks}

    checked = 0
    for resource in stack.resources:
        address = addresses[resource["urn"]]
        for needed in (addresses[urn] for urn in resource.get("dependencies", [])):
            # A resource does not wait for what its association is there to join it to.
            joins = [
                part for part in parts[address] if needed not in before(address) and needed in before(part)
            ]
            # azurerm locks the network for each write, so a subnet need not wait for another's associations.
            are_subnets = all(each.startswith("azurerm_subnet.") for each in (address, needed))
            awaited = {needed} if are_subnets else parts[needed]
            assert awaited <= before(joins[0] if joins else address), (address, needed)
            checked += 1
    assert checked > len(stack.resources)


def test_outputs_are_the_same(cloud, stack, applied):
    def shape(value, chosen=False):
        """What a cloud chooses is only there or not. So is a device's path, which on AWS holds an id."""
        if isinstance(value, dict):
            return {key: shape(each, chosen or key in CHOSEN_OUTPUTS) for key, each in value.items()}
        if isinstance(value, list):
            return [shape(each, chosen) for each in value]
        return bool(value) if chosen else value

    # A module has no output that would be empty.
    ours, theirs = shape({name: each for name, each in stack.outputs.items() if each}), shape(applied.outputs)
    assert ours == theirs
    assert cloud != "gcp" or stack.outputs["groups"] == applied.outputs["groups"]  # A tag is no id.
    assert (
        cloud == "aws"
        or stack.outputs["machines"]["db-0"]["devices"] == applied.outputs["machines"]["db-0"]["devices"]
    )
    assert theirs["machines"]["web-1"]["publicIp"] and not theirs["machines"]["db-0"]["publicIp"]


def test_compare_lists_what_each_tool_really_holds(cloud, stack, applied):
    rows = json.loads(triptych("compare", stack.file, "--cloud", cloud, "--json"))["resources"]
    lookups = [row for row in rows if (row["terraform"] or "").startswith("data.")]
    listed = {
        (row["type"], row["name"]): row["terraform"] for row in rows if row["type"] and row not in lookups
    }
    assert listed == {
        **{(each["type"], each["name"]): address_of(each, applied) for each in stack.resources},
        **{(each["type"], each["name"]): None for each in stack.components},
    }
    named = sorted(row["terraform"] for row in rows if row["terraform"])
    # A block that exists only in the state has one row for all its instances.
    blocks = {at for at in named if at.startswith("terraform_data.")}
    assert named == sorted({block_of(at) if block_of(at) in blocks else at for at in applied.instances})
    assert all(row["note"] for row in rows if row in lookups or not (row["type"] and row["terraform"]))

    lines = [
        " ".join(line.split()) for line in triptych("compare", stack.file, "--cloud", cloud).splitlines()
    ]
    for row in rows:
        note = None if row["type"] and row["terraform"] else row["note"]
        assert " ".join(filter(None, [row["type"], row["name"], row["terraform"], note])) in lines
