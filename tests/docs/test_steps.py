"""Follows each page that has `console` blocks, as its reader would, in a new project.

A block whose first line names a file is written to it, or, if it is a `diff`, applied to it. Each command
after a `$` must succeed, unless its comment says that it fails or is refused. It must also print the lines
beneath it, in order, where `...` stands for anything.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.pages import PAGES, blocks, fences, file_named_by
from tests.support import ROOT, cli

AUTHOR = {"NAME": "Reader", "EMAIL": "reader@example.com"}


def run(command):
    """Runs a line of shell with this Python's commands on the path, and gives the status and all that it printed."""
    git = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in AUTHOR.items()}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | git | {"PATH": path, "COLUMNS": "120", "GIT_CONFIG_GLOBAL": os.devnull}
    result = subprocess.run(
        command,
        shell=True,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    return result.returncode, result.stdout


def apply(diff, file):
    lines = diff.splitlines()[1:]
    old, new = ("".join(f"{line[1:]}\n" for line in lines if not line.startswith(sign)) for sign in "+-")
    text = file.read_text()
    assert text.count(old) == 1, f"{file} does not hold these lines exactly once:\n{old}"
    file.write_text(text.replace(old, new))


def follow(block, monkeypatch):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        if command.startswith("cd "):
            monkeypatch.chdir(command.removeprefix("cd "))
            continue
        status, printed = run(command)
        assert bool(status) == bool(re.search(r"#.*\b(fails|is refused)\b", command)), f"{command}\n{printed}"
        rest = " ".join(printed.split())
        for piece in re.split(r"\n|\.\.\.", shown):
            words = " ".join(piece.split())
            assert words in rest, f"{command} does not print {words!r}:\n{printed}"
            rest = rest[rest.index(words) + len(words) :]


@pytest.mark.engine
@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.stem, marks=[] if page.stem == "tutorial" else [pytest.mark.thorough])
        for page in PAGES
        if blocks(page, "console")
    ],
)
def test_a_page_does_what_it_says(page, here, monkeypatch):
    if "$ triptych init" not in page.read_text():
        assert cli("init", "shop").exit_code == 0
        monkeypatch.chdir("shop")
        shutil.copytree(ROOT / "examples", "examples")
        assert run("git init -b main && git add . && git commit -m Start")[0] == 0
    for language, block in fences(page):
        name = file_named_by(block)
        if language == "console":
            follow(block, monkeypatch)
        elif language == "diff":
            apply(block, Path(name))
        elif name:
            Path(name).write_text(block)
