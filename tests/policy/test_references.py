"""`check --plan` follows the references that a plan shows, and passes nothing by one that it cannot follow.

The references are spelt as OpenTofu lists them, which test_terraform.py holds it to.
"""

import json
from ipaddress import ip_network

import pytest

from tests.policy.test_plans import report_on

DISK, BACKUP = "azurerm_managed_disk.data", "azurerm_data_protection_backup_instance_disk.data"
GROUP = "aws_security_group.all"


def block(address, keys=(None,), after=None, for_each=None, **unknown):
    """Returns a block's changes and its configuration. `unknown` has the references of each such argument."""
    change = {"after": after or {}, "after_unknown": dict.fromkeys(unknown, True)}
    changes = [
        {"address": address + (f"[{json.dumps(key)}]" if key is not None else "")}
        | {"type": address.split(".")[0], "change": change}
        for key in keys
    ]
    expressions = {name: {"references": references} for name, references in unknown.items()}
    looped = {"for_each_expression": {"references": for_each}} if for_each else {}
    return changes, {"address": address, "expressions": expressions} | looped


def at_fault(rule, conventions, *blocks, lookups=()):
    plan = {
        "resource_changes": [each for changes, _ in blocks for each in changes],
        "configuration": {"root_module": {"resources": [written for _, written in blocks]}},
        "prior_state": {"values": {"root_module": {"resources": list(lookups)}}},
    }
    report = report_on(plan, conventions)
    assert report["errors"] == []
    found = (each for each in report["violations"] if (each["rule"], each["level"]) == (rule, "mandatory"))
    return [each["resource"] for each in found]


@pytest.mark.parametrize(
    ("keys", "references", "for_each", "uncovered"),
    [
        ("ab", [DISK, "each.key"], ["local.disks"], ""),
        ("a", [DISK, "each.key"], ["local.disks"], "b"),
        ("b", [DISK, "each.value"], ["local.names"], "a"),
        ("ab", ["each.value.id", "each.value"], [DISK], ""),
        ("a", ["each.value.id", "each.value"], [DISK], "b"),
        ([None], [f'{DISK}["b"].id', f'{DISK}["b"]', DISK], None, "a"),
        ([None], [DISK, "var.chosen"], None, "ab"),
        ("ab", [DISK, "each.value.disk", "each.value"], ["local.backups"], "ab"),
        ("ab", ["each.value.id", "each.value"], ["local.disks"], "ab"),
        ("ab", [DISK, "local.disk_of", "each.key"], ["local.disk_of"], "ab"),
        ("ab", ["local.prefix", DISK, "each.key", "local.prefix"], ["local.disks"], ""),
        ("ab", ["local.ids", "each.key"], ["local.ids"], "ab"),
    ],
)
def test_a_schedule_covers_only_the_disk_that_it_is_seen_to(keys, references, for_each, uncovered, here):
    disks = block(DISK, "ab", name=["local.name"])
    backups = block(BACKUP, keys, for_each=for_each, disk_id=references)
    found = at_fault("requiredSnapshots", "requiredSnapshots: true", disks, backups)
    assert found == [f'{DISK}["{key}"]' for key in uncovered]


def named(address):
    return [f"{address}.id", address, *([GROUP] if "[" in address else [])]


@pytest.mark.parametrize(
    ("first", "key", "second", "passes"),
    [
        (named("aws_security_group.one"), None, named("aws_security_group.one"), False),
        (named("aws_security_group.one"), None, named("aws_security_group.two"), True),
        (named(f'{GROUP}["a"]'), "a", [GROUP, "each.key"], False),
        (named(f'{GROUP}["a"]'), "b", [GROUP, "each.key"], True),
        (named(f'{GROUP}["a"]'), "b", [GROUP, "each.value.group", "each.value"], False),
        (named(f'{GROUP}["a"]'), None, ["local.group_id"], False),
    ],
)
def test_new_security_groups_are_told_apart_only_by_references_that_can_be_followed(
    first, key, second, passes, here
):
    groups = [block("aws_security_group.one"), block("aws_security_group.two"), block(GROUP, "ab")]
    low = block("aws_security_group_rule.low", after={"cidr_blocks": ["8.0.0.0/9"]}, security_group_id=first)
    high = block(
        "aws_security_group_rule.high", [key], {"cidr_blocks": ["8.128.0.0/9"]}, security_group_id=second
    )
    assert (at_fault("openPorts", "", *groups, low, high) == []) == passes


