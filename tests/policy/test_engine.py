"""The pack on the real engine, loaded as a user's own `pulumi up --policy-pack policies` loads it."""

import json
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from tests.policy.cases import BLOCKED, CONVENTIONS, FOREIGN, OVERSIZED
from tests.support import MACHINE, cli, first_on, write_stack
from triptych.sandbox import Sandbox

pytestmark = pytest.mark.engine

GOOD = """
import pulumi
import raw
from triptych import Instance, Network

net = Network("app")
web = Instance("web", network=net, public=True, allow={"internet": 443}, volumes={"data": "20gb"})
raw.good()
"""
BAD = """
def slipping(change, value):
    def transform(args):
        if args.type_ == MACHINE:
            return pulumi.ResourceTransformResult(change(dict(args.props), value), args.opts)
    return pulumi.ResourceOptions(transforms=[transform])

Instance("slipped-big", network=net, opts=slipping(raw.resize, OVERSIZED))
Instance("slipped-foreign", network=net, opts=slipping(raw.reimage, FOREIGN))
raw.machine("raw-big", size=OVERSIZED, opts=pulumi.ResourceOptions(parent=web))
raw.machine("late-image", size=OVERSIZED, image=web.machines[0].id)
raw.machine("secret-size", size=pulumi.Output.secret(OVERSIZED))
raw.bad()
"""
PROVIDER = {"aws": {"aws:region": "eu-central-1"}, "gcp": {}, "azure": {}}


def pulumi_up(stack, *options):
    """The exit status, the text, and {level: {resource: rules}} from the engine's events."""
    log = Path("events.json").absolute()
    command = ["pulumi", "up", "--yes", "--stack", stack, "--event-log", str(log), *options]
    environment = Sandbox().prepare() | {"PULUMI_DEBUG_COMMANDS": "true"}
    result = subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    verdicts = defaultdict(lambda: defaultdict(set))
    for event in map(json.loads, log.read_text().splitlines() if log.exists() else ()):
        if found := event.get("policyEvent"):
            name = found.get("resourceUrn", "").rpartition("::")[2]
            verdicts[found["enforcementLevel"]][name].add(found["policyName"])
    return result.returncode, result.stdout, verdicts


def write_program(project, cloud, text, conventions=CONVENTIONS):
    write_stack(project, cloud, cloud=cloud, region="frankfurt", **PROVIDER[cloud])
    shutil.copy(Path(__file__).with_name("raw") / f"{cloud}.py", project / "stacks/raw.py")
    constants = f"MACHINE, OVERSIZED, FOREIGN = {(MACHINE[cloud], OVERSIZED[cloud], FOREIGN[cloud])}\n"
    (project / "stacks/__main__.py").write_text(constants + text)
    (project / "policies/conventions.yaml").write_text(conventions)


@first_on("aws")
def test_what_breaks_the_conventions_is_stopped_and_the_rest_goes_up(cloud, new_project):
    write_program(new_project, cloud, GOOD + BAD)
    status, text, verdicts = pulumi_up(cloud, "--policy-pack", "policies")
    # A component that breaks the conventions stops the program before the pack sees it.
    blocked = {name: rules for name, rules in BLOCKED[cloud].items() if not name.startswith("component-")}
    assert verdicts["mandatory"] == blocked | {"late-image": {"sizes"}, "secret-size": {"sizes"}}, text
    assert verdicts["advisory"] == {"late-image": {"images"}}
    assert (bool(status), Sandbox().resources()) == (True, [])
    assert re.search(rf"raw-big: {OVERSIZED[cloud]} has 32 vCPUs \(sizes.maxVcpus is 8\)", text)
    assert OVERSIZED[cloud] not in re.search("secret-size: .*", text)[0]

    write_program(new_project, cloud, GOOD)
    status, text, verdicts = pulumi_up(cloud, "--policy-pack", "policies", "--skip-preview")
    assert (status, verdicts) == (0, {}), text
    assert sum(each.type == MACHINE[cloud] for each in Sandbox().resources()) == 2


