"""A change of keys on the real providers: exported, and under the engine through the bridge."""

import pytest

from tests.changes.ssh_keys import ANN, BOB, EVE, KEYS, keys_after
from tests.rig import clouds
from tests.rig.bridge.live import Bridged
from tests.terraform.blueprints import triptych, write_stack

pytestmark = [pytest.mark.real, pytest.mark.terraform]
SCRIPT = "#!/bin/sh\necho hello\n"


def metadata(server):
    [machine] = [
        each for key, each in server.resources.items() if key.endswith("-web-0") and "/instances/" in key
    ]
    return {item["key"]: item["value"] for item in machine["metadata"]["items"]}


def keys_on_gcp(server):
    return {key for key in KEYS if f"ops:{key}" in metadata(server).get("ssh-keys", "")}


@pytest.mark.parametrize("cloud", ["gcp", "azure"])
def test_in_an_export(cloud, tmp_path):
    def export(*keys):
        web = {"public": True, "sshKeys": list(keys), "userData": SCRIPT}
        file = write_stack(
            tmp_path / "project", cloud, blueprint={"region": "frankfurt", "instances": {"web": web}}
        )
        triptych("export", file, "-o", tmp_path / "out")

    with clouds.cloud(cloud) as server:
        export(ANN, BOB)
        tofu, scripts = server.tofu(tmp_path / "out").init(), []
        tofu.apply()
        for keys in ([BOB, EVE], []):
            export(*keys)
            assert ", 0 destroyed" in tofu.apply()
            if cloud == "gcp":
                assert keys_on_gcp(server) == set(keys)
                continue
            [command] = [each for key, each in server.resources.items() if "/runCommands/" in key]
            scripts.append(command["properties"]["source"]["script"])
            assert keys_after(tmp_path / f"machine-{len(scripts)}", [ANN, BOB], scripts) == set(keys)
        assert tofu.plan().changes == {}


@pytest.mark.engine
def test_through_the_bridge_on_gcp(new_project):
    with clouds.cloud("gcp") as server:
        live = Bridged(
            new_project, server, instances={"web": {"public": True, "sshKeys": [ANN], "userData": SCRIPT}}
        )
        live.up()
        first = metadata(server)
        for keys in ([BOB, EVE], []):
            live.groups["web"]["sshKeys"] = keys
            assert live.machine_steps(live.up()) == {"web-0": "update"}
            assert keys_on_gcp(server) == set(keys)
            assert metadata(server) | {"ssh-keys": ""} == first | {"ssh-keys": ""}
        assert not live.preview()
