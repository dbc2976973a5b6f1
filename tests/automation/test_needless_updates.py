"""`up` ends after its preview only where an update would repeat the last one."""

import json
import os

import pytest

from tests.automation.stacks import Rehearsal, refusal
from triptych.automation import Stack, StackLockedError, Started
from triptych.sandbox import Sandbox

pytestmark = [pytest.mark.engine, pytest.mark.thorough]
DB = {"db": {"public": True, "volumes": {"data": "10gb"}}}


def updates(live, stack=None):
    """Runs `up`, which must change no resource, and says whether it went on to an update."""
    live.heard.clear()
    result = (stack or live.stack).up()
    assert (result.changes, result.outputs) == ([], live.stack.outputs())
    return Started("up") in live.heard


def test_whatever_a_preview_cannot_show_is_still_saved(new_project):
    live = Rehearsal(new_project, "gcp", DB)
    live.stack.up()
    before = live.state_files()
    assert not updates(live)
    assert live.state_files() == before

    # A large run in a sandbox saves nothing until it ends, so only its lock tells of it.
    lock = Sandbox().home / ".pulumi/locks/organization" / Sandbox().project.name / "gcp/other.json"
    lock.parent.mkdir(parents=True, exist_ok=True)
    lock.write_text('{"pid": 1, "username": "ci", "hostname": "other", "timestamp": "2026-01-01T00:00:00Z"}')
    refusal(StackLockedError, live.stack.up)
    lock.unlink()

    def is_protected():
        return any(each.protect for each in live.stack.resources())

    assert is_protected()
    live.groups["db"]["protect"] = False
    live.save()
    assert updates(live) and not is_protected()
    assert not updates(live)

    # Another run has changed the state, in a way that no event of a preview has a field for.
    [file] = (Sandbox().home / ".pulumi/stacks").rglob("gcp.json")
    needs, saved = [each.dependencies for each in live.stack.resources()], json.loads(file.read_text())
    for entry in saved["checkpoint"]["latest"]["resources"]:
        entry.pop("dependencies", None)
    file.write_text(json.dumps(saved))
    assert updates(live)
    assert [sorted(each.dependencies) for each in live.stack.resources()] == list(map(sorted, needs))

    # A provider may take its settings from the environment, and a program may do anything in an update.
    other = Stack("gcp", sandbox=True, policies=False, on_event=live.heard.append, env={"TRIPTYCH_X": "1"})
    assert updates(live, other)
    with (Sandbox().project.program / "__main__.py").open("a") as program:
        program.write("\nprint()\n")
    assert updates(live, other)


def test_a_blueprint_and_the_files_that_it_names_are_read_each_time(new_project):
    live = Rehearsal(new_project, "gcp", {}, include="shared.yaml")
    folder = Sandbox().project.stack_folder
    blueprint, script = folder / "shared.yaml", folder / "boot.sh"
    blueprint.write_text("instances: {web: {public: true, userData: {file: boot.sh}}}")
    script.write_text("#!/bin/sh\necho one\n")
    live.stack.up()
    assert not updates(live)

    blueprint.write_text(blueprint.read_text().replace("public:", "protect: true, public:"))
    assert updates(live) and any(each.protect for each in live.stack.resources())
    blueprint.write_text(blueprint.read_text().replace("protect: true, ", ""))
    assert updates(live)

    times = script.stat()
    script.write_text("#!/bin/sh\necho two\n")
    os.utime(script, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert [each.op for each in live.stack.up(allow_destructive=True).changes] == ["replace"]


def test_a_scaled_group_is_asked_how_far_it_has_rolled(new_project):
    live = Rehearsal(new_project, "gcp", {"web": {"scale": 2}}, channel="beta")
    live.stack.up()
    assert updates(live)
