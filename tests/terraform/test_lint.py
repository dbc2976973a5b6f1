"""tflint, with its Terraform ruleset, and what else a reviewer would object to."""

import json
import re
import shutil
import subprocess

import pytest

from tests.real.features.stacks import FEATURES, sample
from tests.rig import tools
from tests.support import CLOUDS, EXAMPLES
from tests.terraform.blueprints import triptych, write_stack
from tests.terraform.test_size import EVERYTHING, described

pytestmark = [pytest.mark.terraform, pytest.mark.xdist_group("terraform-lint")]

# The one rule that is off asks for a main.tf. An export leaves that name to the folder's owner.
EVERY_RULE = """
plugin "terraform" {
  enabled = true
  preset  = "all"
}
rule "terraform_standard_module_structure" {
  enabled = false
}
"""
PLANTED = 'locals {\n  unused = "${path.module}"\n}\n'


def export_all(folder, files, *options):
    for name, file in files.items():
        triptych("export", file, "--cloud", "all", "-o", folder / name, *options)


def lint(folder):
    """Returns (rule, file) for each finding in the modules beneath a folder."""
    tools.install_linter()
    (config := folder / "every-rule.hcl").write_text(EVERY_RULE)
    command = [tools.TFLINT, "--recursive", "--max-workers=2", f"--config={config}", "--format=json"]
    done = subprocess.run(command, cwd=folder, env={"HOME": str(folder)}, capture_output=True, text=True)
    report = json.loads(done.stdout)
    assert (report["errors"], bool(done.returncode)) == ([], bool(report["issues"])), done.stderr
    return {(each["rule"]["name"], each["range"]["filename"]) for each in report["issues"]}


def objections(folder):
    """Returns each output that holds nothing, and each string that is one interpolation or interpolates a constant."""
    empty = r'output "\w+" \{[^{}]*?value += (?:\{\s*\}|\[\s*\]|null|"")\s*\}'
    needless = r'= "\$\{[^{}]*\}"$|(?<!\$)\$\{(?:"[^"$%\\]*[^"$%\\{]"|[0-9]+)\}'
    return {
        (str(file.relative_to(folder)), found)
        for file in folder.rglob("*.tf")
        for found in re.findall(f"(?m){empty}|{needless}", file.read_text())
    }


def test_every_example_passes_on_every_cloud_and_a_planted_fault_does_not(tmp_path):
    export_all(tmp_path, {example.stem: example for example in EXAMPLES})
    assert len(list(tmp_path.glob("*/*/versions.tf"))) == len(EXAMPLES) * len(CLOUDS)
    assert objections(tmp_path) == set()
    (tmp_path / "minimal/gcp/planted.tf").write_text(PLANTED)
    assert lint(tmp_path) == {
        ("terraform_unused_declarations", "minimal/gcp/planted.tf"),
        ("terraform_deprecated_interpolation", "minimal/gcp/planted.tf"),
    }
    (tmp_path / "minimal/gcp/planted.tf").write_text(PLANTED + 'output "none" {\n  value = {}\n}\n')
    assert len(objections(tmp_path)) == 2


@pytest.mark.thorough
def test_every_feature_passes_in_a_root_module_and_in_a_child(tmp_path):
    projects, modules = tmp_path / "projects", tmp_path / "modules"
    files = {
        "shop": write_stack(projects / "shop", "aws"),
        "machines": described(projects / "machines", "aws", EVERYTHING, 3),
    }
    for name in ("company", "everything"):
        files[name] = write_stack(projects / name, "aws", blueprint=sample(name))
        shutil.copytree(FEATURES / "files", projects / name / "files")
    export_all(modules / "root", files)
    export_all(modules / "child", files, "--child")
    assert (lint(modules), objections(modules)) == (set(), set())
