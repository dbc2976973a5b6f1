"""Random sequences of edits: nothing is replaced or deleted that an edit did not name, and no volume is lost.

For a longer run: EDIT_SEEDS=20 EDIT_ROUNDS=12 pytest tests/changes/test_sequences.py
"""

import os
from copy import deepcopy
from random import Random

import pytest

from tests.changes import wiring
from tests.changes.editor import START, Editor
from tests.changes.live import Live
from tests.support import LEFT_BY_DESTROY, first_on
from triptych.sandbox import Sandbox

pytestmark = pytest.mark.engine

SEEDS, ROUNDS = int(os.environ.get("EDIT_SEEDS", 1)), int(os.environ.get("EDIT_ROUNDS", 3))


def addresses(live):
    return {name: (each["privateIp"], each["publicIp"], each["zone"]) for name, each in live.machines.items()}


@first_on("azure")
@pytest.mark.parametrize("seed", range(SEEDS))
def test_only_what_an_edit_names_is_replaced_or_deleted(cloud, seed, new_project):
    (new_project / "stacks/peers.sh").write_text("#!/bin/sh\necho {{ groups.web.privateIps }} {{ name }}")
    random, live = Random(f"{cloud} {seed}"), Live(new_project, cloud, **START)
    live.up()
    for _ in range(ROUNDS):
        config, volumes, held = deepcopy(live.config), wiring.attached_volumes(live), addresses(live)
        editor = Editor(live.config, random)
        editor.edit(random.randint(2, 5))
        print(*editor.log, sep="; ")
        Sandbox().publish_images()
        if editor.loses_data:
            assert "volume" in live.refusal()
            live.config = config
            continue

        steps = live.up()
        touched = live.machine_steps(steps)
        assert {name: op for name, op in touched.items() if op != "update"} == editor.machine_fates()
        assert {
            step for step in steps if step.op in ("replace", "delete") and not editor.names(step)
        } == set()
        assert live.lost_volumes(steps) == set()
        assert volumes.items() <= wiring.attached_volumes(live).items()
        assert all(now == held.get(name, now) for name, now in addresses(live).items())
        assert wiring.backends(live) == editor.backends()
        assert wiring.routes(live) == editor.routes()
    assert live.up() == set()
    live.destroy()
    assert [each.kind for each in live.resources()] == LEFT_BY_DESTROY[cloud]
