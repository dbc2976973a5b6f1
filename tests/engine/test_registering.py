"""The quicker ways of registering leave the state that the SDKs' classes leave, and a caller's process as it was."""

import gc
import json
import logging
import subprocess

import pulumi
import pulumi_azure_native as azure
import pytest

from tests.support import ROOT, on_each_cloud, run_on, write_stack
from triptych import Instance, Network
from triptych.sandbox import Sandbox

# With a transformation, every resource is made by its class in the SDK, which is what the others must match.
READS_EVERYTHING = """
import json, os, pathlib, pulumi, triptych

if os.environ["CLASSES"]:
    pulumi.runtime.register_stack_transformation(lambda _: None)
shop = triptych.Deployment("shop", {blueprint!r})
late = triptych.Instance(
    "late", network=triptych.Network("side", cidr="10.9.0.0/16"), user_data=pulumi.Output.secret("#!/bin/sh\\n")
)
seen = {{}}

async def note(place, output):
    value = json.dumps(await output.future(True), default=lambda each: type(each).__name__, sort_keys=True)
    urns = sorted({{await each.urn.future() for each in await output.resources()}})
    seen[place] = [value, await output.is_known(), await output.is_secret(), urns]

notes = []
for component in (shop.network, *shop.instances.values(), *shop.load_balancers.values(), late):
    for each in component.resources:
        place = f"{{type(each).__name__}} {{each.pulumi_resource_name}}"
        notes += [note(f"{{place}} {{name}}", value) for name, value in vars(each).items() if name[0] != "_"]
pulumi.Output.all(*notes).apply(lambda _: pathlib.Path("seen.json").write_text(json.dumps(seen)))
options = pulumi.ResourceOptions(parent=late.machines[0].resource, depends_on=shop.network.resources)
pulumi.ComponentResource("mine:index:Beside", "beside", None, options)
"""
# A secret is encrypted anew, a source position is the caller's line, and the checkpoint marks each update.
NEW_EACH_TIME = ("ciphertext", "sourcePosition", "update")


@pytest.mark.engine
@on_each_cloud
def test_bare_resources_give_the_state_and_the_properties_that_the_sdks_classes_give(cloud, new_project):
    write_stack(new_project, cloud, cloud=cloud, region="frankfurt", **{"aws:region": "eu-central-1"})
    program = READS_EVERYTHING.format(blueprint=str(ROOT / "examples/kubernetes.yaml"))
    (new_project / "stacks/__main__.py").write_text(program)
    sandbox = Sandbox(new_project)

    def seen_in(*command, classes=""):
        environment = sandbox.prepare() | {"CLASSES": classes}
        subprocess.run(["pulumi", *command, "--stack", cloud], env=environment, check=True)
        return json.loads((new_project / "stacks/seen.json").read_text())

    def after_up(classes=""):
        seen = seen_in("up", "--yes", "--skip-preview", classes=classes)
        return seen, {each["urn"]: comparable(each) for each in sandbox.deployment(cloud)["resources"]}

    def comparable(value, key=None):
        if isinstance(value, dict):
            return {k: comparable(v, k) for k, v in value.items() if k not in NEW_EACH_TIME}
        if isinstance(value, list):
            is_urns = all(str(each).startswith("urn:") for each in value)
            return sorted(value) if is_urns else list(map(comparable, value))
        return value

    assert seen_in("preview") == seen_in("preview", classes="yes")
    seen, state = after_up()
    assert len(state) > 40 and any(is_secret for _, _, is_secret, _ in seen.values())
    assert after_up(classes="yes") == (seen, state)


TAKES_A_MACHINE = """
import pulumi, pulumi_gcp as gcp, triptych

def describe(args):
    if args.type_ == "gcp:compute/instance:Instance":
        return pulumi.ResourceTransformResult({**args.props, "description": "transformed"}, args.opts)

provider = gcp.Provider("mine", project="other", region="europe-west3")
network = triptych.Network("app", opts=pulumi.ResourceOptions(providers=[provider]))
web = triptych.Instance("web", network=network, opts=pulumi.ResourceOptions(transforms=[describe]))
machine = web.machines[0].resource
gcp.compute.Address("child", description=machine.description, opts=pulumi.ResourceOptions(parent=machine))
pulumi.export("machines", web.machines)
"""


@pytest.mark.engine
@pytest.mark.thorough
def test_a_taken_resource_follows_targets_transforms_and_an_explicit_provider(new_project):
    write_stack(new_project, "gcp", cloud="gcp", region="frankfurt")
    (new_project / "stacks/__main__.py").write_text(TAKES_A_MACHINE)
    sandbox = Sandbox(new_project)

    def after_up(*options):
        command = ["pulumi", "up", "--stack", "gcp", "--yes", *options]
        subprocess.run(command, env=sandbox.prepare(), check=True, timeout=300)
        return {each["type"]: each for each in sandbox.deployment("gcp")["resources"]}

    assert "gcp:compute/instance:Instance" not in after_up(
        "--target", "**:Network::app", "--target", "**::mine"
    )
    state = after_up()
    machine, child = state["gcp:compute/instance:Instance"], state["gcp:compute/address:Address"]
    assert (child["parent"], child["provider"]) == (machine["urn"], machine["provider"])
    assert child["inputs"]["description"] == "transformed" and "::mine::" in child["provider"]
    assert state["pulumi:pulumi:Stack"]["outputs"]["machines"][0]["resource"]["id"] == machine["id"]


def test_a_program_leaves_garbage_collection_as_it_was():
    before, during = gc.get_threshold(), []

    def program():
        Network("app")
        during.append(gc.get_threshold())

    run_on("gcp", program)
    assert during[0] > before == gc.get_threshold()


def test_a_large_program_keeps_its_own_debug_lines(caplog):
    def program():
        Instance("web", network=Network("app"), count=50)
        pulumi.log.debug("mine")

    with caplog.at_level(logging.DEBUG, "triptych.testing"):
        run_on("gcp", program)
    assert "mine" in caplog.messages
    assert not [line for line in caplog.messages if "name=web-49" in line]


def test_a_callers_own_child_keeps_the_aliases_that_its_parent_drops():
    aliases = {}

    def note(made):
        aliases[made.name] = made.opts.aliases

    def program():
        network = Network("app", opts=pulumi.ResourceOptions(transformations=[note]))
        parent = network.find(azure.resources.ResourceGroup)
        azure.resources.ResourceGroup(
            "mine", location="westeurope", opts=pulumi.ResourceOptions(parent=parent)
        )

    run_on("azure", program)
    assert aliases["mine"] and not aliases["app"]
