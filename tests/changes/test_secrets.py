"""A secret in a template is in no file and no output, and a new value reaches the machines."""

import re
from base64 import b64encode

import pytest

from tests.changes.live import Live
from tests.changes.outage import most_down
from tests.support import KEY, MACHINE, first_on, on_each_cloud, snapshot
from triptych.sandbox import Console, Sandbox

pytestmark = pytest.mark.engine

CANARY = "canary-8c1f-not-a-real-token-77d0-41be-long-enough-to-find"


def disguises(text):
    """The text, and the middle of its base64 at each alignment, encoded once and twice."""

    def encodings(plain):
        return [b64encode(b" " * shift + plain)[4:-4] for shift in range(3)]

    once = encodings(text.encode())
    return [text.encode(), *once, *(twice[:40] for each in once for twice in encodings(each))]


def shows_canary(content):
    return any(disguise in content for disguise in disguises(CANARY))


@on_each_cloud
@pytest.mark.thorough
def test_through_a_failed_create_and_a_refresh(cloud, new_project):
    (new_project / "stacks/join.sh").write_text("#!/bin/sh\njoin {{ privateIp }} {{ secrets.token }}\n")
    joins = {"userData": {"template": "join.sh"}}
    groups = {"plain": joins, "packed": joins | {"image": "debian-13", "sshKeys": [KEY]}}
    live, console = Live(new_project, cloud, instances=groups), Console(Sandbox(), cloud)
    assert live.pulumi("config", "set", "--secret", "--path", "secrets.token", CANARY).returncode == 0
    loudly = ("--yes", "--skip-preview", "--diff")

    console.fail_create("packed-0")
    runs = [live.pulumi("up", *loudly), live.pulumi("up", *loudly, "--json")]
    console.set("plain-0", {"size": "medium"})
    console.delete("packed-0")
    runs += [live.pulumi("refresh", *loudly), live.pulumi("stack", "export")]

    assert [run.returncode != 0 for run in runs] == [True, False, False, False]
    assert not shows_canary("".join(run.stdout + run.stderr for run in runs).encode())
    assert [file for file, content in snapshot(Sandbox().home).items() if shows_canary(content)] == []
    assert shows_canary(live.pulumi("stack", "export", "--show-secrets").stdout.encode())


def set_token(live, value):
    live.config["secrets"] = {"token": value}


def joining(project, cloud, stack=None):
    (project / "stacks/join.sh").write_text(
        "#!/bin/sh\njoin {{ groups.db.privateIps }} {{ secrets.token }}\n"
    )
    groups = {"db": {"count": 2, "userData": {"template": "join.sh"}}, "other": {}}
    live = Live(project, cloud, stack, instances=groups, secrets={"token": "first"})
    live.up()
    return live


def fingerprints(live):
    machines = (each for each in live.state() if each["type"] == MACHINE[live.cloud])
    return {each["name"]: re.search(r"triptych-build': '(\w+)", str(each["inputs"]))[1] for each in machines}


@first_on("gcp")
def test_a_new_value_rolls_the_group_that_uses_it(cloud, new_project):
    live = joining(new_project, cloud)
    set_token(live, CANARY)
    assert "db: replace db-0, db-1, because of secrets; 1 at a time" in live.pulumi("preview").stdout
    steps = live.up()
    assert live.machine_steps(steps) == {"db-0": "replace", "db-1": "replace"}
    assert most_down(steps.events, "db") == 1

    live.groups["db"]["count"] = 3
    assert live.machine_steps(live.up()) == {"db-2": "create"}


@pytest.mark.thorough
def test_a_fingerprint_cannot_test_a_guess(new_project):
    """Two stacks that differ only in their salt get different tags from the same secret."""
    stacks = [joining(new_project, "aws", stack) for stack in ("aws", "gcp")]
    assert fingerprints(stacks[0]) == fingerprints(stacks[1])
    for live in stacks:
        set_token(live, "second")
        live.up()
    assert fingerprints(stacks[0])["db-0"] != fingerprints(stacks[1])["db-0"]
    salt = re.search(r"salt\W+(\w{64})", stacks[0].pulumi("stack", "export", "--show-secrets").stdout)[1]
    assert salt not in stacks[0].pulumi("stack", "export").stdout


@pytest.mark.thorough
def test_taking_a_value_back_after_a_failure_mends_only_what_changed(new_project):
    live = joining(new_project, "azure")
    set_token(live, "second")
    Console(Sandbox(), "azure").fail_create("db-0")
    live.failure()
    set_token(live, "first")
    assert live.machine_steps(live.up()).keys() == {"db-0"}
    set_token(live, "second")
    assert live.machine_steps(live.up()) == {"db-0": "replace", "db-1": "replace"}
