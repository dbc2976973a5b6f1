"""What a real run asks of the `pulumi` on PATH. A script takes its place."""

import pytest

from triptych.automation import EngineError, Stack

SCRIPT = """#!/bin/sh
echo "$2 $PULUMI_OPTION_SKIP_PLUGIN_PRE_INSTALL" >> "$0.log"
[ "$2" = stack ] && echo '{"deployment": {}}'
while [ $# -gt 0 ]; do
  [ "$1" = --event-log ] && printf "$EVENTS" > "$2"
  shift
done
exit 0
"""
LAST_EVENT = r'{"cancelEvent": {}}\n'


@pytest.fixture
def up(tmp_path):
    """Deploys with this environment, and returns a line for each command."""
    script = tmp_path / "pulumi"
    script.write_text(SCRIPT)
    script.chmod(0o755)

    def run(**env):
        spec = {"cloud": "gcp", "region": "tokyo", "instances": {"web": {}}}
        Stack.from_spec("shop", spec, policies=False, env={"PATH": str(tmp_path), **env}).up()
        return script.with_suffix(".log").read_text().splitlines()

    return run


@pytest.mark.parametrize("given", [{}, {"PULUMI_OPTION_SKIP_PLUGIN_PRE_INSTALL": "false"}])
def test_only_the_providers_in_use_are_downloaded_unless_the_user_says_otherwise(up, given):
    value = "false" if given else "true"
    expected = [f"{command} {value}" for command in ("stack", "preview", "stack", "up")]
    assert up(EVENTS=LAST_EVENT, **given) == expected


@pytest.mark.parametrize("events", ["", r'{"cancelEvent": {}', rf'{{"sequ\n{LAST_EVENT}'])
def test_a_preview_whose_events_are_not_whole_leads_to_no_update(up, events):
    with pytest.raises(EngineError, match="not all events of this preview"):
        up(EVENTS=events)
