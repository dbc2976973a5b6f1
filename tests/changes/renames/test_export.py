"""What an export makes of a rename. tests/real/test_renames.py applies one."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.changes.live import Live
from tests.changes.renames.shop import FIRST, SECOND, edit
from tests.support import cli, snapshot, write_stack

DB = {"count": 2, "volumes": {"data": "10gb"}}
RENAMED = DB | {"renamedFrom": "db"}


def export(*options, **groups):
    Path("a.json").write_text(json.dumps({"cloud": "gcp", "region": "frankfurt", "instances": groups}))
    return cli("export", "a.json", "-o", "out", *options)


def test_taking_the_line_out_changes_no_file_of_the_module(here):
    export(db=DB)
    assert export(pg=RENAMED).exit_code == 0
    moved = re.findall(r"from = (\S+)\s+to += (\S+)", (here / "out/moved.tf").read_text())
    assert ('google_compute_disk.db_data["db-1"]', 'google_compute_disk.pg_data["pg-1"]') in moved
    before = snapshot("out")
    assert export(pg=DB).exit_code == 0
    assert snapshot("out") == before


def test_an_export_into_an_empty_folder_keeps_the_fingerprint_of_a_mount(here):
    def fingerprints(**volumes):
        shutil.rmtree("out", ignore_errors=True)
        assert export(db={"volumes": volumes}).exit_code == 0
        return set(re.findall(r'triptych-build += "(\w+)"', (here / "out/machines.tf").read_text()))

    mounted = {"size": "10gb", "mount": "/srv/data"}
    assert fingerprints(data=mounted) == fingerprints(wal=mounted | {"renamedFrom": "data"})
    assert fingerprints(data=mounted) != fingerprints(wal=mounted)


@pytest.mark.parametrize(
    ("groups", "says"),
    [
        ({"pg": RENAMED | {"rebuild": 1}}, "First export and apply the rename alone"),
        ({"pg": DB}, "`renamedFrom: db`"),
        ({"web": RENAMED}, "a 'web' is deployed already"),
    ],
)
def test_a_refusal_leaves_the_folder_as_it_was(groups, says, here):
    export(db=DB, web={})
    before = snapshot("out")
    result = export(**{"web": {}} | groups)
    assert (result.exit_code, snapshot("out")) == (1, before)
    assert says in " ".join(result.stderr.split())


def test_an_edit_that_looks_like_a_rename_gets_a_warning(here):
    export(web={})
    assert "`renamedFrom: web`" in export(www={}).stderr


def test_a_volume_that_leaves_is_kept_by_a_state_that_missed_the_rename(here):
    export(db=DB)
    export(pg=RENAMED)
    assert export("--force", web={}).exit_code == 0
    assert "google_compute_disk.db_0_data" in (here / "out/retained.tf").read_text()


@pytest.mark.engine
@pytest.mark.thorough
def test_a_hand_over_takes_the_first_names_from_the_stack(new_project):
    live = edit(Live(new_project, "gcp"))
    live.up()
    edit(live, *SECOND, was=FIRST).up()
    write_stack(new_project, "gcp", **edit(live, *SECOND).config)
    result = cli("export", "gcp", "-o", "out", "--import", "gcp", "--sandbox")
    assert result.exit_code == 0, result.output
    imports, volumes = ((new_project / "out" / name).read_text() for name in ("imports.tf", "volumes.tf"))
    assert re.search(
        r"to = google_compute_disk.postgres_wal\S+postgres-0\S+\s+id = \S+-db-0-data-disk", imports
    )
    assert "-db-${each.value.index}-data-disk" in volumes
    assert "wal-disk" not in volumes
