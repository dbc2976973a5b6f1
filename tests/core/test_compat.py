"""Each thing that Triptych assumes of Pulumi's private parts, checked against the installed SDK and CLI."""

import ast
import json
import logging
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pulumi
import pytest
from pulumi import automation

from tests.support import ROOT, run_on, write_stack
from triptych import Network, TriptychError
from triptych.core import compat
from triptych.sandbox import Sandbox
from triptych.sandbox.engine import find_engine
from triptych.testing import run
from triptych.testing.monitor import Monitor

PUBLIC_MODULES = {"pulumi", "pulumi.automation", "pulumi.runtime"}
PROGRAM = """
import json, pathlib, pulumi
from triptych.core import compat

component = pulumi.ComponentResource("test:index:Thing", "thing")
before = compat.last_outputs(component.urn)
state = compat.stack_outputs(pulumi.get_stack()) if before else {}
folders = compat.engine_run(pulumi.get_project())
seen = [before, state, compat.all_config(), compat.is_mocked(), str(folders.root), str(folders.program_folder)]
pathlib.Path("seen.json").write_text(json.dumps(seen))
component.register_outputs({"runs": before.get("runs", 0) + 1})
"""


def is_project_root(folder, project):
    """The sandbox runs the engine in a mirror of the project, which lies beside it."""
    return folder.is_relative_to(project.parent) and (folder / "Pulumi.yaml").is_file()


@pytest.mark.slow
def test_no_other_module_imports_a_private_part():
    found = []
    for file in (ROOT / "components/triptych").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            modules = [each.name for each in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom):
                modules = [node.module]
            found += [
                file.name for each in modules if each.startswith("pulumi.") and each not in PUBLIC_MODULES
            ]
    assert set(found) == {"compat.py"}


def test_importing_it_loads_no_pulumi():
    check = "import sys, triptych.core.compat; sys.exit('pulumi' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize("name", compat.PRIVATE_NAMES)
def test_the_sdk_has_each_private_name(name):
    assert getattr(compat, name) is not None


def test_a_name_that_has_moved_is_named_with_a_remedy(monkeypatch):
    monkeypatch.setitem(compat.PRIVATE_NAMES, "Gone", "pulumi.runtime.mocks")
    with pytest.raises(TriptychError, match=r"has no pulumi\.runtime\.mocks\.Gone\n  Upgrade Triptych"):
        from triptych.core.compat import Gone  # noqa: F401


def test_the_whole_config_is_read_with_its_secrets():
    def program():
        assert compat.all_config() == {"shop:plain": "1", "shop:hidden": "2"}
        assert list(filter(compat.is_secret_config, compat.all_config())) == ["shop:hidden"]
        assert compat.is_mocked()

    run(program, config={"plain": "1"}, secrets={"hidden": "2"}, project="shop")


def test_a_programs_state_lasts_as_long_as_the_program():
    def program():
        assert "mine" not in compat.program_state()
        compat.program_state()["mine"] = 1
        assert compat.program_state()["mine"] == 1

    run(program)
    run(program)


def test_nothing_is_sent_or_applied_until_the_program_waits():
    order = []

    def program():
        compat.when_program_ends(lambda: order.append("ended"))
        compat.when_program_waits(lambda: order.append("waited"))
        value = pulumi.Output.from_input(1).apply(lambda _: order.append("applied"))
        component = pulumi.ComponentResource("test:index:Thing", "thing", {"value": value})
        order.append("made")
        compat.last_outputs(component.urn)
        order.append("returned")

    run(program)
    assert order == ["made", "waited", "applied", "returned", "ended"]


def test_registered_outputs_can_be_waited_for():
    order, register = [], Monitor.RegisterResourceOutputs

    def noted(self, request):
        order.append("registered")
        return register(self, request)

    def program():
        async def wait():
            await registered
            order.append("waited")

        component = pulumi.ComponentResource("test:index:Thing", "thing")
        registered = compat.register_outputs(component, {"value": 1})
        pulumi.export("done", pulumi.Output.from_input(wait()))

    with patch.object(Monitor, "RegisterResourceOutputs", noted):
        run(program)
    assert order[:2] == ["registered", "waited"]


def make_bucket(parent):
    with compat.with_outputs({"bucket": "b", "forceDestroy": True}, ["arn"], parent) as properties:
        return pulumi.CustomResource(
            "aws:s3/bucket:Bucket", "b", properties, pulumi.ResourceOptions(parent=parent)
        )


def test_a_resource_gets_only_the_outputs_asked_for_and_sends_all_its_inputs():
    def program():
        bucket = make_bucket(pulumi.ComponentResource("test:index:Thing", "thing"))
        assert hasattr(bucket, "arn") and not hasattr(bucket, "forceDestroy")

    sent = run(program, config={"aws:region": "eu-west-1"}).one("aws:s3/bucket:Bucket", "b").inputs
    assert sent.items() >= {"bucket": "b", "forceDestroy": True}.items()


def test_a_stacks_transformation_sees_all_the_inputs():
    seen = {}

    def program():
        pulumi.runtime.register_stack_transformation(
            lambda made: seen.update({k: made.props[k] for k in made.props})
        )
        make_bucket(pulumi.ComponentResource("test:index:Thing", "thing"))

    run(program, config={"aws:region": "eu-west-1"})
    assert seen == {"arn": None, "bucket": "b", "forceDestroy": True}


