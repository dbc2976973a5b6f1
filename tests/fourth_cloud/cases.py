"""The toy cloud, used as any other is. `test_fourth_cloud.py` runs these once it is registered."""

import ast
import inspect
import re
from collections import Counter
from importlib import import_module
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path
from typing import get_args, get_origin, get_type_hints

import pulumi
import pulumi_toy
import pytest
import yaml

import triptych
from tests.clouds.field_effects import EDITS, effect
from tests.rig.tofu import Tofu
from tests.support import check, cli, cloud_resources, deploy, refusal, run_on
from triptych.core import driver

HERE = Path(__file__).parent
STACK = (HERE / "stack.yaml").read_text()
MACHINE = "toy:compute/machine:Machine"
FIREWALL = "toy:compute/firewall:Firewall"
RESOURCE_COUNTS = {"Network": 1, "Subnet": 2, "Firewall": 2, "Address": 5, "Machine": 3, "Volume": 1}


@pytest.fixture(autouse=True)
def stack_file(here):
    (here / "stack.yaml").write_text(STACK)


def test_check_gives_the_machines_and_their_cost():
    report = check("stack.yaml")
    assert report["ok"]
    assert report["machines"] == {
        "db-0": {"type": "brick-2", "zone": "playroom-a"},
        "web-0": {"type": "brick-1", "zone": "playroom-a"},
        "web-1": {"type": "brick-1", "zone": "playroom-b"},
    }
    vcpus, addresses, nat, disks = 4 * 0.01, 3 * 0.001, 0.002, (3 * 30 + 100) * 0.1
    assert report["monthlyUsd"] == pytest.approx((vcpus + addresses + nat) * 730 + disks)


REFUSED = {
    "debian-13 is published only on aws, gcp, azure": {"instances": {"app": {"image": "debian-13"}}},
    "no amd64 type for 'small' that takes disks with `iops` or `throughput` is known in playroom": {
        "instances": {"app": {"volumes": {"data": {"size": "10gb", "iops": 5000}}}}
    },
    "11 machines are too many on toy": {"instances": {"app": {"count": 11}}},
    "Toy Cloud has no roles": {"instances": {"app": {"roles": ["reader"]}}},
    "Toy Cloud has no identities": {"instances": {"app": {"identity": "robot"}}},
    "Toy Cloud has no scheduled snapshots": {
        "instances": {"app": {"volumes": {"data": {"size": "10gb", "snapshots": True}}}}
    },
    "Toy Cloud has no flow logs": {"network": {"flowLogs": True}},
    "Toy Cloud has no load balancers": {
        "instances": {"app": {}},
        "loadBalancers": {"front": {"to": "app", "allow": {"network": 80}}},
    },
    "Toy Cloud has no hierarchy": {"organization": {"id": "top", "children": [{"id": "platform"}]}},
    "1 routes are too many on toy": {
        "instances": {"app": {"forwarding": True}},
        "network": {"routes": {"vpn": {"to": "192.168.0.0/16", "via": "app-0"}}},
    },
}


@pytest.mark.parametrize("message", REFUSED)
def test_it_refuses_what_passes_its_limits_and_what_it_lacks(message):
    assert refusal("toy", **REFUSED[message])["message"] == message


def test_it_ignores_no_field_without_a_reason():
    assert {field for field in EDITS if effect("toy", field) == "ignored"} == {
        "GroupSpec.forwarding",  # Any machine may forward.
        "ImageSpec.secureBoot",  # No type has secure boot.
        "NetworkSpec.fixedNatAddress",  # NAT has no resource.
        "VolumeSpec.slot",  # A volume's device is named after its id.
    }


def test_a_program_cannot_make_a_load_balancer_before_its_group():
    def program():
        triptych.LoadBalancer("front", network=triptych.Network("main"), to="app", allow={"network": 80})

    with pytest.raises(triptych.TriptychError, match="Toy Cloud has no load balancers"):
        run_on("toy", program)


def test_a_safety_rule_stops_ssh_from_the_internet():
    unsafe = STACK.replace("internet: 443", "internet: 22")
    report = check("stack.yaml", unsafe)
    assert not report["ok"]
    assert [(each["rule"], each["path"]) for each in report["violations"]] == [
        ("openPorts", "instances.web.allow")
    ]
    with pytest.raises(triptych.TriptychError, match="22"):
        deploy(**yaml.safe_load(unsafe))


def test_conventions_hold_its_sizes_and_images(here):
    (here / "rules.yaml").write_text("sizes: {maxVcpus: 1}\nimages: {allow: [debian-13]}")
    violations = check("stack.yaml", None, "--conventions", "rules.yaml")["violations"]
    assert {(each["rule"], each["path"]) for each in violations} == {
        ("sizes", "instances.db.size"),
        ("images", "instances.db"),
        ("images", "instances.web"),
    }


