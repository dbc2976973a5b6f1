"""Pulumi writes a whole stack file anew when it saves it. Nothing that the user typed may change by that."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import check, cli
from triptych.automation import Stack
from triptych.sandbox.engine import find_engine

HEAD = "config:\n  cloud: aws\n  region: frankfurt\n"
FILE = Path("stacks/Pulumi.aws.yaml")
SCALARS = """22:22 NO on y 24.10 1.30 1.5 1.0 0.0 0.5 0.0001 0.00001 100000.5 1000000.5 3.14159265358979323 0.1
012345678901 0123 089 00 0 1234e56 1e3 1e+06 1e-07 1.5e+30 1E3 1e18 2027-01-02 2027-1-2 2027-02-30 2027-01
2027-01-02T23:11:12.5-05:00 2027-01-02t1:2:3Z 2027-01-02T23:11:12 0x1F 0X1F 0o17 0O17 0o8 0b11 -0b11 1_000 1_ _1
1_0.5 +1 -1 -0 -0.0 .5 -.5 5. ._5 .5_0 True TRUE tRUE true False 1000000 123456789012 9007199254740993
9223372036854775807 -9223372036854775809 12345678901234567890123 1e999 0xFFFFFFFFFFFFFFFFFF 1.2.3 10.0.0.1 1,000
""".split()  # noqa: SIM905
VALUES = [*SCALARS, "2027-01-02 23:11:12", "!!str 1.30", "!!float 1.30", '!!int "0123"']
KEYS = ["007", "1.10", "2027-01-02", "null", "False", "true", "22", "1.5", "no", "0x10", '"1.30"', "'0123'"]
BLOCKS = [
    f"{style}\n" + "".join(f"      {line}\n" for line in lines).rstrip(" \n")
    for style in ("|", ">", ">-")
    for lines in (["a", "b"], ["a", "", "b"], ["a", "  b", "c"], ["a", "\tb"], ["", "a"])
]


@pytest.fixture
def pulumi(new_project, tmp_path, monkeypatch):
    """The engine as it runs outside the sandbox, with its state in a folder."""
    monkeypatch.setenv("PATH", f"{find_engine().parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PULUMI_HOME", str(tmp_path / "pulumi"))
    monkeypatch.setenv("PULUMI_BACKEND_URL", tmp_path.as_uri())
    monkeypatch.setenv("PULUMI_CONFIG_PASSPHRASE", "test")

    def run(*arguments):
        result = subprocess.run(["pulumi", *arguments, "--non-interactive"], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr

    return run


def config():
    found = yaml.load(FILE.read_text(), yaml.CBaseLoader)["config"]
    return {key.removeprefix("app:"): value for key, value in found.items()}


@pytest.mark.engine
@pytest.mark.parametrize("command", ["config set", pytest.param("stack init", marks=pytest.mark.thorough)])
def test_exactly_what_the_engine_changes_is_refused_and_the_remedy_keeps_it(command, pulumi):
    values = VALUES + (BLOCKS if command == "config set" else [])
    lines = "".join(f"    v{index}: {value}\n" for index, value in enumerate(values))
    text = f"{HEAD}  app:vars:\n{lines}  tags:\n" + "".join(f"    {key}: {key!r}\n" for key in KEYS)
    errors = check(FILE, text)["errors"]
    typed = config()
    pulumi("stack", "init", "aws")
    if command == "config set":
        FILE.write_text(text)
        pulumi("config", "set", "channel", "ga")
    saved = config()
    damaged = {
        f"{part}.{key}"
        for part in ("vars", "tags")
        for key, value in typed[part].items() - saved[part].items()
    }
    assert {error["path"].removeprefix("app:") for error in errors} == damaged

    mended = text.splitlines()
    for error in errors:
        if quoted := re.search('".*"', error["remedy"]):
            key, _, value = mended[error["line"] - 1].partition(": ")
            is_key = "the key" in error["remedy"]
            mended[error["line"] - 1] = f"    {quoted[0]}: {value}" if is_key else f"{key}: {quoted[0]}"
    FILE.write_text("\n".join(mended) + "\n")
    assert config() == typed
    blocks = {error["path"].rpartition(".")[2] for error in check("aws")["errors"]}
    assert all("\n" in typed["vars"][key] for key in blocks)
    pulumi("config", "set", "channel", "ga")
    assert {key for key, _ in typed["vars"].items() - config()["vars"].items()} == blocks
    assert config()["tags"] == typed["tags"]


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        ("  vars: {version: 1.30}\n", "'1.30' as 1.3 "),
        ("  vars: {version: {gcp: 1.30, default: one}}\n", "'1.30' as 1.3 "),
        ("  instances: {web: {count: 010}}\n", "'010' as 8 "),
        ("  instances: {web: {native: {aws: {instance: {monitoring: True}}}}}\n", "'True' as true "),
        ("  triptych:tags: {<<: {until: 2027-01-02}}\n", "as a date"),
        ("  aws:allowedAccountIds: [012345678901]\n", "rewrite this value"),
        ("  secrets: {pin: 0123}\n", "rewrite this value"),
        ('  vars: {recipe: "\\tmake\\n"}\n', "starts with an indented line"),
        ('  instances: {web: {sshKeys: [" a\\nb"]}}\n', "starts with an indented line"),
    ],
)
@pytest.mark.slow
def test_check_and_export_refuse_alike(lines, says, new_project):
    [error] = check(FILE, HEAD + lines)["errors"]
    assert (error["line"], says in error["message"]) == (4, True)
    assert json.loads(cli("export", "aws", "-o", "module", "--json").stdout)["errors"] == [error]


def test_what_loses_only_its_spelling_passes_and_so_does_all_in_a_blueprint(new_project):
    Path("stacks/more.yaml").write_text("vars: {version: 1.30}\n")
    web = "{count: 02, public: {aws: True}, enabled: TRUE, volumes: {a: {size: 1tb, iops: 4_000}}}"
    lines = f"  include: more.yaml\n  instances: {{web: {web}}}\n  aws:insecure: False\n  other:thing: 1.30\n"
    assert list(check(FILE, HEAD + lines)["machines"]) == ["web-0", "web-1"]


TYPED = "# Ours.\nx-big: &big 1.30\nconfig:\n  size: *big # Why.\n  text: |\n    no newline"


@pytest.mark.engine
@pytest.mark.parametrize(
    "typed",
    [
        TYPED,
        pytest.param("\ufeff# é\n---\n" + TYPED.replace("\n", "\r\n"), marks=pytest.mark.thorough),
        pytest.param('{"config": {"size": 1.30}}', marks=pytest.mark.thorough),
        pytest.param("secretsprovider: passphrase\n" + TYPED, marks=pytest.mark.thorough),
    ],
)
def test_triptychs_own_commands_add_only_the_salt(typed, pulumi):
    Path("Pulumi.yaml").write_text("name: app\nruntime: python\nmain: stacks/\nstackConfigDir: stacks\n")
    Path("stacks/__main__.py").write_text("import pulumi\npulumi.export('a', pulumi.Output.secret('b'))\n")
    stack = Stack("aws", policies=False, env={"PULUMI_PYTHON_CMD": sys.executable})
    salts = []
    # The stack is created; then it exists, but nothing says how it is encrypted; then only its state does.
    for operation in (stack.preview, stack.up, stack.destroy):
        FILE.write_bytes(typed.encode())
        operation()
        salt = re.search(r'"?encryptionsalt"?: "(v1:\S+)"(, |\r?\n)', text := FILE.read_bytes().decode())
        assert text.replace(salt[0], "").replace(': ""', ": passphrase") == typed
        salts.append(salt[1])
    assert salts[1] == salts[2] or "passphrase" in typed
