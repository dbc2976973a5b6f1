"""The real providers' plans for an export give the same answers as the spec, and so as Pulumi."""

from pathlib import Path

import pytest
import yaml
from hypothesis import given, seed, settings

from tests.clouds.firewall.comparison import assert_agrees
from tests.clouds.firewall.faults import FAULTS, assert_caught
from tests.clouds.firewall.specs import CLUSTER, RICH, specs
from tests.clouds.firewall.terraform_stacks import from_plans
from tests.rig import clouds
from tests.support import first_on

pytestmark = pytest.mark.terraform

WEB = Path(__file__).parents[3] / "examples" / "web.yaml"
NAT_MODES = ["none", "per-zone"]  # `RICH` and the example have a single gateway


@pytest.fixture(scope="module")
def blueprints(tmp_path_factory):
    generated = []

    @seed(3)
    @settings(max_examples=20)
    @given(specs())
    def collect(spec):
        generated.append(spec)

    collect()
    generated.sort(key=lambda spec: len(str(spec)), reverse=True)
    chosen = {"rich": RICH, "cluster": CLUSTER} | {
        mode: spec | {"network": spec["network"] | {"nat": mode}}
        for mode, spec in zip(NAT_MODES, generated, strict=False)
    }
    folder = tmp_path_factory.mktemp("blueprints")
    for name, spec in chosen.items():
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(spec))
    return {"web": WEB} | {name: folder / f"{name}.yaml" for name in chosen}


# One test for each cloud, so that parallel workers never repeat an apply.
@first_on("azure")
def test_an_export_gets_the_firewall_that_its_blueprint_describes(cloud, blueprints, tmp_path):
    with clouds.cloud(cloud) as server:
        stacks = from_plans(blueprints, server, tmp_path)
    written = {name: yaml.safe_load(path.read_text()) for name, path in blueprints.items()}
    for name, spec in written.items():
        assert_agrees(spec, stacks[name])
    for fault in FAULTS[cloud]:
        if fault.sample in stacks:
            assert_caught(fault, written[fault.sample], stacks[fault.sample])
