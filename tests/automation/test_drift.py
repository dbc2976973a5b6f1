"""Changes made by hand in the sandbox's cloud, found by `drift` and undone by `reconcile`."""

import json
import subprocess
from base64 import b64encode

import pytest

from tests.automation.stacks import GROUPS, Rehearsal, in_cloud, refusal
from tests.support import MACHINE, VOLUME, cli, first_on, on_each_cloud
from triptych.automation import CancelledError, Change, DestructiveChangeError, SpecError, Stack, Started
from triptych.sandbox import Console

pytestmark = pytest.mark.engine

CANARY = "sandbox-placeholder"  # what every `secure:` value is in the sandbox
SIZES = {
    "aws": ("t3.small", "t3.medium"),
    "gcp": ("e2-small", "e2-medium"),
    "azure": ("Standard_B1ms", "Standard_B2s"),
}


def found(drift):
    return {(each.resource, each.field) for each in drift}


@first_on("azure")
def test_a_size_a_deletion_and_an_open_port_are_reported_and_repaired(cloud, new_project):
    (new_project / "stacks/boot.sh").write_text("#!/bin/sh\necho {{ secrets.token }}\n")
    small, large = SIZES[cloud]
    web = GROUPS["web"] | {"size": small, "userData": {"template": "boot.sh"}}
    live = Rehearsal(new_project, cloud, GROUPS | {"web": web}, secrets={"token": {"secure": "v1:x"}})
    live.stack.up()
    volumes = in_cloud(VOLUME[cloud]).keys()
    live.console.set("web-0", {"size": large, "allow.internet": "3389"})
    live.console.delete("db-0")
    state, cloud_before = live.state_files(), in_cloud()

    status, report = live.command("drift")
    assert (live.state_files(), in_cloud()) == (state, cloud_before)
    assert (status, report["pending"]) == (3, [])
    rules = "web-from-internet" if cloud == "gcp" else "web-rules"
    drift = {
        (each["resource"], each["field"]): (each["expected"], each["actual"]) for each in report["drift"]
    }
    assert (drift.pop(("db-0-data", "resource"), None) is not None) == (cloud == "aws")  # its attachment
    expected, actual = drift.pop((rules, "allow"))
    assert set(actual) - set(expected) == {"tcp/3389 from 0.0.0.0/0"}
    assert "tcp/443 from 0.0.0.0/0" in expected
    assert drift == {("web-0", "size"): (small, large), ("db-0", "resource"): ("present", "deleted")}

    saved = live.state_files()
    outage = refusal(DestructiveChangeError, live.stack.reconcile)
    assert "stop every machine of 'web' at once, because of size" in str(outage)
    assert live.state_files() == saved

    repair = live.stack.reconcile(allow_destructive=True)
    assert found(repair.repaired) == {(each["resource"], each["field"]) for each in report["drift"]}
    machines = json.dumps(list(in_cloud(MACHINE[cloud]).values()))
    assert (len(in_cloud(MACHINE[cloud])), small in machines, large in machines) == (2, True, False)
    assert "3389" not in json.dumps([list(inputs.values()) for inputs in in_cloud().values()]).split('"')
    assert in_cloud(VOLUME[cloud]).keys() == volumes
    assert live.command("drift") == (0, {"ok": True, "drift": [], "pending": [], "warnings": []})

    told = f"{report} {repair} {live.heard} {live.state_files()}"
    encoded = (b64encode(CANARY[start : start + 15].encode()).decode() for start in range(3))
    assert "ciphertext" in told
    assert [form for form in (CANARY, *encoded) if form in told] == []


@pytest.mark.thorough
def test_an_edit_is_not_drift_and_reconcile_stops_as_up_does(new_project):
    live = Rehearsal(new_project, "azure")
    live.stack.up()
    live.groups["db"]["allow"]["web"] = 5433
    live.groups["web"]["userData"] = "#!/bin/sh\necho two\n"
    live.save()
    live.console.set("db-0", {"tags.owner": "\x1b[2J[bold]me"})

    result = cli("drift", "azure", "--sandbox")
    assert [line.split("  azure-native:")[0] for line in result.stdout.splitlines()] == [
        r'! db-0  tags.owner: expected nothing, found "\u001b[2J[bold]me"',
        "Not drift, but edits that `up` has yet to apply:",
        "~ update   db-rules",
        "± replace  web-0",
        "azure: drift in 1 resource; not yet applied: 1 machine to replace; 1 other resource to update",
    ]

    state = live.state_files()
    assert "replace web-0" in str(refusal(DestructiveChangeError, live.stack.reconcile))
    (new_project / "policies/conventions.yaml").write_text("images: {allow: [debian-13]}")
    status, refused = live.command("reconcile", "--allow-destructive")
    assert (status, refused["error"], refused["errors"]) == (1, "PolicyError", [])
    assert {each["resource"] for each in refused["violations"]} == {"db-0", "web-0"}
    assert live.state_files() == state

    (new_project / "stacks/Pulumi.azure.yaml").write_text("config: {cloud: azure, instanses: {}}")
    report = live.stack.drift()
    assert found(report.drift) == {("db-0", "tags.owner")}
    assert "instanses" in report.warnings[0]


