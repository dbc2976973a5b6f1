"""Triptych's commands, as these tests run them through the bridge."""

import json


def report(live, command, *options, status=0):
    """What a command says of the stack, with `--json`."""
    done = live.triptych(command, live.stack, *options, "--json")
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)