def test_the_ranges_of_many_rules_add_up_with_no_address_counted_twice(here):
    def tipping(*ranges):
        rules = [
            block(
                f"aws_security_group_rule.r{number}", after={"cidr_blocks": [each], "security_group_id": "sg"}
            )
            for number, each in enumerate(ranges)
        ]
        return [ranges[int(each.rpartition(".r")[2])] for each in at_fault("openPorts", "", *rules)]

    *most, last = map(str, ip_network("8.0.0.0/8").subnets(4))
    nested = ["8.0.0.0/16", "8.0.0.0/9", "8.1.0.0/16", "8.0.0.0/10", "8.0.0.0/9", "2001::/17"]
    assert tipping(*nested, *most, *nested) == []
    assert tipping(*nested, *most, last, *nested) == [last]


@pytest.mark.parametrize(
    ("references", "passes"),
    [
        (named("data.aws_ami.one"), True),
        (["data.aws_ami.each", "each.key"], True),
        ([*named("data.aws_ami.one"), "each.key"], False),  # A condition may choose another image.
        (["each.value.ami", "each.value"], False),
    ],
)
def test_a_kept_image_is_judged_by_its_lookup_only_if_it_can_have_no_other_source(references, passes, here):
    values = {"id": "ami-new", "owner_id": "111122223333", "name": "ours"}
    lookups = [
        {"address": f"data.aws_ami.{name}", "mode": "data", "type": "aws_ami", "values": values}
        for name in ("one", 'each["a"]')
    ]
    [entry], written = block("aws_instance.web", "a", for_each=named("data.aws_ami.one"), ami=references)
    entry["change"] = {"actions": ["no-op"], "before": {"ami": "ami-old"}, "after": {"ami": "ami-old"}}
    conventions = "images: {publishers: {aws: '111122223333'}}"
    assert (at_fault("images", conventions, ([entry], written), lookups=lookups) == []) == passes


@pytest.mark.parametrize("order", [1, -1])
def test_a_disk_from_one_of_several_snapshots_needs_them_all_encrypted(order, here):
    lookups = [
        {"address": f'data.aws_ebs_snapshot.all["{key}"]', "mode": "data", "type": "aws_ebs_snapshot"}
        | {"values": {"encrypted": key == "sealed"}}
        for key in ("plain", "sealed")[::order]
    ]
    changes, written = block("aws_launch_template.web", ["plain", "sealed", "other"])
    for entry in changes:
        entry["change"] = {
            "after": {"block_device_mappings": [{"ebs": [{}]}]},
            "after_unknown": {"block_device_mappings": [{"ebs": [{"snapshot_id": True}]}]},
        }
    snapshot = {"snapshot_id": {"references": ["data.aws_ebs_snapshot.all", "each.key"]}}
    written["expressions"] = {"block_device_mappings": [{"ebs": [snapshot]}]}
    found = at_fault("encryptedDisks", "", (changes, written), lookups=lookups)
    assert found == [f'aws_launch_template.web["{key}"]' for key in ("plain", "other")]


@pytest.mark.parametrize(
    ("pattern", "waived"),
    [
        ("db", ["db-0", "db-1"]),
        ("db-1-data", ["db-1"]),
        ("db-0-*", ["db-0"]),
        ("*-1-data", ["db-1"]),
        ("*2-?*", ["db-2-0"]),
        ("db-2", ["db-2-0"]),
        ("db-2-0-data", ["db-2-0"]),
        ('aws_ebs_volume.db_data["db-0"]', ["db-0"]),
        ("aws_ebs_volume.db_1_data", ["db-1"]),
        ("data", []),
    ],
)
def test_a_waiver_knows_an_instance_by_its_machine_and_its_group(pattern, waived, here):
    volumes = (
        block("aws_ebs_volume.db_data", ["db-0", "db-1"]),
        block("aws_ebs_volume.db_2_data__adopted", ["db-2-0"]),
    )
    waiver = {"rule": "encryptedDisks", "resources": pattern, "reason": "Old", "expires": "2999-01-01"}
    left = {
        each.split('"')[1] for each in at_fault("encryptedDisks", json.dumps({"waivers": [waiver]}), *volumes)
    }
    assert sorted({"db-0", "db-1", "db-2-0"} - left) == waived
