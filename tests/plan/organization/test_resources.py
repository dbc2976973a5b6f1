"""What Pulumi is asked for, from a stack file and from Python."""

import json
import re
from pathlib import Path

import pulumi
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.plan.organization.trees import (
    ACCOUNT,
    GUID,
    PLACEMENT,
    ROOTS,
    UNIT,
    chain,
    forests,
    new_account,
    parents_sent,
    tree,
    write,
)
from tests.support import MACHINE, cloud_resources, dependencies, deploy, on_each_cloud
from triptych import Organization, TriptychError, export
from triptych.testing import run

PARENTS = {"one": None, "two": "one", "spare": None}
ACCOUNTS = {"two": [new_account("inner-account")], None: [new_account("top-account")]}
TREE = tree(PARENTS, accounts=ACCOUNTS)


@on_each_cloud
@settings(max_examples=10)
@given(st.data())
@pytest.mark.slow
def test_every_node_of_a_generated_tree_has_its_parent(cloud, data):
    parents = data.draw(forests(cloud))
    names = {id: f"Unit {number}" for number, id in enumerate(parents)}
    home = data.draw(st.sampled_from([None, *parents]))
    result = deploy(
        cloud, region=None, organization=tree(parents, names, {home: [new_account("an-account")]})
    )
    assert parents_sent(cloud, result.resources, result.outputs["organization"]) == parents | {
        "an-account": home
    }


@on_each_cloud
def test_a_tree_alone_makes_nothing_else_and_can_also_stand_beside_machines(cloud):
    alone = deploy(cloud, region=None, organization=tree(PARENTS))
    assert {each.type for each in cloud_resources(alone)} == {UNIT[cloud]}
    beside = deploy(cloud, organization=tree(PARENTS), instances={"web": {}})
    assert beside.one(MACHINE[cloud], "web-0")
    # Another provider would replace them.
    assert [
        (each.urn, (each.provider or "").rpartition("::")[0]) for each in beside.of_type(UNIT[cloud])
    ] == [(each.urn, (each.provider or "").rpartition("::")[0]) for each in alone.of_type(UNIT[cloud])]


@on_each_cloud
def test_accounts_and_what_must_hold_them_are_never_deleted(cloud):
    result = deploy(cloud, organization=TREE)
    retained = {(each.type, each.name) for each in cloud_resources(result) if each.retain_on_delete}
    holders = set() if cloud == "azure" else {(UNIT[cloud], "one"), (UNIT[cloud], "two")}
    assert retained == holders | {(ACCOUNT[cloud], "inner-account"), (ACCOUNT[cloud], "top-account")}


def test_an_existing_subscription_is_only_placed():
    result = deploy("azure", organization=tree(PARENTS, accounts={"two": [{"id": "logs", "existing": GUID}]}))
    placement = result.one(PLACEMENT, "logs")
    assert placement.inputs == {"groupId": "two", "subscriptionId": GUID}
    assert result.one(UNIT["azure"], "two") in dependencies(result, placement)
    assert not result.of_type(ACCOUNT["azure"])
    assert result.outputs["organization"]["logs"] == GUID


def test_aws_is_asked_for_five_accounts_at_once_at_most():
    result = deploy("aws", organization=tree({}, accounts={None: [new_account(f"a{n}") for n in range(12)]}))
    accounts = result.of_type(ACCOUNT["aws"])
    waited_for = [urn for account in accounts for urn in account.dependencies]
    assert len(set(waited_for)) == len(waited_for) == 12 - 5


def test_six_levels_on_aws_are_refused_before_anything_is_registered():
    def program():
        with pytest.raises(TriptychError, match="'level-6' is 6 levels deep, and AWS allows 5"):
            Organization("acme", **tree(chain(6)))

    assert run(program, config={"cloud": "aws"}).resources == []


@on_each_cloud
def test_the_component_asks_for_what_a_stack_file_does(cloud, here):
    Path("own.json").write_text(json.dumps(TREE))

    def program():
        pulumi.export("organization", Organization("acme", file="own.json", tags={"team": "core"}).ids)

    def summary(result):
        assert parents_sent(cloud, result.resources, result.outputs["organization"]) == PARENTS | {
            "inner-account": "two",
            "top-account": None,
        }
        return [
            (each.type, each.name.removeprefix("acme-"), sorted(each.inputs), each.ignore_changes)
            for each in cloud_resources(result)
        ]

    from_file = deploy(cloud, organization=TREE, tags={"team": "core"})
    assert summary(run(program, config={"cloud": cloud})) == summary(from_file)


def test_the_parent_may_be_an_output():
    def program(root):
        account = {"id": "some-project", "billing_account": pulumi.Output.from_input("012345-6789AB-CDEF01")}
        children = [{"id": "one", "accounts": [account]}]
        Organization("acme", cloud="gcp", id=pulumi.Output.from_input(root), children=children)

    assert run(lambda: program(ROOTS["gcp"])).one(UNIT["gcp"], "acme-one").inputs["parent"] == ROOTS["gcp"]
    with pytest.raises(TriptychError, match="cannot be a parent on GCP"):
        run(lambda: program("nonsense"))


def test_python_data_that_holds_itself_is_refused():
    unit = {"id": "one", "children": []}
    unit["children"].append(unit)
    with pytest.raises(TriptychError, match="itself"):
        run(lambda: Organization("acme", cloud="aws", id="r-ab12", children=[unit]))


def test_golden_names(here):
    """A changed line replaces a user's unit."""
    golden = {
        "a-b": "a-b",
        "A-b": "a-b--b05dd069",
        "a_b": "a-b--648fa9b3",
        "a--b": "a-b--90827a2e",
        "1(a)": "id-1-a--57cb580f",
    }
    organization = tree(dict.fromkeys(golden), {id: f"{n} {id}" for n, id in enumerate(golden)})
    result = deploy("aws", organization=organization)
    assert {each.inputs["name"][2:]: each.name for each in result.of_type(UNIT["aws"])} == golden
    export(write(organization), "module", cloud="aws")
    blocks = re.findall(r'" "(\w+)" {\n +name += "\d (.*)"', Path("module/organization.tf").read_text())
    assert {id: label for label, id in blocks} == {id: name.replace("-", "_") for id, name in golden.items()}