def test_a_constructor_that_copied_the_properties_would_be_stopped_before_it_lost_any():
    with compat.with_outputs({"bucket": "b"}, [], SimpleNamespace(_transformations=[])) as properties:
        assert dict(properties) == {"bucket": "b"}
        with pytest.raises(TriptychError, match="reads a resource's inputs within its constructor"):
            {name: properties[name] for name in properties}


def test_the_debug_lines_that_are_dropped_are_all_that_a_resource_causes(caplog):
    def lines(program):
        caplog.clear()
        with caplog.at_level(logging.DEBUG, "triptych.testing"):
            run(lambda: (program(), pulumi.ComponentResource("test:index:Thing", "marked")))
        return [line for line in caplog.messages if "test:index:Thing" in line]

    assert lines(lambda: None)
    assert not lines(compat.drop_debug_lines)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"getResource": {"properties": {}}}, "answer to getResource has no `state`"),
        ({"readStackResourceOutputs": {}}, "answer to readStackResourceOutputs has no `outputs`"),
        ({"readStackResourceOutputs": {"outputs": {}}}, "did not list the resources"),
        ({"readStackResourceOutputs": {"outputs": {"urn": {"state": {}}}}}, "did not list the resources"),
        ({"readStackResourceOutputs": None}, "has no function readStackResourceOutputs"),
    ],
)
@pytest.mark.slow
def test_an_unreadable_answer_is_never_taken_for_a_new_stack(answers, message, monkeypatch):
    record = run_on("gcp", lambda: Network("app")).one("triptych:index:Network", "app").outputs
    answers = {"getResource": {"state": record}} | answers

    def answer(monitor, request):
        result = answers[request.tok.rpartition(":")[2]]
        if result is None:
            failure = {"reason": f"unrecognized function name: '{request.tok}'"}
            return compat.resource_pb2.ResourceInvokeResponse(failures=[failure])
        return compat.resource_pb2.ResourceInvokeResponse(**{"return": result})

    monkeypatch.setattr(Monitor, "Invoke", answer)
    with pytest.raises(TriptychError, match=message):
        run_on("gcp", lambda: Network("app"))


def test_the_mock_monitor_has_no_state_that_is_new():
    """`triptych.testing` skips its constructor, and overrides all that uses these."""
    known = {"mocks", "resources", "_stack_transforms", "_stack_invoke_transforms"}
    assert vars(compat.MockMonitor(None)).keys() == known


@pytest.mark.engine
def test_the_cli_still_holds_the_words_that_are_matched():
    words = [
        compat.PENDING_OPERATIONS.removesuffix("with"),
        compat.MARKED_FOR_PROTECTION,
        compat.HAS_IMPORT_ID,
        "created by %v@%v (pid %v) at %v",
    ]
    words += ["exited with non-zero exit code: %d", "unrecognized function name"]
    folder = find_engine().resolve().parent
    programs = [(folder / name).read_bytes() for name in ("pulumi", "pulumi-language-python")]
    assert [each for each in words if not any(each.encode() in program for program in programs)] == []


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("error: no stack named 'dev' found", automation.StackNotFoundError),
        ("error: stack 'dev' already exists", automation.StackAlreadyExistsError),
        ("error: the stack is currently locked by 1 lock(s)", automation.ConcurrentUpdateError),
    ],
)
def test_a_failed_command_gets_its_class_and_ends_with_what_it_said(said, kind):
    error = compat.create_command_error(automation.CommandResult("", said, 255))
    assert type(error) is kind and str(error).rpartition("\n stderr: ")[2].strip() == said


@pytest.mark.engine
def test_an_inline_program_finds_the_folder_that_it_was_given(new_project):
    env, seen = Sandbox(new_project).prepare(), []
    options = automation.LocalWorkspaceOptions(work_dir=str(new_project), env_vars=env)
    with patch.dict(os.environ, PATH=env["PATH"]):
        stack = automation.create_or_select_stack(
            "dev", "app", lambda: seen.append(compat.inline_root()), opts=options
        )
        stack.preview()
    assert len(seen) == 1 and is_project_root(seen[0], new_project)


@pytest.mark.engine
def test_the_engine_gives_the_last_outputs_the_state_the_config_and_the_folders(new_project):
    write_stack(new_project, "dev", mine="1")
    (new_project / "stacks/__main__.py").write_text(PROGRAM)

    def up():
        command = ["pulumi", "up", "--stack", "dev", "--yes", "--skip-preview"]
        subprocess.run(command, env=Sandbox(new_project).prepare(), check=True, capture_output=True)
        return json.loads((new_project / "stacks/seen.json").read_text())

    assert up()[:2] == [{}, {}]
    before, state, config, is_mocked, root, program_folder = up()
    assert before == {"runs": 1}
    assert [outputs for urn, outputs in state.items() if urn.endswith("::thing")] == [before]
    assert config["app:mine"] == "1" and not is_mocked
    assert is_project_root(Path(root), new_project) and Path(program_folder) == new_project / "stacks"