def assert_is_the_stack(result):
    assert not result.made_up
    assert Counter(each.type.rpartition(":")[2] for each in cloud_resources(result)) == RESOURCE_COUNTS
    db, web = result.one(MACHINE, "db-0").inputs, result.one(MACHINE, "web-1").inputs
    assert (db["type"], db["image"], db["diskGb"], db["nat"]) == ("brick-2", "canonical/noble", 30, True)
    assert db["volumes"] == [result.one("toy:compute/volume:Volume", "db-0-data").id]
    assert IPv4Address(db["privateIp"]) in IPv4Network("10.0.16.0/20")
    assert "publicIp" not in db
    assert web["publicIp"] == result.one("toy:compute/address:Address", "web-1-public").outputs["ip"]
    firewall = result.one(FIREWALL, "db").inputs
    assert firewall["rules"] == [{"sources": ["web-members"], "protocol": "tcp", "ports": ["5432"]}]
    assert firewall["target"] in db["labels"]
    assert "web-members" in web["labels"]


def test_a_stack_file_goes_up():
    result = deploy(**yaml.safe_load(STACK))
    assert_is_the_stack(result)
    db = result.one(MACHINE, "db-0")
    [volume] = db.inputs["volumes"]
    assert result.outputs["machines"]["db-0"] == {
        "id": db.id,
        "name": "shop-prod-02ed10-db-0",
        "type": "brick-2",
        "zone": "playroom-a",
        "privateIp": db.inputs["privateIp"],
        "publicIp": None,
        "publicIpv6": None,
        "dnsName": None,
        "sshUser": "ops",
        "volumes": {"data": volume},
        "devices": {"data": f"/dev/disk/by-id/{volume}"},
    }


def test_the_components_go_up():
    def program():
        net = triptych.Network("main", addresses={"office": "203.0.113.0/24"})
        web = triptych.Instance(
            "web", network=net, count=2, public=True, allow={"internet": 443, "office": 22}
        )
        triptych.Instance("db", network=net, size="large", allow={web: 5432}, volumes={"data": "100gb"})
        assert isinstance(web.machines[1].resource, pulumi_toy.compute.Machine)
        pulumi.export("address", web.machines[1].public_ip)

    result = run_on("toy", program)
    assert_is_the_stack(result)
    assert result.outputs == {"address": result.one(MACHINE, "web-1").inputs["publicIp"]}


def test_native_arguments_are_checked_against_its_sdk():
    def group(**instance):
        return {"app": {"native": {"toy": {"instance": instance}}}}

    assert deploy("toy", instances=group(disk_gb=77)).one(MACHINE, "app-0").inputs["diskGb"] == 77
    assert "disk_gb" in refusal("toy", instances=group(disc_gb=77))["remedy"]


def test_drift_can_list_its_firewall_rules():
    firewall = deploy(**yaml.safe_load(STACK)).one(FIREWALL, "web")
    lines = driver.get_driver("toy").drift.rule_lines(firewall.outputs, {})
    assert list(lines) == ["tcp/443 from 0.0.0.0/0", "tcp/22 from 203.0.113.0/24"]


def test_compare_has_a_fourth_column():
    printed = cli("compare", "stack.yaml").stdout
    assert re.search(r"aws +gcp +azure +toy", printed)
    assert re.search(r"Region +eu-central-1 +europe-west3 +germanywestcentral +playroom", printed)
    assert "Cheapest: toy, at $51.85 a month." in printed


def export():
    assert cli("export", "stack.yaml", "-o", "module").exit_code == 0
    return Path("module").resolve()


def test_the_export_has_its_types_and_its_provider():
    text = "".join(file.read_text() for file in export().glob("*.tf"))
    types = Counter(re.findall(r'^resource "(?!terraform_data)(\w+)"', text, re.MULTILINE))
    blocks = RESOURCE_COUNTS | {"Machine": 2, "Address": 4}  # The two machines of `web` share theirs.
    assert types == {f"toy_{name.lower()}": n for name, n in blocks.items()}
    assert 'source  = "example/toy"' in text
    assert "private_ip = toy_address.db[each.key].ip" in text


@pytest.mark.terraform
def test_the_export_is_well_formed():
    Tofu(export()).check_format()


def test_it_borrows_nothing_from_the_other_clouds():
    assert [file for file in (HERE / "toy").glob("*.py") if "triptych.clouds" in file.read_text()] == []


def declared_parts():
    """Returns the class of each part of `Driver`. Its module imports them only for the type checker."""
    nodes = ast.walk(ast.parse(inspect.getsource(driver)))
    imports = [
        (node.module, each.name) for node in nodes if isinstance(node, ast.ImportFrom) for each in node.names
    ]
    classes = {name: getattr(import_module(module), name) for module, name in imports}
    hints = get_type_hints(driver.Driver, localns=classes)
    parts = [name for name, member in vars(driver.Driver).items() if isinstance(member, driver._Part)]
    assert parts
    return {name: get_args(get_args(hints[name])[0])[0] for name in parts}


@pytest.mark.parametrize("cloud", ["aws", "gcp", "azure", "toy"])
def test_every_part_of_a_driver_is_of_its_declared_class(cloud):
    for name, declared in declared_parts().items():
        part = getattr(driver.get_driver(cloud), name)
        if get_origin(declared) is type:
            assert issubclass(part, *get_args(declared)), name
        else:
            assert isinstance(part, declared), name


def test_no_field_has_a_default():
    for declared in (driver.Driver, *declared_parts().values()):
        [cls] = set(get_args(declared)) - {type(None)} or [declared]
        fields = inspect.signature(cls).parameters.values()
        assert [each.name for each in fields if each.default is not each.empty] == [], declared
