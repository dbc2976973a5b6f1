"""TypeScript programs on the real engine, with the sandbox's clouds."""

import json
import re
from importlib import metadata

import pytest

from tests.support import LEFT_BY_DESTROY, MACHINE, VOLUME, on_each_cloud, user_data
from triptych.core.markers import SECRET_PLACEHOLDER, is_secret
from triptych.core.wire import SECRET
from triptych.sandbox import Console

pytestmark = pytest.mark.real
DEPLOYMENT = "triptych:index:Deployment"
AWS = {"plugin": "aws", "version": metadata.version("pulumi-aws"), "settings": {"region": "eu-central-1"}}


def edit(project, old, new):
    program = project.folder / "index.js"
    assert old in program.read_text()
    program.write_text(program.read_text().replace(old, new))


def scripts(project, cloud):
    """The user data of each machine that has some."""
    found = project.state(MACHINE[cloud], show_secrets=True).items()
    return {
        name: user_data(cloud, each["inputs"]).decode()
        for name, each in sorted(found)
        if "-web-" in name or "-api-" in name
    }


@on_each_cloud
def test_the_example_goes_up_refuses_an_edit_rolls_out_and_is_destroyed(project, cloud):
    region = {"aws:region": "eu-central-1"} if cloud == "aws" else {}
    project.configure(cloud=cloud, region="frankfurt", token={"secure": "any"}, **region)
    project.run("up", "index")
    [stack] = project.state("pulumi:pulumi:Stack").values()
    outputs = project.state(DEPLOYMENT)["shop"]["outputs"]
    assert stack["outputs"] == {
        "url": f"http://{outputs['loadBalancers']['site']['host']}",
        "database": outputs["machines"]["db-0"]["privateIp"],
    }
    script = scripts(project, cloud)["shop-web-0"]
    assert f"DATABASE={stack['outputs']['database']}\nTOKEN={SECRET_PLACEHOLDER}\n" in script
    assert SECRET in json.dumps(project.state(MACHINE[cloud])["shop-web-0"]["inputs"])
    assert SECRET_PLACEHOLDER not in json.dumps(project.sandbox.deployment("dev"))
    assert project.state(DEPLOYMENT)["shop"]["inputs"]["instances"]["web"]["count"] == 3

    # There is no preview, and the edit is an update step. The refusal must still hold the second time.
    before = project.sandbox.resources()
    edit(project, "instances: {", 'network: {cidr: "10.9.0.0/16"}, instances: {')
    for _ in range(2):
        assert "Deployment('shop').network.cidr: " in project.run("up", "index", fails=True)
    assert project.sandbox.resources() == before

    edit(project, 'network: {cidr: "10.9.0.0/16"}, ', "")
    edit(project, 'data: "100gb" }', 'data: "100gb" }, protect: false')
    with (project.folder / "web.sh").open("a") as file:
        file.write("echo second\n")
    console = Console(project.sandbox, "dev")
    console.set("new", {"healthy": False})
    assert "It has not touched web-1, web-2" in project.run("up", "index", fails=True)
    assert [name for name, text in scripts(project, cloud).items() if "second" in text] == ["shop-web-0"]
    console.set("new", {"healthy": True})
    console.set("shop-web-0", {"healthy": True})
    assert "web: pausing 2m after web-1" in project.run("up", "index")
    assert ["second" in text for text in scripts(project, cloud).values()] == [True] * 3

    project.pulumi("destroy", "--yes", "--skip-preview")
    assert len(project.sandbox.resources()) == len(LEFT_BY_DESTROY[cloud])


