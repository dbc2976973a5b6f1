"""Changes made behind Pulumi's back, as plain `pulumi refresh` and `pulumi up` meet them."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.changes import wiring
from tests.changes.live import Live
from tests.support import MACHINE, VOLUME, cli, on_each_cloud
from triptych.sandbox import Console, Sandbox

pytestmark = pytest.mark.engine

GROUPS = {
    "web": {"count": 2, "public": True, "allow": {"internet": 443}, "tags": {"team": "a"}},
    "db": {"count": 2, "volumes": {"data": "100gb"}},
}
LARGER = {"aws": "m6a.large", "gcp": "e2-standard-2", "azure": "Standard_D2as_v5"}


def by_hand(*arguments):
    result = cli("sandbox", *arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def state(live, token, name):
    resources = json.loads(live.pulumi("stack", "export", "--show-secrets").stdout)["deployment"]["resources"]
    return next(each for each in resources if each["type"] == token and each["urn"].endswith(f"::{name}"))


@on_each_cloud
@pytest.mark.thorough
def test_a_refresh_finds_what_was_done_and_the_next_up_undoes_it(cloud, new_project):
    live = Live(new_project, cloud, instances=GROUPS)
    live.up()
    before, tags = live.machines, "effectiveLabels" if cloud == "gcp" else "tags"

    said = by_hand(
        "set", cloud, "web-0", "size=large", "tags.team=b", "tags.owner=ann", "allow.internet=3389"
    )
    assert LARGER[cloud] in said
    by_hand("set", cloud, "db-0", "volumes.data=200gb", "disk=40gb")
    by_hand("delete", cloud, "db-0")
    by_hand("delete", cloud, "db-1-data")
    assert wiring.attached_volumes(live) == {}
    live.refresh()

    web = state(live, MACHINE[cloud], "web-0")
    assert LARGER[cloud] in str(web["inputs"])
    found = json.loads(web["outputs"][tags]["plaintext"]) if cloud == "gcp" else web["outputs"][tags]
    assert {"team": "b", "owner": "ann"}.items() < found.items()
    assert ("ann" in web["inputs"].get("labels", web["inputs"]["tags"]).values()) == (cloud == "azure")

    live.groups["db"]["volumes"]["data"] = "200gb"
    assert "'data' of db-1 is gone, and would come back empty" in live.refusal()
    live.groups["db"]["protect"] = False
    steps = live.up()
    machines = {"web-0": "update", "db-0": "create"} | ({} if cloud == "aws" else {"db-1": "update"})
    assert live.machine_steps(steps) == machines
    assert {step for step in steps if step.type == VOLUME[cloud]} == {("create", VOLUME[cloud], "db-1-data")}
    assert sorted(wiring.attached_volumes(live).values()) == ["db-0", "db-1"]
    assert live.machines["db-0"] | {"id": None} == before["db-0"] | {"id": None}
    left = str([(each.inputs, each.computed.get(tags)) for each in live.resources()])
    assert "'3389'" not in left
    assert ": 3389" not in left
    assert ("'ann'" in left) == (cloud == "gcp")  # its provider leaves others' labels alone


@pytest.mark.thorough
def test_a_new_gcp_rule_is_unseen_and_holds_up_its_network_and_mistakes_change_nothing(new_project):
    live = Live(new_project, "gcp", instances={"web": GROUPS["web"]})
    assert "Run `triptych up gcp --sandbox`" in cli("sandbox", "delete", "gcp", "web-0").stderr
    live.up()
    before = live.resources()
    for arguments, says in [
        ("gpc web-0 size=large", "there is no stack 'gpc'"),
        ("gcp wev-0 size=large", "Did you mean 'web-0'?"),
        ("gcp web-0 tags.a=b sise=large", "Did you mean 'size'?"),
        ("gcp web-0 size=m6a.large", "It is a type of aws"),
        ("gcp web-0 type=t2a-standard-1", "cannot become t2a-standard-1 in place"),
        ("gcp web-0 disk=20gb", "cannot shrink from 30gb to 20gb"),
        ("gcp web-0 volumes.data=20gb", "has no volume 'web-0-data'"),
        ("gcp web-0 tags.Owner=Ann", "lower-case"),
        ("gcp web-0 allow.office=22", "'office' is not an IPv4 range"),
        ("gcp web-0 allow.internet=ssh", "'ssh' is not a port"),
    ]:
        result = cli("sandbox", "set", *arguments.split())
        assert (result.exit_code, says in result.stderr) == (1, True), result.stderr
    assert cli("sandbox", "set", "gcp", "web-0", "size").exit_code == 2
    assert live.resources() == before

    rule = by_hand("set", "gcp", "web-0", "allow.203.0.113.0/24=22").split()[1]
    assert live.refresh() == set()
    assert f"is still in use by {rule}" in live.pulumi("destroy", "--yes", "--skip-preview").stdout
    by_hand("delete", "gcp", rule)
    assert live.pulumi("destroy", "--yes", "--skip-preview").returncode == 0
    assert live.resources() == []


def test_a_create_can_be_made_to_fail_once_or_to_stall(new_project):
    live, console = Live(new_project, "aws", instances={"db": {}}), Console(Sandbox(), "aws")
    console.fail_create("db-0")
    assert "the cloud failed to create it" in live.failure()
    assert (len(live.resources("ec2.NetworkInterface")), live.resources("ec2.Instance")) == (1, [])

    with ThreadPoolExecutor(1) as pool:
        with console.stall_create("db-0") as wait:
            running = pool.submit(live.up)
            wait()
            assert (len(live.resources("ec2.Instance")), running.done()) == (1, False)
        assert live.machine_steps(running.result()) == {"db-0": "create"}
