"""A tree's life on the Pulumi engine, in the sandbox."""

from contextlib import closing
from random import Random

import pytest

from tests.plan.organization.trees import (
    ACCOUNT,
    LEVELS,
    PLACEMENT,
    UNIT,
    chain,
    grown,
    new_account,
    parents_sent,
    tree,
)
from tests.support import first_on, write_stack
from triptych import TriptychError
from triptych.automation import Stack
from triptych.sandbox import Sandbox
from triptych.sandbox.provider.store import Store
from triptych.sandbox.storage import cloud_file

pytestmark = pytest.mark.engine


@first_on("aws")
def test_a_tree_goes_up_changes_and_comes_down_without_its_accounts(cloud, new_project):
    def describe(parents, accounts, names=None, **more):
        write_stack(new_project, "tree", cloud=cloud, organization=tree(parents, names, accounts), **more)
        return Stack("tree", sandbox=True, policies=False)

    parents = grown(Random(1), [f"unit-{n}" for n in range(15)], LEVELS[cloud]) | chain(LEVELS[cloud])
    parents |= {"home": None, "upper": None, "lower": "upper"}
    moving, leaving = new_account("moving"), new_account("leaving")
    stack = describe(parents, {"home": [moving, leaving]})
    ids = stack.up().outputs["organization"]
    assert parents_sent(cloud, stack.resources(), ids) == parents | {"moving": "home", "leaving": "home"}
    accounts = {each.id for each in stack.resources() if each.type == ACCOUNT[cloud]}

    swapped = parents | {"lower": None, "upper": "lower"}
    refused = {"aws": (swapped, moving), "gcp": (parents, moving | {"projectId": "another"})}
    tried, account = refused.get(cloud, (parents, moving | {"name": "Another"}))
    reason = {"aws": "cannot move", "gcp": "another project", "azure": "only when it creates it"}[cloud]
    with pytest.raises(TriptychError, match=reason):
        describe(tried, {"home": [account, leaving]}).up()

    parents = dict(reversed((parents if cloud == "aws" else swapped).items()))
    tags = {"team": "core"} if cloud == "azure" else {}
    result = describe(parents, {"level-1": [moving]}, {"unit-3": "Renamed"}, tags=tags).up(
        allow_destructive=True
    )
    expected = {("update", UNIT[cloud], "unit-3"), ("delete", ACCOUNT[cloud], "leaving")}
    if cloud != "aws":
        expected |= {("update", UNIT[cloud], "lower"), ("update", UNIT[cloud], "upper")}
    if cloud == "azure":
        expected |= {("replace", PLACEMENT, "moving"), ("delete", PLACEMENT, "leaving")}
    else:
        expected |= {("update", ACCOUNT[cloud], "moving")}
    assert {(change.op, change.type, change.name) for change in result.changes} == expected
    assert result.outputs["organization"] == {id: ids[id] for id in ids if id != "leaving"}
    assert parents_sent(cloud, stack.resources(), ids) == parents | {"moving": "level-1"}
    assert any("'leaving' leaves the stack, and stays open" in warning for warning in result.warnings)
    assert any("cannot retag the subscription 'moving'" in each for each in result.warnings) == bool(tags)

    stack.destroy()
    assert stack.resources() == []
    with closing(Store(cloud_file(Sandbox(new_project).home))) as left, left.transaction():
        assert all(left.get(account) for account in accounts)
        units = {id for id in parents if left.get(ids[id])}
    assert units == (set() if cloud == "azure" else {"home", "level-1"})
