"""Times each interface on small and large descriptions, and prints the table in docs/speed.md."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import yaml

from triptych.automation import Stack
from triptych.sandbox import Sandbox

HERE = Path(__file__).resolve().parent
TRIPTYCH = Path(sys.executable).with_name("triptych")
PREVIEW = ["pulumi", "preview", "--stack", "bench", "--non-interactive"]
COMPONENTS = """
import pulumi
from triptych import Instance, Network
app = Instance("app", network=Network("main"), count=pulumi.Config().require_int("count"))
pulumi.export("machines", {m.resource._name: {"id": m.id, "privateIp": m.private_ip} for m in app.machines})
"""
MOCKS = (
    "import triptych, triptych.testing as t; t.run(triptych.program, config={'include': 'stacks/bench.yaml'})"
)
AUTOMATION = "from triptych.automation import Stack; Stack('bench', sandbox=True).preview()"


def varied(groups):
    """Groups of four that differ, with rules between them, volumes and user data."""
    return {
        f"group{i}": {
            "count": 4,
            "size": ["small", "large", "4cpu-16gb"][i % 3],
            "public": i % 5 == 0,
            "allow": {f"group{(i + 1) % groups}": [22, 8000 + i]},
            "volumes": {"data": "50gb"} if i % 2 else {},
            "userData": f"#!/bin/sh\necho {i}\n",
        }
        for i in range(groups)
    }


def project(folder, program, config, blueprint=None):
    (folder / "stacks").mkdir(parents=True)
    shutil.copy(HERE.parent / "Pulumi.yaml", folder)
    (folder / "stacks/__main__.py").write_text(program)
    (folder / "stacks/Pulumi.bench.yaml").write_text(yaml.safe_dump({"config": config}))
    (folder / "stacks/bench.yaml").write_text(yaml.safe_dump(blueprint))
    return folder


def seconds(runs, folder, *command):
    environment = Sandbox(folder).prepare() if command[0] == "pulumi" else None

    def once():
        started = time.perf_counter()
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(runs))


def measure(scratch, cloud, instances, runs, cdk_python):
    blueprint = {"cloud": cloud, "region": "frankfurt", "instances": instances}
    own = project(
        scratch / "own", "import triptych\ntriptych.program()", {"include": "bench.yaml"}, blueprint
    )
    commands = {
        "`pulumi preview`, stack file": (own, *PREVIEW),
        "`triptych preview`": (own, TRIPTYCH, "preview", "bench", "--sandbox"),
        "Automation API preview": (own, sys.executable, "-c", AUTOMATION),
        "Mocks": (own, sys.executable, "-c", MOCKS),
        "`triptych check`": (own, TRIPTYCH, "check", "bench"),
        "`triptych export`": (own, "sh", "-c", f'rm -rf out && exec "{TRIPTYCH}" export bench -o out'),
    }
    resources = Counter(change.type for change in Stack("bench", own, sandbox=True).preview().changes)
    if count := instances.get("app", {}).get("count"):
        config = {"cloud": "aws", "aws:region": "eu-central-1", "count": count}
        by_hand = project(scratch / "hand", (HERE / "handwritten.py").read_text(), config)
        assert (
            Counter(change.type for change in Stack("bench", by_hand, sandbox=True).preview().changes)
            == resources
        )
        commands["`pulumi preview`, components"] = (project(scratch / "python", COMPONENTS, config), *PREVIEW)
        commands["`pulumi preview`, hand-written"] = (by_hand, *PREVIEW)
        if cdk_python:
            commands["CDK Terrain synth"] = (by_hand, cdk_python, HERE / "cdk_terrain.py", str(count))
    timings = {name: f"{seconds(runs, *command):.2f}" for name, command in commands.items()}
    for name in [name for name in commands if "stack file" in name or "hand-written" in name]:
        Stack("bench", commands[name][0], sandbox=True).up()
        timings[f"{name}, once deployed"] = f"{seconds(runs, *commands[name]):.2f}"
    return {"Resources": f"{resources.total():,}"} | timings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cdk-python", help="a Python with cdktn and cdktn-provider-aws installed")
    options = parser.parse_args()
    cases = {
        "1 machine, AWS": ("aws", {"app": {"count": 1}}),
        "1,000 machines, AWS": ("aws", {"app": {"count": 1000}}),
        "250 groups of 4, GCP": ("gcp", varied(250)),
        "250 groups of 4, Azure": ("azure", varied(250)),
    }
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TRIPTYCH_SANDBOX_HOME"] = f"{scratch}/sandbox"
        columns = [
            measure(Path(scratch, str(number)), *case, options.runs, options.cdk_python)
            for number, case in enumerate(cases.values())
        ]
    print(f"| Seconds | {' | '.join(cases)} |\n|---|{'--:|' * len(cases)}")
    for row in columns[0]:
        print(f"| {row} | {' | '.join(column.get(row, '') for column in columns)} |")


if __name__ == "__main__":
    main()