def test_the_guards_hold_after_a_failed_first_update_and_after_destroy(project):
    def volumes():
        return {name: each["id"] for name, each in project.state(VOLUME["gcp"]).items()}

    def refuses_to_shrink_the_volume():
        before = volumes()
        edit(project, '"100gb"', '"50gb"')
        assert "Deployment('shop').instances.db.volumes.data" in project.run("up", "index", fails=True)
        assert volumes() == before
        edit(project, '"50gb"', '"100gb"')

    project.configure(cloud="gcp", region="frankfurt", token={"secure": "any"})
    Console(project.sandbox, "dev").fail_create("shop-db-0")
    assert "the cloud failed to create it" in project.run("up", "index", fails=True)
    made = volumes()
    assert list(made) == ["shop-db-0-data"] and "shop-db-0" not in project.state(MACHINE["gcp"])
    refuses_to_shrink_the_volume()
    project.run("up", "index")

    project.pulumi("destroy", "--yes", "--skip-preview", "--exclude-protected")
    assert not project.state(MACHINE["gcp"])
    refuses_to_shrink_the_volume()
    project.run("up", "index")
    assert volumes() == made and len(project.state(MACHINE["gcp"])) == 4


def test_outputs_options_and_guards_hold_across_several_deployments(project):
    def run(operation, **edits):
        return project.run(operation, "pair", **{"provider": AWS, "protect": True} | edits)

    project.configure(cloud="aws", region="frankfurt", **{"aws:region": "eu-central-1"})
    assert "aws:ec2:Instance app-api-0 create" in run("preview")  # Its user data is unknown.
    run("up")
    state = project.state(MACHINE["aws"])
    db, api = state["data-db-0"], state["app-api-0"]
    assert sorted(state) == ["app-api-0", "data-db-0", "spare-lab-0", "spare-lab-1"]
    assert (db["protect"], "::explicit::" in db["provider"]) == (True, True)
    assert (api.get("protect"), "::explicit::" in api["provider"]) == (None, False)
    assert f"echo {db['outputs']['privateIp']}" in scripts(project, "aws")["app-api-0"]
    assert db["urn"] in api["propertyDependencies"]["userDataBase64"]
    spare = project.state(DEPLOYMENT)["spare"]["urn"]
    assert spare in api["dependencies"] and spare not in db["dependencies"]
    assert is_secret(project.state(DEPLOYMENT)["app"]["inputs"]["secrets"])
    assert "hunter2" not in json.dumps(project.sandbox.deployment("dev"))
    assert re.search(r"Resources: \d+ unchanged", run("preview"))

    before = project.sandbox.resources()
    # Nothing reads the outputs of `app`. If its refusal were lost, the engine would delete it.
    assert "openPorts" in run("up", admin="0.0.0.0/0", fails=True)
    assert "but its provider's is eu-west-2" in run(
        "preview", provider=AWS | {"settings": {"region": "eu-west-2"}}, fails=True
    )
    assert "If it has a new name or parent" in run("up", moved=True, fails=True)
    assert "Duplicate resource URN" in run("preview", second=metadata.version("triptych"), fails=True)
    assert project.sandbox.resources() == before

    # One Deployment's refusal does not cut another's rollout short.
    assert "Deployment('data').network.cidr: " in run("up", cidr="10.9.0.0/16", rebuild=1, fails=True)
    rebuilt = [
        name for name, each in project.state(MACHINE["aws"]).items() if each["id"] != state[name]["id"]
    ]
    assert sorted(rebuilt) == ["spare-lab-0", "spare-lab-1"]


def test_the_conventions_count_all_deployments_and_must_be_found(project):
    project.configure(cloud="aws", region="frankfurt", **{"aws:region": "eu-central-1"})
    (project.folder / "policies").mkdir()
    conventions = project.folder / "policies/conventions.yaml"
    conventions.write_text("monthlyBudgetUsd: 170")  # Any two of the three cost less.
    assert "monthlyBudgetUsd" in project.run("preview", "pair", provider=AWS, fails=True)

    (elsewhere := project.folder.parent / "elsewhere").mkdir()
    (project.folder / "Pulumi.yaml").write_text(f"name: shop\nruntime: python\nmain: ../{elsewhere.name}\n")
    assert "its conventions cannot be found" in project.run("preview", "pair", provider=AWS, fails=True)
