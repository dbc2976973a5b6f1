"""A secret in a template is in no file and no output, whatever happens to its machine."""

from base64 import b64encode

import pytest

from tests.changes.live import Live
from tests.support import KEY, first_on, snapshot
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


@first_on("aws")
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
