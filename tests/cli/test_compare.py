"""`triptych compare`: the three clouds side by side, and the diagram."""

import json
import re
from html import unescape

import pytest
import yaml

from tests.support import CLOUDS, ROOT, cli

WEB = (ROOT / "stacks/blueprints/web.yaml", "--region", "frankfurt")
CLUSTER = """
cloud: gcp
region: london
addresses: {office: [203.0.113.0/24, 198.51.100.0/24]}
network:
  allow: {office: 22}
  subnets: {vault: {cidr: 10.0.32.0/24, access: isolated}}
  routes: {pods: {to: 10.200.0.0/24, via: end-1}}
instances:
  end:
    count: 3
    size: large
    forwarding: true
    allow: {self: [2379-2380, udp/8472], instances: icmp}
    replicas: {end-0: {size: xlarge}}
  key-store: {subnet: vault, allow: {end: 8200, network: 8201}}
loadBalancers:
  end: {to: end, public: true, allow: {internet: 443}}
"""
ROOTS = {"aws": "r-ab12", "gcp": "organizations/123456789012", "azure": "mg-root"}


@pytest.fixture
def compare(here):
    def run(description, *options):
        text = (
            description
            if isinstance(description, str)
            else yaml.safe_dump({"region": "oregon"} | description)
        )
        (here / "app.yaml").write_text(text)
        return cli("compare", "app.yaml", *options)

    return run


def rows(result):
    return [re.split(r"  +", line.strip()) for line in result.stdout.splitlines()]


def test_the_table_shows_each_group_on_each_cloud_and_the_cheapest():
    result, report = cli("compare", *WEB), json.loads(cli("compare", *WEB, "--json").stdout)
    totals = {cloud: report["clouds"][cloud]["monthlyUsd"] for cloud in CLOUDS}
    assert result.exit_code == 0
    assert ["db", "1 x m6a.xlarge", "1 x e2-standard-4", "1 x Standard_D4as_v5"] in rows(result)
    assert ["4 vCPUs, 16 GiB"] * 3 in rows(result)
    assert ["debian-13"] * 3 in rows(result)
    assert ["A month", f"~${totals['aws']:.2f}", f"${totals['gcp']:.2f}", f"~${totals['azure']:.2f}"] in rows(
        result
    )
    assert report["cheapest"] == min(totals, key=totals.get) == "gcp"
    assert f"Cheapest: gcp, at ${totals['gcp']:.2f} a month." in result.stdout
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_json_holds_each_clouds_machines_and_groups():
    aws = json.loads(cli("compare", *WEB, "--json").stdout)["clouds"]["aws"]
    assert (aws["cloud"], aws["region"]) == ("aws", "eu-central-1")
    assert aws["machines"]["web-1"] == {"type": "t3.medium", "zone": "eu-central-1b"}
    web = {"count": 2, "type": "t3.medium", "vcpus": 2, "memoryGib": 4, "image": "ubuntu-24.04"}
    assert web.items() <= aws["groups"]["web"].items()


def test_a_cloud_that_refuses_does_not_hide_the_others(compare):
    description = {"channel": "beta", "instances": {"app": {"gpu": "l4"}}}
    result, report = compare(description), json.loads(compare(description, "--json").stdout)
    assert (result.exit_code, report["ok"]) == (1, False)
    assert ["app", "1 x g6.xlarge", "1 x g2-standard-4", "-"] in rows(result)
    assert result.stderr.startswith("On azure:\napp.yaml:")
    assert (list(report["clouds"]), list(report["refused"])) == (["aws", "gcp"], ["azure"])
    assert report["errors"] == report["refused"]["azure"]
    assert report["cheapest"] == "gcp"


def test_a_fault_on_every_cloud_is_said_once(compare):
    result = compare({"instances": {"app": {"cuont": 2}}})
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.count("Did you mean 'count'?") == 1


def test_a_cloud_that_breaks_the_conventions_is_priced_but_is_not_the_cheapest(compare, here):
    (here / "rules.yaml").write_text("sizes: {maxVcpus: 2}")
    description = {"instances": {"app": {"size": {"gcp": "e2-highcpu-4", "default": "2cpu-16gb"}}}}
    result = compare(description, "--conventions", "rules.yaml", "--json")
    report = json.loads(result.stdout)
    assert json.loads(compare(description, "--json").stdout)["cheapest"] == "gcp"
    assert (result.exit_code, report["cheapest"]) == (1, "aws")
    assert [cloud for cloud in CLOUDS if report["clouds"][cloud]["violations"]] == ["gcp"]
    assert report["clouds"]["gcp"]["monthlyUsd"] > 0


def test_no_cloud_is_the_cheapest_because_a_price_is_unknown(compare):
    result = compare({"instances": {"app": {"size": {"aws": "x8aedz.3xlarge", "default": "2xlarge"}}}})
    assert "Cheapest" not in result.stdout
    assert "at least" in result.stdout
    assert "No price is known for x8aedz.3xlarge." in result.stdout


def test_the_diagram_holds_every_rule_and_route_and_no_other(compare):
    result = compare(CLUSTER, "--diagram")
    arrows = re.findall(r'(\w+)(?:>".*"\])? (-->|-\.->)(?:\|"(.*)"\|)? (\w+)', result.stdout)
    assert sorted(arrows) == sorted(
        [
            ("internet", "-->", "443", "balancer_end"),
            ("balancer_end", "-->", "443", "group_end"),
            ("group_end", "-->", "2379-2380, udp/8472", "group_end"),
            ("instances", "-->", "icmp", "group_end"),
            ("address_office", "-->", "22", "group_end"),
            ("address_office", "-->", "22", "group_key_store"),
            ("group_end", "-->", "8200", "group_key_store"),
            ("network", "-->", "8201", "group_key_store"),
            ("route_pods", "-.->", "via end-1", "group_end"),
            ("subnet_private", "-.->", "", "nat"),
            ("nat", "-.->", "", "internet"),
        ]
    )
    assert re.search(r'"vault subnet, isolated, 10.0.32.0/24"\]\s+group_key_store\[.*\s+end\n', result.stdout)
    assert 'group_end["end<br>1 x e2-standard-4<br>2 x e2-standard-2"]' in result.stdout
    assert json.loads(compare(CLUSTER, "--diagram", "--json").stdout)["diagram"] + "\n" == result.stdout


def test_a_blueprint_is_drawn_on_the_first_cloud_that_takes_it(compare):
    result = compare({"instances": {"app": {"size": "Standard_D2s_v5"}}}, "--diagram")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "azure, westus2" in result.stdout


@pytest.mark.parametrize("name", ['R&D "] --> x["<b>y</b>', "`a` *b* _c_ $$d$$ #1;", "1. direction LR %% e"])
def test_a_tree_alone_is_compared_and_drawn_with_its_names_as_text(compare, name):
    tree = yaml.safe_dump(
        {
            "organization": {
                "id": ROOTS,
                "children": [{"id": "unit", "name": {"azure": name, "default": "Unit"}}],
            }
        }
    )
    assert ["Units", "1", "1", "1"] in rows(compare(tree))
    drawn = compare(tree, "--diagram", "--cloud", "azure").stdout
    (label,) = re.findall(r'root --- member_unit\["([\w ,./()#;-]*)"\]$', drawn, re.MULTILINE)
    assert unescape(label.replace("#", "&#")) == name
    assert "direction LR" not in label
