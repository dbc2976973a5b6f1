"""trivy on every example, and on the shop. The waivers are in scanner_waivers.yaml, and nowhere else."""

import json
import subprocess
from fnmatch import fnmatch
from itertools import product
from pathlib import Path

import pytest
import yaml

from tests.rig import tools
from tests.support import EXAMPLES
from tests.terraform.addresses import block_of
from tests.terraform.blueprints import triptych, write_stack

pytestmark = pytest.mark.terraform

OFFLINE = ["--skip-check-update", "--skip-version-check", "--disable-telemetry"]


def waivers():
    """(check, pattern of blocks' names) for each waiver that gives a reason."""
    for each in yaml.safe_load(Path(__file__).with_name("scanner_waivers.yaml").read_text()):
        assert each["why"]
        yield from product(each["checks"], each["blocks"])


def test_every_finding_is_waived_and_every_waiver_is_needed(tmp_path):
    tools.install()
    files = {example.stem: example for example in EXAMPLES} | {"shop": write_stack(tmp_path / "shop", "aws")}
    for name, file in files.items():
        triptych("export", file, "--cloud", "all", "-o", tmp_path / "examples" / name)
    command = [tools.TRIVY, "config", *OFFLINE, "--quiet", "--format", "json", "examples"]
    environment = {"HOME": str(tmp_path), "HTTPS_PROXY": "http://127.0.0.1:9"}
    report = json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment))
    findings = {
        (
            each["ID"],
            f"{result['Target'].partition('/')[0]}/{block_of(each['CauseMetadata']['Resource']).partition('.')[2]}",
        )
        for result in report["Results"]
        for each in result.get("Misconfigurations", [])
    }
    covered = {
        (check, names): {found for found in findings if found[0] == check and fnmatch(found[1], names)}
        for check, names in waivers()
    }
    assert findings.difference(*covered.values()) == set()
    assert [waiver for waiver, found in covered.items() if not found] == []
