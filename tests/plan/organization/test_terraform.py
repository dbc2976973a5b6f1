"""The export, applied by the real providers against the loopback servers.

azurerm sleeps 90 seconds to create a subscription or to take one out of a group, so those are only planned.
"""

from random import Random

import pytest

from tests.plan.organization.trees import GROUPS, GUID, LEVELS, ROOTS, chain, grown, new_account, tree, write
from tests.rig import clouds
from tests.rig.tofu import TofuError
from tests.support import first_on
from triptych import export

pytestmark = pytest.mark.terraform


def parents_held(cloud, server, ids):
    by_cloud_id = {cloud_id.removeprefix(GROUPS): id for id, cloud_id in ids.items()} | {ROOTS[cloud]: None}
    members = server.hierarchy.items()
    return {
        by_cloud_id[cloud_id]: by_cloud_id[member.parent]
        for cloud_id, member in members
        if member.alive and member.parent and cloud_id in by_cloud_id
    }


@first_on("azure")
def test_a_tree_applies_changes_and_keeps_its_account(cloud, here):
    def describe(parents, accounts, **names):
        labels = {id: f"Unit {number}" for number, id in enumerate(sorted(generated))} | names
        export(write(tree(parents, labels, {"home": accounts}), tags={"team": "core"}), "module", cloud=cloud)

    generated = grown(Random(2), ["a-b", "a_b", "a.b", "a--b", "1(a)", "For", "b", "c", "d"], LEVELS[cloud])
    parents = (
        generated | chain(LEVELS[cloud]) | {"home": None, "gone": None, "upper": "gone", "lower": "upper"}
    )
    account = new_account("audit-logs", existing={"azure": GUID, "default": None})
    with clouds.cloud(cloud) as server:
        if cloud == "azure":
            server.add_account(GUID)
        describe(parents, [account])
        tofu = server.tofu("module").init()
        tofu.check_format()
        tofu.apply()
        ids = tofu.output()["organization"]
        assert parents_held(cloud, server, ids) == parents | {"audit-logs": "home"}
        assert tofu.plan().changes == {}
        if cloud != "azure":
            with pytest.raises(TofuError, match="prevent_destroy"):
                tofu.destroy("-refresh=false")

        # On GCP and Azure a parent and its child change places, while the unit that held them goes.
        del parents["gone"], parents["upper"], parents["lower"]
        parents |= {} if cloud == "aws" else {"lower": None, "upper": "lower"}
        name = "Renamed" if cloud == "gcp" else 'R&D "${path.root}" %{ if'
        describe(parents, [account] * (cloud == "azure"), b=name)
        tofu.apply()
        assert parents_held(cloud, server, ids) == parents | {"audit-logs": "home"}
        assert server.hierarchy[ids["b"].removeprefix(GROUPS)].name == name
        assert any("audit_logs" in address for address in tofu.state()) == (cloud == "azure")

        if cloud == "azure":
            describe(parents, [account, new_account("brand-new")], b=name)
            assert tofu.plan(refresh=False).changes == {
                "azurerm_subscription.brand_new": ["create"],
                "azurerm_management_group_subscription_association.brand_new": ["create"],
            }
