"""`triptych.automation`, and the commands that are built on it."""

import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.automation.stacks import DISK
from tests.support import cli
from triptych import TriptychError
from triptych.automation import Change, Stack
from triptych.sandbox import NOTICE, Sandbox

pytestmark = pytest.mark.engine

TRIPTYCH = Path(sys.executable).with_name("triptych")


def failure(action):
    with pytest.raises(TriptychError) as error:
        action()
    return error.value


def test_a_stack_from_first_up_to_destroy(disks):
    stack, heard = Stack("dev", sandbox=True, policies=False), []
    disks(grown=10, shrunk=10, dropped=10, kept=10)
    first = stack.up(heard.append)
    assert first.changes == [Change("create", DISK, name) for name in ("dropped", "grown", "kept", "shrunk")]
    assert sorted(heard, key=lambda change: change.name) == first.changes
    assert first.outputs["login"] == {"user": "ops", "key": "[secret]"}
    kept = stack.resources()[2]
    assert (kept.id, kept.inputs["size"], kept.protect) == (first.outputs["machines"]["kept"]["id"], 10, True)

    disks(added=10, kept=5)
    assert "protect" in str(failure(stack.up))
    assert sorted(each.id for each in Sandbox().resources()) == [
        machine["id"] for machine in first.outputs["machines"].values()
    ]

    disks(grown=20, shrunk=5, added=10, kept=10)
    heard, previews = [], []
    second = stack.up(heard.append, confirm=lambda preview: not previews.append(preview))
    ops = {"added": "create", "dropped": "delete", "grown": "update", "shrunk": "replace"}
    assert second.changes == previews[0].changes == [Change(op, DISK, name) for name, op in ops.items()]
    assert len(heard) == 4
    assert previews[0].outputs["machines"]["added"]["id"] == "[unknown]"

    assert [change.op for change in stack.destroy(delete_protected=True).changes] == ["delete"] * 4
    assert Sandbox().resources() == []


@pytest.mark.parametrize(
    ("program", "said"),
    [
        ("import pulumi\nraise pulumi.RunError('no [bold]way')", "no [bold]way"),
        ("import json\n{}['absent']", "__main__.py:2: KeyError: 'absent'"),
        ("import os, sys\nprint('last words', file=sys.stderr)\nos._exit(3)", "last words"),
        (
            f"import pulumi\npulumi.CustomResource('{DISK}', 'a', dict(sise=1))",
            "sise: there is no such input. Did you mean 'size'?",
        ),
    ],
)
def test_a_failure_carries_the_programs_own_message(disks, here, program, said):
    (here / "__main__.py").write_text(program)
    (problem,) = failure(Stack("dev", sandbox=True, policies=False).preview).problems
    assert said in str(problem)
    assert "Traceback" not in str(problem)


def test_a_stack_files_problems_come_back_as_data(new_project):
    Path("stacks/Pulumi.aws.yaml").write_text(
        "config:\n  cloud: aws\n  region: tokyo\n  instances: {a: {sise: 1}}\n"
    )
    result = cli("preview", "aws", "--sandbox", "--json")
    (error,) = json.loads(result.stdout)["errors"]
    assert (result.exit_code, error["file"], error["line"]) == (1, "stacks/Pulumi.aws.yaml", 4)


def test_a_real_run_uses_the_users_pulumi_and_backend(disks, here, tmp_path, monkeypatch):
    engine = Path(Sandbox().prepare()["TRIPTYCH_SANDBOX_ENGINE"])
    (here / "__main__.py").write_text("import pulumi\npulumi.export('stack', pulumi.get_stack())")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "`pulumi` is not on PATH" in str(failure(Stack("dev").preview))

    monkeypatch.setenv("PATH", os.pathsep.join([str(engine.parent), os.defpath]))
    monkeypatch.setenv("PULUMI_HOME", str(tmp_path / "pulumi-home"))
    monkeypatch.setenv("PULUMI_BACKEND_URL", tmp_path.as_uri())
    monkeypatch.setenv("PULUMI_CONFIG_PASSPHRASE", "test")
    # Its own pip would list the real providers, which the engine would then look for.
    monkeypatch.setenv("PULUMI_PYTHON_CMD", str(Sandbox().home / "bin/pulumi-python"))
    assert "no stack named 'dev'" in str(failure(Stack("dev").destroy))
    assert Stack("dev", policies=False).up().outputs == {"stack": "dev"}
    (listed,) = json.loads(subprocess.check_output(["pulumi", "stack", "ls", "--json"]))
    assert (listed["name"], listed["current"]) == ("dev", False)


def test_json_for_several_stacks_is_keyed_by_stack_and_goes_on_after_a_failure(disks):
    Path("Pulumi.broken.yaml").write_text("config: [")
    disks("last", b=10)
    result = cli("preview", "dev", "broken", "last", "--sandbox", "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, {name: each["ok"] for name, each in report.items()}) == (
        1,
        {"dev": True, "broken": False, "last": True},
    )
    assert report["dev"]["changes"] == [{"op": "create", "type": DISK, "name": "a"}]
    assert NOTICE in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["up", "dev", "--sandbox"], 1, "Pass --yes"),
        (["destroy", "dev", "--sandbox"], 1, "Pass --yes"),
        (["up", "dev", "deb", "--sandbox", "--yes"], 1, "there is no stack 'deb'"),
        (["up", "--sandbox"], 2, "STACK"),
    ],
)
def test_a_command_refuses_before_it_starts(disks, arguments, status, said):
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert said in result.stderr
    assert Sandbox().resources() == []


def test_up_shows_the_preview_and_asks(disks):
    def answering(answer):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, answer)
        done = subprocess.run(
            [TRIPTYCH, "up", "dev", "--sandbox"], stdin=terminal, capture_output=True, text=True
        )
        os.close(keyboard), os.close(terminal)
        assert "dev: 1 resource to create\nGo ahead?" in done.stderr
        return done

    assert (answering(b"n\n").returncode, Sandbox().resources()) == (1, [])
    done = answering(b"y\n")
    assert f"+ created  a  {DISK}\n" in done.stderr
    assert (done.returncode, done.stdout.splitlines()[-1].partition(" (")[0]) == (
        0,
        "dev: 1 resource created",
    )
    assert "[bold]x[/]" in done.stdout


def test_ctrl_c_leaves_no_traceback_and_loses_no_state(disks, here):
    os.mkfifo("gate")
    with (here / "__main__.py").open("a") as program:
        program.write(
            "if not pulumi.runtime.is_dry_run():\n    disk.id.apply(lambda _: open('gate').read())\n"
        )
    command = [TRIPTYCH, "up", "dev", "--sandbox", "--yes"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        with Path("gate").open("w"):  # opens once the disk exists
            os.killpg(process.pid, signal.SIGINT)
        _, said = process.communicate()
    assert (process.returncode, "Traceback" in said) == (130, False)
    assert [resource.name for resource in Stack("dev", sandbox=True, policies=False).resources()] == ["a"]
