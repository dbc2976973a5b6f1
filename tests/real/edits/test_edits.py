"""Applies `table.py` with OpenTofu on three clouds, and with Pulumi on two: through the bridge, and in the sandbox.

These edits are not applied: a catalog that gains a type, a new `existing` id or architecture, moving an owned address,
and renaming the project.
"""

import re
from contextlib import ExitStack
from functools import cache

import pytest
import yaml

from tests.real.edits.judging import differences, unsaid_refusals
from tests.real.edits.scenarios import TARGETS, updates_on
from tests.real.edits.stacks import Exported, InTheSandbox, OnTheBridge
from tests.real.edits.table import TABLE
from tests.rig import clouds
from tests.support import ROOT


class Story:
    """Takes one stack through the table, as far as a test asks, and keeps each outcome."""

    def __init__(self, stack):
        self._stack, self._outcomes, self._failed = stack, {}, None
        self._pending = iter(updates_on(stack.target, TABLE).items())
        assert stack.update([]).errors == ""

    def outcome(self, title):
        while title not in self._outcomes:
            if self._failed:
                pytest.fail(f"it builds on '{self._failed}', which failed", pytrace=False)
            self._failed, scenarios = next(self._pending)
            outcome = self._outcomes[self._failed] = self._stack.update(scenarios)
            if bool(outcome.errors) == any(each.refused for each in scenarios):
                self._failed = None
        return self._outcomes[title]


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """Gives the one story of a kind of stack on a target."""

    @cache
    def start(kind, target):
        server = None if kind is InTheSandbox else servers.enter_context(clouds.cloud(target.cloud))
        return Story(kind(tmp_path_factory.mktemp(str(target)), target, server))

    with ExitStack() as servers, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRIPTYCH_SANDBOX_HOME", str(tmp_path_factory.mktemp("sandboxes")))
        yield start


UPDATES = [
    pytest.param(target, title, id=f"{target}-{title}", marks=pytest.mark.xdist_group(f"edits-{target}"))
    for target in TARGETS
    for title in updates_on(target, TABLE)
]


@pytest.mark.real
@pytest.mark.parametrize(("target", "title"), UPDATES)
def test_an_update_does_what_the_manual_says(target, title, story):
    scenarios = updates_on(target, TABLE)[title]
    outcome = story(Exported if target.tool == "tofu" else OnTheBridge, target).outcome(title)
    assert not (found := list(differences(scenarios, outcome))), "\n".join(found)
    if target.tool == "pulumi":
        imitated = story(InTheSandbox, target).outcome(title)
        if outcome.errors:
            assert list(unsaid_refusals(scenarios, imitated)) == []
        else:
            assert (imitated.errors, imitated.steps) == ("", outcome.steps)


def test_each_row_of_the_manual_has_a_scenario_for_each_tool_and_cloud():
    rows = yaml.safe_load((ROOT / "docs/edits.yaml").read_text())["rows"]
    kinds = {row["appliedAs"] for row in rows if not re.search(r"'web'|\bscaled?\b", str(row))}
    for target in TARGETS:
        applied = {each.row for scenarios in updates_on(target, TABLE).values() for each in scenarios}
        assert kinds - applied == set(), target
