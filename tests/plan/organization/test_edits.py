"""Edits to a tree that is live, as an export judges them. The engine's tests show that Pulumi is held alike."""

import shutil
from pathlib import Path
from random import Random

import pytest

from tests.plan.organization.trees import (
    GUID,
    LEVELS,
    SCOPE,
    chain,
    grown,
    new_account,
    refusals,
    tree,
    write,
)
from tests.rig.hierarchy import Hierarchy
from tests.support import on_each_cloud, snapshot
from triptych import TriptychError, export

pytestmark = pytest.mark.usefixtures("here")
TWO = {"one": None, "two": None}


def holding(parent, parents=TWO, names=None, **fields):
    return tree(parents, names, {parent: [new_account("audit-logs") | fields]})


@on_each_cloud
def test_reordering_changes_no_file(cloud):
    parents = TWO | {"three": "one", "four": "one"}
    accounts = [new_account(f"account-{n}") for n in range(7)]
    export(write(tree(parents, accounts={"two": accounts})), "module", cloud=cloud)
    before = snapshot("module")
    export(
        write(tree(dict(reversed(parents.items())), accounts={"two": accounts[::-1]})), "module", cloud=cloud
    )
    assert snapshot("module") == before


@on_each_cloud
def test_only_aws_refuses_a_move(cloud):
    other_root = {"aws": "ou-ab12-cd34ef56", "gcp": "folders/42", "azure": "other"}
    for after in (tree({"one": None, "two": "one"}), tree({"two": None}, id=other_root)):
        found = refusals(cloud, tree(TWO), after)
        assert found == ["'two' is deployed under 'r-ab12', and AWS cannot move an organizational unit"] * (
            cloud == "aws"
        )


@pytest.mark.parametrize("cloud", ["gcp", "azure"])
def test_a_move_that_could_be_too_deep_half_way_takes_two_steps(cloud):
    spine, last = chain(LEVELS[cloud] - 1), f"level-{LEVELS[cloud] - 1}"
    before = spine | {"branch": None, "leaf": "branch"}
    between = spine | {"branch": None, "leaf": None}
    after = spine | {"branch": last, "leaf": None}
    [message] = refusals(cloud, tree(before), tree(after))
    assert "moving 'branch' could take 'leaf' along" in message
    assert refusals(cloud, tree(before), tree(between)) == refusals(cloud, tree(between), tree(after)) == []


@pytest.mark.parametrize("cloud", ["gcp", "azure"])
def test_a_chain_can_be_turned_upside_down(cloud):
    ids = list(chain(3))
    assert refusals(cloud, tree(chain(3)), tree(dict(zip(ids, [*ids[1:], None], strict=True)))) == []


@on_each_cloud
def test_a_name_cannot_change_hands_in_one_step(cloud):
    before = tree({"old": None}, {"old": "Platform"})
    assert len(refusals(cloud, before, tree({"new": None}, {"new": "Platform"}))) == (cloud != "azure")
    swapped = tree(TWO, {"one": "two", "two": "one"})
    assert len(refusals(cloud, tree(TWO), swapped)) == 2 * (cloud != "azure")


def test_azure_cannot_change_the_case_of_an_id():
    assert refusals("azure", tree({"corp": None}), tree({"Corp": None})) == [
        "Azure cannot tell 'Corp' from 'corp'"
    ]


@pytest.mark.parametrize("cloud", ["gcp", "azure"])
@pytest.mark.slow
def test_an_edit_that_is_accepted_holds_in_any_order(cloud):
    """Plays random edits on the loopback servers' own rules, in orders that only respect each unit's parent."""
    random, ids, accepted = Random(1), [f"unit-{n}" for n in range(LEVELS[cloud] + 2)], 0
    for _ in range(40):
        before, after = (grown(random, random.sample(ids, len(ids) - 1), LEVELS[cloud]) for _ in range(2))
        if refusals(cloud, tree(before), tree(after)):
            continue
        accepted += 1
        for _ in range(20):
            live = Hierarchy("root", LEVELS[cloud])
            for parents in (before, after):
                pending = dict(parents)
                while pending:
                    id = random.choice([each for each, parent in pending.items() if parent not in pending])
                    live.place(id, "node", id, pending.pop(id) or "root")
    assert 5 < accepted < 35


@pytest.mark.parametrize(
    ("cloud", "change", "reason"),
    [
        ("aws", {"email": "other@example.com"}, "would make another account"),
        ("gcp", {"projectId": "other-project"}, "would make another project"),
        ("azure", {"billingScope": SCOPE + "0"}, "cannot change who pays"),
        ("aws", {"id": "renamed"}, "is deployed with the id 'audit-logs'"),
        ("gcp", {"id": "renamed", "projectId": "audit-logs"}, "is deployed with the id 'audit-logs'"),
    ],
)
def test_an_account_keeps_what_it_was_created_with(cloud, change, reason):
    [message] = refusals(cloud, holding("one"), holding("one", **change))
    assert reason in message


@on_each_cloud
def test_an_account_can_move_and_its_old_unit_can_then_go(cloud):
    at_once = refusals(cloud, holding("one"), holding("two", {"two": None}))
    assert len(at_once) == (cloud != "azure")
    shutil.rmtree("module")
    assert refusals(cloud, holding("one"), holding("two")) == []
    assert refusals(cloud, holding("two"), holding("two", {"two": None})) == []
    assert not Path("module/retained.tf").exists()


def test_a_subscription_cannot_leave_a_group_that_azurerm_is_updating():
    after = holding("two", names={"one": "Renamed"}, existing=GUID)
    [message] = refusals("azure", holding("one", existing=GUID), after)
    assert "azurerm would put it back" in message


def test_a_child_module_cannot_hold_a_new_subscription():
    with pytest.raises(TriptychError, match="could not keep azurerm from cancelling"):
        export(write(holding("one")), "module", cloud="azure", child=True, force=True)
    assert not Path("module").exists()
    assert export(write(holding("one", existing=GUID)), "module", cloud="azure", child=True)


def test_azurerm_is_told_not_to_cancel_even_once_the_tree_is_gone():
    export(write(holding("one")), "module", cloud="azure")
    Path("network.yaml").write_text("region: frankfurt\n")
    export("network.yaml", "module", cloud="azure")
    assert "prevent_cancellation_on_destroy = true" in Path("module/providers.tf").read_text()
    assert "from = azurerm_subscription.audit_logs" in Path("module/retained.tf").read_text()
