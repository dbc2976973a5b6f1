"""Where YAML parsers disagree, `check`, `export` and the real engine give one outcome."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.support import MACHINE, check, cli, user_data
from triptych.automation import Stack
from triptych.sandbox import Sandbox

pytestmark = pytest.mark.engine
HEAD = "config:\n  cloud: AWS\n  region: frankfurt\n  instances:\n    web:\n"
VALUES = """22:22 NO on 24.10 012345678901 0123 1234e56 2027-01-02 2027-1-2 2027-01-02T23:11:12.5-05:00
0x1F 0o17 -0b11 1_000 +1 -0 .5 True 9007199254740993 12345678901234567890123""".split()  # noqa: SIM905
KEYS = ["007", "1.0", "2027-01-02"]


def outcomes(text):
    Path("stacks/Pulumi.aws.yaml").write_bytes(text.encode())
    command = ["pulumi", "up", "--stack", "aws", "--yes", "--skip-preview", "--non-interactive"]
    up = subprocess.run(command, env=Sandbox().prepare(), capture_output=True, text=True)
    return check("aws"), json.loads(cli("export", "aws", "-o", "module", "--json").stdout), up


def test_what_a_parser_would_damage_arrives_as_it_was_typed_in_a_blueprint(new_project):
    tags = {f"t{index}": value for index, value in enumerate(VALUES)} | dict.fromkeys(KEYS, "key")
    lines = "".join(f"  {key}: {value}\n" for key, value in tags.items())
    script = "      user_data: |\n        #!/bin/sh\n        true\n"
    db = "instances: {db: {tags: {<<: *tags}}}\ntags: {null: key, False: key}\n"
    tree = "organization: {id: r-ab12, children: [{id: 0123, name: 24.10}]}\n"
    Path("stacks/more.yaml").write_text(f"x-tags: &tags\n{lines}{db}{tree}")
    text = f"\ufeff{HEAD}{script}  app:include: more.yaml\n"
    tags |= {"null": "key", "False": "key"}
    checked, exported, up = outcomes(text.replace("\n", "\r\n"))
    assert (list(checked["machines"]), exported["errors"], up.returncode) == (["db-0", "web-0"], [], 0)

    sent = {
        each.name: each.inputs
        for each in Stack("aws", sandbox=True).resources()
        if each.type == MACHINE["aws"]
    }
    assert tags.items() < sent["db-0"]["tags"].items()
    [unit] = [each for each in Sandbox().resources() if each.type.endswith(":OrganizationalUnit")]
    assert unit.inputs["name"] == "24.10"
    assert user_data("aws", sent["web-0"]) == b"#!/bin/sh\ntrue\n"
    module = "".join(file.read_text() for file in Path("module").glob("*.tf"))
    assert tags.items() < set(re.findall(r'(?m)^ *"?([\w.-]+)"? *= "(.*)"$', module))


@pytest.mark.parametrize(
    ("lines", "says", "engine_says"),
    [
        ("      allow: {self: 22:22}\n", "'22:22' is not a port", "'22:22' is not a port"),
        ("      userData: #cloud-config\n", "`userData: |`", "`userData: |`"),
        ("    web:\n", "also on line 5", "already defined at line 5"),
        ("  vars: {version: 1.30}\n", 'in quotes: "1.30"', 'in quotes: "1.30"'),
        ("  tags: {limit: .inf}\n", "in quotes", "unsupported value"),
        ("  tags: {id: 12345678901234567890}\n", "in quotes", "uint64"),
    ],
)
def test_what_has_no_sure_reading_is_refused(lines, says, engine_says, new_project):
    checked, exported, up = outcomes(HEAD + lines)
    [error] = checked["errors"]
    assert (error["line"], says in error["message"] + error["remedy"]) == (6, True)
    assert exported["errors"] == [error]
    assert up.returncode != 0
    assert engine_says in up.stdout + up.stderr
    assert Sandbox().resources() == []
    assert not Path("module").exists()