@pytest.mark.thorough
def test_a_volume_is_never_shrunk_nor_swapped_for_an_empty_one_unasked(new_project):
    live = Rehearsal(new_project, "gcp", {"db": GROUPS["db"] | {"allow": {}}})
    live.stack.up()
    live.console.set("db-0", {"volumes.data": "20gb"})
    assert "Set `volumes.data` to 20gb" in str(refusal(SpecError, live.stack.reconcile))
    live.groups["db"]["volumes"]["data"] = "30gb"
    live.save()
    assert live.stack.up().changes == [Change("update", VOLUME["gcp"], "db-0-data")]

    live.console.delete("db-0-data")
    state = live.state_files()
    error = refusal(DestructiveChangeError, live.stack.reconcile, allow_destructive=True, confirm=bool)
    assert "db-0-data is gone" in str(error)
    assert (live.state_files(), in_cloud(VOLUME["gcp"])) == (state, {})

    # As the operator runs it: the program reads a state from before the refresh.
    command = ["pulumi", "up", "--stack", "gcp", "--refresh", "--yes", "--skip-preview"]
    plain = subprocess.run(command, env=live.stack.sandbox.prepare(), capture_output=True, text=True)
    assert (plain.returncode != 0, "does not exist" in plain.stdout, in_cloud(VOLUME["gcp"])) == (
        True,
        True,
        {},
    )
    assert Change("create", VOLUME["gcp"], "db-0-data") in live.stack.reconcile(recreate_volumes=True).changes


@pytest.mark.thorough
@on_each_cloud
def test_ignored_drift_outlives_a_repair_but_not_an_edit(cloud, new_project):
    small, large = SIZES[cloud]
    ignored = {"size": small, "tags": {"team": "a"}, "ignoreDrift": ["size", "tags.cost_centre", "volumes"]}
    live = Rehearsal(new_project, cloud, {"db": GROUPS["db"] | {"allow": {}} | ignored})
    live.stack.up()
    live.console.set(
        "db-0", {"size": large, "volumes.data": "20gb", "tags.cost_centre": "x", "tags.team": "b"}
    )

    def machine():
        (record,) = (each for each in live.stack.sandbox.resources() if each.type == MACHINE[cloud])
        tags = record.inputs["labels" if cloud == "gcp" else "tags"]
        return large in json.dumps(record.inputs), "cost_centre" in str(record), tags["team"]

    assert found(live.stack.reconcile().repaired) == {("db-0", "tags.team")}
    assert machine() == (True, True, "a")
    assert live.stack.preview().changes == []
    if cloud == "aws":
        live.groups["db"]["size"] = "micro"
        live.save()
        assert [(change.name, change.fields) for change in live.stack.up(allow_destructive=True).changes] == [
            ("db-0", ("size",))
        ]
        assert machine() == (False, True, "a")


@pytest.mark.thorough
@on_each_cloud
def test_drift_that_a_refresh_has_saved_is_still_drift(cloud, here):
    spec = {
        "cloud": cloud,
        "region": "frankfurt",
        "instances": {"web": {"count": 2, "public": True, "allow": {"internet": 443}}},
    }
    stack = Stack.from_spec(
        "s",
        spec,
        project="p",
        sandbox=True,
        policies=False,
        on_event=lambda event: cancels and event == Started("up") and stack.cancel(),
    )
    cancels = False
    stack.up()
    console = Console(stack.sandbox, "s")
    console.set("web-0", {"allow.internet": "3389", "size": "large"})
    console.delete("web-1")
    before, cancels = stack.drift().drift, True
    with pytest.raises(CancelledError):
        stack.reconcile(allow_destructive=True)
    after = stack.drift()
    assert {each.field for each in before} == {"allow", "size", "resource"}
    assert (after.drift, after.pending) == (before, [])


def test_a_credential_in_a_spec_is_refused_and_not_echoed(here):
    spec = {"cloud": "azure", "region": "tokyo", "azure-native:clientSecret": "CANARY"}
    with pytest.raises(SpecError, match="is a credential") as refused:
        Stack.from_spec("s", spec, project="p", sandbox=True).preview()
    assert "CANARY" not in str(refused.value)
