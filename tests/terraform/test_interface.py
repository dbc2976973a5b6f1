"""Every example as a child of one root module, and what a caller may set."""

import re

import pytest

from tests.rig.tofu import TofuError
from tests.support import EXAMPLES, ROOT
from tests.terraform.addresses import address
from tests.terraform.blueprints import MACHINE_TYPES, triptych
from tests.terraform.caller import PROVIDERS, within, write_caller

pytestmark = pytest.mark.terraform

MINIMAL = ROOT / "examples" / "minimal.yaml"


@pytest.fixture(scope="session")
def caller(cloud, server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("caller")
    for example in EXAMPLES:
        triptych("export", example, "--cloud", cloud, "--child", "-o", folder / example.stem)
    triptych("export", MINIMAL, "--cloud", cloud, "-o", folder / "root")
    modules = {example.stem: {} for example in EXAMPLES} | {
        "cluster": {"secret_joinToken": "example"},
        "root": {},
        "each": {
            "source": "./minimal",
            "for_each": {"blue": "micro", "green": "medium"},
            "providers": {PROVIDERS[cloud]: f"{PROVIDERS[cloud]}.other"},
            "settings": {"name_prefix": "${each.key}", "groups": {"app": {"size": "${each.value}"}}},
        },
    }
    write_caller(folder, cloud, modules, outputs={"web": "${module.web}"})
    return server.tofu(folder).init()


@pytest.fixture(scope="session")
def plan(caller):
    return caller.plan()


def test_every_example_is_formatted_and_plans(cloud, caller, plan):
    caller.check_format()
    for example in EXAMPLES:
        assert within(example.stem, plan.changes)
    if cloud == "aws":  # Virginia's zones are known by id, and looked up
        modules = plan.json["prior_state"]["values"]["root_module"]["child_modules"]
        assert "aws_availability_zone" in {each["type"] for module in modules for each in module["resources"]}


def test_every_cloud_has_the_same_variables_and_outputs(plan):
    module = plan.json["configuration"]["root_module"]["module_calls"]["cluster"]["module"]
    assert sorted(module["outputs"]) == ["cloud", "groups", "machines", "network", "region"]
    assert sorted(module["variables"]) == ["secret_joinToken", "settings"]

    secret, settings = module["variables"]["secret_joinToken"], module["variables"]["settings"]
    assert secret["sensitive"] and "default" not in secret
    assert settings["default"] == {
        "name_prefix": "triptych-cluster-e3c939",
        "tags": {},
        "groups": {"client": {"size": "large", "tags": {}}, "server": {"size": "small", "tags": {}}},
    }


def test_one_child_serves_for_each_with_the_callers_provider(cloud, plan):
    name, size = {
        "aws": ("tags", "instance_type"),
        "gcp": ("name", "machine_type"),
        "azure": ("name", "size"),
    }[cloud]
    machine = address(MACHINE_TYPES[cloud], "app-0")
    blue, green = (within(f'each["{key}"]', plan.resources)[machine]["after"] for key in ("blue", "green"))
    assert "blue-app-0" in str(blue[name]) and "green-app-0" in str(green[name])
    assert blue[size] != green[size]

    resources = plan.json["configuration"]["root_module"]["module_calls"]["each"]["module"]["resources"]
    used = {each["provider_config_key"] for each in resources if each["type"] != "terraform_data"}
    assert used == {f"{PROVIDERS[cloud]}.other"}


def test_a_module_with_its_own_provider_warns_when_it_is_called(cloud, plan):
    checks = plan.json["checks"]
    failed = [each["address"]["to_display"] for each in checks if each["status"] != "pass"]
    assert failed == ([] if cloud == "gcp" else ["module.root.check.is_root_module"])


def test_settings_refuses_what_the_cloud_would(cloud, server, tmp_path):
    bad_tag = {"aws": {"team": "x" * 257}, "gcp": {"Team": "x"}, "azure": {"a/b": "x"}}[cloud]
    cases = {
        "size": ({"groups": {"app": {"size": "enormous"}}}, "The size of app must be one of"),
        "tag": ({"tags": bad_tag}, "takes"),
        "group_tag": ({"groups": {"app": {"tags": bad_tag}}}, "takes"),
        "prefix": ({"name_prefix": "Shop"}, "lower-case letters"),
    }
    triptych("export", MINIMAL, "--cloud", cloud, "--child", "-o", tmp_path / "app")
    modules = {name: {"source": "./app", "settings": settings} for name, (settings, _) in cases.items()}
    write_caller(tmp_path, cloud, modules)
    with pytest.raises(TofuError) as refusal:
        server.tofu(tmp_path).init().plan()
    errors = dict(re.findall(r"in module\.(\w+)\b(.*?)This was checked", str(refusal.value), re.DOTALL))
    assert errors.keys() == cases.keys(), refusal.value
    for name, (_, reason) in cases.items():
        assert reason in errors[name]
