"""Writes the grid of edits by asking `triptych diff` about each: `python docs/make_edits.py`."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from typer.testing import CliRunner

from triptych.cli import app

DOCS = Path(__file__).resolve().parent
CLOUDS = {"aws": "AWS", "gcp": "GCP", "azure": "Azure"}
INTRODUCTION = """\
# What each edit does

A restart or a replacement [rolls through the group](how-to/patch-a-cluster.md), a batch at a time. A replaced machine
keeps its addresses and volumes, and loses its boot disk. A refusal comes before anything changes, under plain
`pulumi up` too, and says what to do instead. Some types and images allow less, so ask `triptych diff` about yours.

<!-- Written by make_edits.py, from the cases in edits.yaml. -->

"""


def effect(verdict):
    """Names the gravest thing that an edit does."""
    if not verdict["ok"]:
        return "**refused**"
    groups = verdict["groups"].values()
    if any(group.get("scaled", {}).get("fate") == "roll" for group in groups):
        return "rolls"
    for fate in ("delete", "replace", "restart", "create"):
        if any(group[fate] for group in groups):
            return f"{fate}s"
    return "live" if verdict["groups"] or verdict["other"] else "nothing"


def diff(cloud, stack, case):
    """Lays each side of a case over the stack, and compares the two."""
    with TemporaryDirectory() as name:
        files = {side: Path(name, f"{side}.json") for side in ("stack", "before", "after")}
        files["stack"].write_text(json.dumps(stack | {"cloud": cloud}))
        for side in ("before", "after"):
            files[side].write_text(json.dumps({"include": "stack.json"} | case.get(side, {})))
            # A mistake in a case must not pass for a refusal of its edit.
            checked = CliRunner().invoke(app, ["check", str(files[side])])
            assert checked.exit_code == 0, checked.output
        result = CliRunner().invoke(app, ["diff", str(files["before"]), str(files["after"]), "--json"])
    return json.loads(result.stdout)


def cell(cloud, stack, row):
    effects = [effect(diff(cloud, stack, case)) for case in row["cases"]]
    assert len(set(effects)) == 1, f"The cases of {row['edit']!r} differ on {cloud}: {effects}"
    return effects[0]


def page():
    source = yaml.safe_load((DOCS / "edits.yaml").read_text())
    lines = [f"| Edit | {' | '.join(CLOUDS.values())} |", "|---" * (len(CLOUDS) + 1) + "|"]
    for row in source["rows"]:
        cells = [cell(cloud, source["stack"], row) for cloud in CLOUDS]
        lines.append(f"| {' | '.join([row['edit'], *cells])} |")
    return INTRODUCTION + "\n".join(lines) + "\n\n" + source["notes"]


if __name__ == "__main__":
    (DOCS / "edits.md").write_text(page())
