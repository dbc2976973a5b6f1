"""`check --plan`: which parts of a plan it reads, what it prices, and whose conventions it takes."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.support import cli, write_stack
from triptych.cli import app

BIG = {"machine_type": "n2-standard-96", "zone": "us-central1-a"}
MACHINE = {"address": "google_compute_instance.big", "mode": "managed", "type": "google_compute_instance"}
CHANGE = MACHINE | {"change": {"actions": ["create"], "after": BIG}}


def report_on(plan, conventions="", *options):
    Path("plan.json").write_text(json.dumps(plan))
    Path("ours.yaml").write_text(conventions)
    return json.loads(
        cli("check", "--plan", "plan.json", "--conventions", "ours.yaml", "--json", *options).stdout
    )


def plan_of(*resources):
    changes = [
        {"address": f"{kind}.r{index}", "type": kind, "change": {"after": after}}
        for index, (kind, after) in enumerate(resources)
    ]
    return {"resource_changes": changes}


def usd(*resources):
    return report_on(plan_of(*resources))["monthlyUsd"]


@pytest.mark.parametrize(
    "plan",
    [
        {"resource_changes": [CHANGE]},
        {"planned_values": {"root_module": {"child_modules": [{"resources": [MACHINE | {"values": BIG}]}]}}},
        {"planned_values": {}, "deferred_changes": [{"resource_change": CHANGE}]},
        {"resource_changes": [CHANGE, CHANGE | {"deposed": "0a1b", "change": {"after": None}}]},
        plan_of(("aws_instance", {})),
    ],
    ids=["changes", "values", "deferred", "deposed", "no-type"],
)
def test_a_machine_is_judged_wherever_the_plan_holds_it(plan, here):
    violations = report_on(plan, "sizes: {maxVcpus: 8}")["violations"]
    assert [each["level"] for each in violations if each["rule"] == "sizes"] == ["mandatory"]


@pytest.mark.parametrize("value", [5, True, {"a": 1}, float("inf"), float("nan")], ids=str)
def test_a_value_of_the_wrong_type_is_refused(value, here):
    conventions = "{sizes: {maxVcpus: 8}, images: {allow: debian-13}, regions: tokyo, monthlyBudgetUsd: 9}"
    for kind, after in [
        ("aws_instance", {"instance_type": value}),
        ("aws_instance", {"ami": value}),
        ("aws_ebs_volume", {"region": value}),
        ("aws_autoscaling_group", {"max_size": value}),
        ("aws_security_group_rule", {"cidr_blocks": [value]}),
        ("google_compute_instance", {"guest_accelerator": [{"count": value, "type": value}]}),
        ("azurerm_linux_virtual_machine_scale_set", {"sku_name": value, "instances": value}),
    ]:
        assert not report_on(plan_of((kind, after)), conventions)["ok"]


def test_a_gcp_group_costs_what_its_machines_would_by_themselves(here):
    machine = {
        "machine_type": "n1-standard-4",
        "guest_accelerator": [{"type": "nvidia-tesla-t4", "count": 4}],
    }
    place = {"zone": "us-central1-a"}
    boot = {"boot_disk": [{"initialize_params": [{"size": 500, "type": "pd-ssd"}]}], "scratch_disk": [{}]}
    disks = {"disk": [{"disk_size_gb": 500, "disk_type": "pd-ssd"}, {"type": "SCRATCH"}]}
    one = usd(("google_compute_instance", machine | place | boot))
    template = "google_compute_instance_template", machine | disks
    group = "google_compute_instance_group_manager", place | {"target_size": 3}
    autoscaler = "google_compute_autoscaler", place | {"autoscaling_policy": [{"max_replicas": 100}]}
    assert usd(group, template) == pytest.approx(3 * one, abs=0.1)
    assert usd(autoscaler, group, template) == pytest.approx(100 * one, abs=1)
    assert usd(autoscaler) is None


def test_an_azure_scale_set_costs_what_its_machines_and_disks_would_by_themselves(here):
    place, disk = {"location": "eastus"}, {"disk_size_gb": 4096, "storage_account_type": "Premium_LRS"}
    machine = place | {"vm_size": "Standard_D8s_v5"}
    one = usd(("azurerm_virtual_machine", machine), ("azurerm_managed_disk", place | disk))
    assert usd(("azurerm_virtual_machine", machine | {"storage_data_disk": [disk]})) == one
    scale_set = place | {"sku": "Standard_D8s_v5", "instances": 2, "data_disk": [disk]}
    profiles = [{"capacity": [{"maximum": most}]} for most in (10, 100)]
    assert usd(
        ("azurerm_monitor_autoscale_setting", place | {"profile": profiles}),
        ("azurerm_linux_virtual_machine_scale_set", scale_set),
    ) == pytest.approx(100 * one, abs=1)


def test_an_aws_group_is_billed_for_its_templates_disks(here):
    """m7i.large lists at $0.1008 an hour in us-east-1, and gp3 at $0.08 for a GB."""
    disks = [{"ebs": [{"volume_size": 1000, "volume_type": "gp3"}]}]
    template = "aws_launch_template", {"instance_type": "m7i.large", "block_device_mappings": disks}
    group = "aws_autoscaling_group", {"max_size": 10, "region": "us-east-1"}
    assert usd(group, template) == pytest.approx(10 * (0.1008 * 730 + 80))


def test_what_has_no_price_is_named_and_not_counted_as_free(here):
    costly = ["aws_db_instance", "aws_eks_node_group", "aws_emr_instance_group", "azurerm_api_management"]
    costly.append("azurerm_windows_virtual_machine_scale_set")
    plan = plan_of(*((kind, {}) for kind in (*costly, "aws_vpc", "aws_iam_role")))
    report = report_on(plan, "monthlyBudgetUsd: 500")
    [warning] = report["violations"]
    assert (report["monthlyUsd"], report["cost"]["notPriced"]) == (None, costly)
    assert (warning["level"], ", ".join(costly) in warning["message"]) == ("advisory", True)


def test_a_providers_region_holds_for_all_but_global_services(here):
    plan = plan_of(
        ("aws_db_instance", {}), ("aws_iam_role", {}), ("aws_subnet", {"availability_zone": "eu-central-1a"})
    )
    blocks = [{"address": each["address"], "provider_config_key": "aws"} for each in plan["resource_changes"]]
    plan["configuration"] = {
        "provider_config": {"aws": {"expressions": {"region": {"constant_value": "us-east-1"}}}},
        "root_module": {"resources": blocks},
    }
    violations = report_on(plan, "regions: frankfurt")["violations"]
    assert [each["resource"] for each in violations] == ["aws_db_instance.r0"]


def test_a_plan_takes_the_conventions_of_its_targets_project_or_else_its_own(new_project, monkeypatch):
    write_stack(new_project, "big", cloud="gcp", region="frankfurt")
    Path("policies/conventions.yaml").write_text("stacks: {big: {sizes: {maxVcpus: 8}}}")
    text = json.dumps({"resource_changes": [CHANGE]})
    assert CliRunner().invoke(app, ["check", "big", "--plan", "-"], input=text).stdout.count("Refused") == 1
    monkeypatch.chdir(new_project.parent)
    name = new_project.name
    for file in ("plan.json", f"{name}/plan.json"):
        Path(file).write_text(text)

    def verdict(*arguments):
        report = json.loads(cli("check", *arguments, "--json").stdout)
        return report["ok"], report["conventions"]

    refused = False, f"{name}/policies/conventions.yaml"
    assert verdict(f"{name}/stacks/Pulumi.big.yaml", "--plan", "plan.json") == refused
    assert verdict("big", "--plan", f"{name}/plan.json") == refused
    assert verdict("--plan", "plan.json") == (True, None)


def test_a_dynamic_block_that_is_not_known_yet_warns(here):
    plan = plan_of(("google_compute_firewall", {"source_ranges": ["0.0.0.0/0"]}))
    [entry] = plan["resource_changes"]
    entry["change"]["after_unknown"] = {"allow": True}
    block = {"address": entry["address"], "expressions": {"source_ranges": {"constant_value": ["0.0.0.0/0"]}}}
    [warning] = report_on(plan | {"configuration": {"root_module": {"resources": [block]}}})["violations"]
    assert (warning["rule"], warning["level"]) == ("openPorts", "advisory")


def in_a_local(*resources):
    """A plan whose providers take their region from a local value, which a plan does not show."""
    plan = plan_of(*resources)
    blocks = [{"address": each["address"], "provider_config_key": "own"} for each in plan["resource_changes"]]
    provider = {"own": {"expressions": {"region": {"references": ["local.region"]}}}}
    return plan | {"configuration": {"provider_config": provider, "root_module": {"resources": blocks}}}


def test_the_region_option_supplies_only_what_the_plan_does_not_show(here):
    plan = in_a_local(
        ("aws_eip", {}),
        ("google_compute_address", {}),
        ("azurerm_public_ip", {}),
        ("aws_db_instance", {}),
        ("aws_eip", {"region": "us-east-1"}),
    )

    def at_fault(*options):
        violations = report_on(plan, "regions: frankfurt", *options)["violations"]
        return {int(each["resource"][-1]): each["remedy"] for each in violations}

    assert ["`--region`" in at_fault()[index] for index in (0, 1, 2, 4)] == [True, True, True, False]
    assert list(at_fault("--region", "frankfurt")) == [4]
    assert list(at_fault("--region", "eu-central-1")) == [1, 2, 4]
    assert list(at_fault("--region", "tokyo")) == [0, 1, 2, 3, 4]
    assert report_on(plan, "", "--region", "frankfort")["errors"][0]["remedy"] == "Did you mean 'frankfurt'?"


@pytest.mark.parametrize("encrypted", [True, False, None], ids=["encrypted", "plain", "unseen"])
def test_a_disk_from_a_snapshot_is_as_encrypted_as_the_snapshot(encrypted, here):
    disks = {
        "metadata_options": [{"http_tokens": "required"}],
        "root_block_device": [{"encrypted": True}],
        "ebs_block_device": [{"snapshot_id": "snap-1"}, {"no_device": True}],
    }
    plan = plan_of(("aws_launch_configuration", disks))
    if encrypted is not None:
        lookup = {"address": "data.aws_ebs_snapshot.a", "mode": "data", "type": "aws_ebs_snapshot"}
        lookup["values"] = {"id": "snap-1", "encrypted": encrypted}
        plan["prior_state"] = {"values": {"root_module": {"resources": [lookup]}}}
    remedies = [each["remedy"] for each in report_on(plan)["violations"]]
    assert ['data "aws_ebs_snapshot"' in each for each in remedies] == ([] if encrypted else [True])


def test_a_spot_fleet_is_not_told_to_set_what_it_cannot(here):
    fleet = "aws_spot_fleet_request", {"launch_specification": [{"root_block_device": [{"encrypted": True}]}]}
    [violation] = report_on(plan_of(fleet))["violations"]
    assert (violation["rule"], "launch_template_config" in violation["remedy"]) == ("imdsv2", True)


ON_AWS = {"region": "us-east-1", "instance_type": "t3.nano", "root_block_device": [{"volume_size": 8}]}
PUBLIC = {"associate_public_ip_address": True}
ON_GCP = {"zone": "us-central1-a", "machine_type": "e2-small"}
RESERVED = "google_compute_address", {"region": "us-central1"}
SCALE_SET = {
    "location": "eastus",
    "sku": "Standard_D2s_v5",
    "instances": 3,
    "os_disk": [{"disk_size_gb": 30}],
}
TEMPLATE = {"instance_type": "t3.nano", "block_device_mappings": [{"ebs": [{"volume_size": 8}]}]}
GROUP = "aws_autoscaling_group", {"max_size": 3, "region": "us-east-1"}
BALANCER = {"region": "us-east-1", "subnets": ["subnet-1", "subnet-2"]}


@pytest.mark.parametrize(
    ("without", "with_them", "addresses"),
    [
        ([("aws_instance", ON_AWS)], [("aws_instance", ON_AWS | PUBLIC)], 1),
        (
            [("aws_instance", ON_AWS)],
            [
                ("aws_instance", ON_AWS | PUBLIC | {"public_ip": "203.0.113.1"}),
                ("aws_eip", {"region": "us-east-1", "public_ip": "203.0.113.1"}),
            ],
            1,
        ),
        (
            [GROUP, ("aws_launch_template", TEMPLATE)],
            [GROUP, ("aws_launch_template", TEMPLATE | {"network_interfaces": [PUBLIC]})],
            3,
        ),
        ([("aws_lb", BALANCER | {"internal": True})], [("aws_lb", BALANCER)], 2),
        ([("google_compute_address", {"address_type": "INTERNAL"})], [RESERVED], 2),
        (
            [("google_compute_instance", ON_GCP)],
            [
                RESERVED,
                (
                    "google_compute_instance",
                    ON_GCP | {"network_interface": [{"access_config": [{"nat_ip": "203.0.113.1"}]}]},
                ),
            ],
            1,
        ),
        (
            [("google_compute_forwarding_rule", {"region": "us-central1"})],
            [
                RESERVED,
                ("google_compute_forwarding_rule", {"region": "us-central1", "ip_address": "203.0.113.1"}),
            ],
            0,
        ),
        (
            [("google_compute_router_nat", {"region": "us-central1"})],
            [
                RESERVED,
                RESERVED,
                ("google_compute_router_nat", {"region": "us-central1", "nat_ips": ["a", "b"]}),
            ],
            1,
        ),
        (
            [("azurerm_linux_virtual_machine_scale_set", SCALE_SET)],
            [
                (
                    "azurerm_linux_virtual_machine_scale_set",
                    SCALE_SET
                    | {"network_interface": [{"ip_configuration": [{"public_ip_address": [{"name": "a"}]}]}]},
                )
            ],
            3,
        ),
    ],
    ids=["instance", "elastic", "group", "balancer", "idle", "attached", "forwarded", "nat", "scale-set"],
)
def test_each_public_address_is_counted_once(without, with_them, addresses, here):
    """An address lists at $0.005 an hour on each cloud, and at twice that on GCP while nothing uses it."""
    assert usd(*with_them) - usd(*without) == pytest.approx(addresses * 0.005 * 730, abs=0.02)


@pytest.mark.parametrize(
    ("kind", "arguments", "named"),
    [
        ("aws_subnet", {"map_public_ip_on_launch": True}, "the automatic public addresses of aws_subnet"),
        ("aws_instance", ON_AWS | {"tenancy": "dedicated"}, "the tenancy of aws_instance"),
        ("aws_instance", ON_AWS | {"monitoring": True}, "the detailed monitoring of aws_instance"),
        ("aws_lb", {"region": "us-east-1"}, "the public addresses of aws_lb"),
        ("aws_route53_health_check", {}, "aws_route53_health_check"),
        (
            "google_compute_disk",
            {"image": "windows-cloud/windows-2022"},
            "the Windows licence of google_compute_disk",
        ),
        (
            "azurerm_virtual_machine",
            {"os_profile_windows_config": [{}]},
            "the Windows licence of azurerm_virtual_machine",
        ),
    ],
)
def test_a_charge_with_no_price_is_named(kind, arguments, named, here):
    report = report_on(plan_of((kind, arguments)))
    assert (report["monthlyUsd"], report["cost"]["notPriced"]) == (None, [named])
