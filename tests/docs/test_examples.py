"""The examples in the docs run as they are written."""

import re
import runpy
import shutil
import subprocess
import sys

import pytest

from tests.docs.pages import PAGES, README, blocks, file_named_by
from tests.support import CLOUDS, MACHINE, ROOT, check, cli
from triptych import testing


def each(language):
    """A block that names a file is a step, which `test_steps.py` runs."""
    found = ((page, number, block) for page in PAGES for number, block in enumerate(blocks(page, language)))
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page, number, block in found
        if not file_named_by(block)
    ]


@pytest.fixture
def checkout(here):
    shutil.copy(ROOT / "Pulumi.yaml", here)
    for folder in ("stacks", "examples"):
        shutil.copytree(ROOT / folder, here / folder)
    return here


@pytest.mark.parametrize("block", each("yaml"))
def test_descriptions_are_valid_on_every_cloud(block, checkout):
    for cloud in CLOUDS:
        assert check("stacks/example.yaml", block, "--cloud", cloud, "--region", "frankfurt")["errors"] == []


def test_the_readme_shows_what_compare_prints(here):
    (blueprint,), (shown,) = blocks(README, "yaml"), blocks(README, "text")
    (here / "shop.yaml").write_text(blueprint)
    printed = re.sub(r"(?m) +$", "", cli("compare", "shop.yaml").stdout).lstrip("\n")
    assert shown == f"$ triptych compare shop.yaml\n{printed}"


@pytest.mark.parametrize("block", each("py"))
@pytest.mark.slow
def test_fragments_of_programs_run(block):
    result = testing.run(
        lambda: exec(f"from triptych import *\n{block}", {}), config={"cloud": "gcp", "region": "tokyo"}
    )
    assert result.of_type(MACHINE["gcp"])


@pytest.mark.engine
@pytest.mark.parametrize("block", each("python"))
def test_programs_run(block, checkout):
    (checkout / "test_example.py").write_text(block)
    runner = ["-m", "pytest", "-q"] if "def test_" in block else []
    result = subprocess.run([sys.executable, *runner, "test_example.py"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.thorough
def test_the_grid_of_edits_is_up_to_date():
    page = runpy.run_path(str(ROOT / "docs/make_edits.py"))["page"]()
    assert (ROOT / "docs/edits.md").read_text() == page, "Run: python docs/make_edits.py"


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings
            ]