@pytest.mark.thorough
def test_a_deployed_machine_keeps_passing_when_newer_images_are_published(new_project):
    write_stack(new_project, "aws", cloud="aws", region="frankfurt", instances={"app": {}})
    assert pulumi_up("aws", "--policy-pack", "policies", "--skip-preview")[0] == 0
    Sandbox().publish_images()
    status, text, verdicts = pulumi_up(
        "aws", "--policy-pack", "policies", "--skip-preview", "--expect-no-changes"
    )
    assert (status, verdicts) == (0, {}), text


def test_an_update_judges_what_the_preview_could_not_know(new_project):
    (new_project / ".venv").symlink_to(
        sys.prefix
    )  # so the engine starts the pack as it does outside a sandbox
    program = 'import raw\nraw.machine("late", image=raw.NETWORK.apply(lambda _: FOREIGN))'
    write_program(new_project, "gcp", program)
    status, text, verdicts = pulumi_up("gcp", "--policy-pack", "policies")
    assert (bool(status), verdicts["mandatory"]) == (True, {"late": {"images"}}), text
    assert MACHINE["gcp"] not in [each.type for each in Sandbox().resources()]


def test_the_budget_counts_raw_machines_and_the_packs_config_cannot_lift_it(new_project):
    """n2-standard-8 lists at $0.50 an hour in Frankfurt."""
    program = 'import raw\nfor i in range(3):\n    raw.machine(f"m{i}", size="n2-standard-8")'
    write_program(new_project, "gcp", program, "monthlyBudgetUsd: 1000")
    Path("lax.json").write_text('{"all": "disabled"}')
    options = ("--policy-pack", "policies")
    assert "does not support config" in pulumi_up("gcp", *options, "--policy-pack-config", "lax.json")[1]
    status, text, _ = pulumi_up("gcp", *options)
    assert (bool(status), Sandbox().resources()) == (True, [])
    assert re.search(r"costs at least \$1,09\d\.\d\d a month \(monthlyBudgetUsd is 1,000\)", text), text

    assert pulumi_up("gcp", *options, "--skip-preview")[0]
    assert sum(each.type == MACHINE["gcp"] for each in Sandbox().resources()) <= 2


def test_plain_pulumi_up_holds_a_stack_file_to_the_conventions(new_project, monkeypatch):
    monkeypatch.setenv("TRIPTYCH_READ_ONLY", "1")  # what lets a search for drift through
    write_stack(new_project, "gcp", cloud="gcp", region="frankfurt", instances={"db": {"size": "32cpu-64gb"}})
    status, text, _ = pulumi_up("gcp")
    assert (bool(status), Sandbox().resources()) == (True, []), text
    assert re.search(r"error: .*db-0: \S+ has 32 vCPUs \(sizes.maxVcpus is 16\)", text), text


def test_broken_conventions_stop_the_engine_with_their_line(new_project):
    Path("policies/conventions.yaml").write_text("\nsizes: {maxVcpu: 4}")
    status, text, _ = pulumi_up("aws", "--policy-pack", "policies")
    assert status and "conventions.yaml:2" in text and "Traceback" not in text, text
    Path("policies/conventions.yaml").rename("policies/conventions.yml")
    status, text, _ = pulumi_up("aws", "--policy-pack", "policies")
    assert status and "conventions.yml: conventions are read only from" in text, text


def test_a_project_with_no_pack_still_gets_the_safety_rules(new_project):
    write_program(new_project, "gcp", 'import raw\nraw.firewall("ssh", "0.0.0.0/0", "tcp", ["22"])')
    shutil.rmtree(new_project / "policies")
    result = cli("up", "gcp", "--sandbox", "--yes")
    assert "ssh: SSH (22) is open to the internet" in result.stderr
    assert (result.exit_code, Sandbox().resources()) == (1, [])
