"""The conventions file: its mistakes, levels, stack patterns and waivers, and where it is found."""

import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import triptych
from tests.support import CLOUDS, ROOT, check, cli, deploy, on_each_cloud, snapshot, write_stack

BIG = {"db": {"size": "32cpu-64gb"}}
SMALL_ONLY = "sizes: {maxVcpus: 8}\n"
TODAY = datetime.now(UTC).date()


def levels(violations):
    return [each["level"] for each in violations]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("size: {maxVcpus: 4}", "Did you mean 'sizes'"),
        ("sizes: {maxVcpu: 4}", "Did you mean 'maxVcpus'"),
        ("sizes: {maxVcpus: many}", "not a whole number"),
        ("sizes: {maxVcpus: }", "no value"),
        ("sizes: {families: {azur: [Dsv5]}}", "Did you mean 'azure'"),
        ("sizes: {families: {aws: [m7i, m7ii]}}", "Did you mean 'm7i'"),
        ("images: {allow: [ubuntu-2404]}", "Did you mean 'ubuntu-24.04'"),
        ("images: {publishers: {aws: [canonical]}}", "12 digits"),
        ("regions: [frankfort]", "Did you mean 'frankfurt'"),
        ("monthlyBudgetUsd: nan", "nan"),
        ("monthlyBudgetUsd:", "no value"),
        ("levels: {openPort: advisory}", "Did you mean 'openPorts'"),
        ("levels: {sizes: advisery}", "Did you mean 'advisory'"),
        ("stacks: {dev: {waivers: []}}", "unknown key 'waivers'"),
        ("waivers: [{rule: size, reason: a, expires: 2099-01-01}]", "Did you mean 'sizes'"),
        ("waivers: [{rule: sizes, expires: 2099-01-01}]", "`reason` is missing"),
        ("waivers: [{rule: sizes, reason: ' ', expires: 2099-01-01}]", "blank"),
        ("waivers: [{rule: sizes, reason: a}]", "`expires` is missing"),
        ("waivers: [{rule: sizes, reason: a, expires: 01/02/2099}]", "YYYY-MM-DD"),
        ("waivers: [{rule: openPorts, reason: a, expires: 2099-01-01}]", "`ports: [22]`"),
        ("waivers: [{rule: openPorts, ports: all, reason: a, expires: 2099-01-01}]", "names no port"),
        ("waivers: [{rule: sizes, ports: 22, reason: a, expires: 2099-01-01}]", "has no ports"),
        ("waivers: [{rule: sizes, stacks: [], reason: a, expires: 2099-01-01}]", "covers nothing"),
        ("guardedPorts: [ssh]", "not a port"),
        ("guardedPorts: 1-65535", "more than 1,000"),
        ("stacks: {prod: {sizes: {maxVcpus: 4}}, '*': {sizes: {maxVcpus: 64}}}", "Put '*' before 'prod'"),
    ],
)
@pytest.mark.slow
def test_a_mistake_is_an_error_with_its_line(text, says, new_project):
    Path("policies/conventions.yaml").write_text(f"# Ours\n{text}\n")
    [error] = check("aws")["errors"]
    assert (error["file"], error["line"]) == ("policies/conventions.yaml", 2)
    assert says in f"{error['message']} {error['remedy']}"


@pytest.mark.parametrize(("level", "expected"), [("mandatory",) * 2, ("advisory",) * 2, ("disabled", None)])
def test_a_rule_has_a_level(level, expected, judged):
    found = judged(f"{SMALL_ONLY}levels: {{sizes: {level}}}", instances=BIG)
    assert levels(found) == [expected] * bool(expected)


def test_a_stack_pattern_changes_only_what_it_names(judged):
    conventions = """
        sizes: {maxVcpus: 8, maxMemoryGib: 32}
        levels: {images: advisory}
        images: {allow: debian-13}
        stacks:
          prod-*: {sizes: {maxVcpus: 64}}
          "*-test": {levels: {sizes: advisory}}
    """
    for stack, limits, level in [
        ("dev", ["maxVcpus", "maxMemoryGib"], "mandatory"),
        ("prod-eu", ["maxMemoryGib"], "mandatory"),
        ("prod-test", ["maxMemoryGib"], "advisory"),
    ]:
        size, image = judged(conventions, stack=stack, instances=BIG)
        assert (re.findall(r"sizes\.(\w+)", size["message"]), size["level"]) == (limits, level)
        assert image["level"] == "advisory"


@pytest.mark.parametrize(
    ("waiver", "level", "says"),
    [
        ({}, "waived", "Month end"),
        ({"resources": "db-*", "stacks": ["prod"]}, "waived", f"until {TODAY + timedelta(1)}"),
        ({"expires": str(TODAY - timedelta(1))}, "mandatory", f"ended on {TODAY - timedelta(1)}"),
        ({"resources": ["web-*"]}, "mandatory", "nearest"),
        ({"stacks": ["dev"]}, "mandatory", "nearest"),
        ({"rule": "images"}, "mandatory", "nearest"),
    ],
    ids=range(6),
)
def test_a_waiver_covers_what_it_names_until_it_expires(waiver, level, says, judged):
    waiver = {"rule": "sizes", "reason": "Month end", "expires": str(TODAY + timedelta(1))} | waiver
    [violation] = judged(f"{SMALL_ONLY}waivers: {json.dumps([waiver])}", instances=BIG)
    assert violation["level"] == level
    assert says in violation["remedy"]


@pytest.mark.parametrize("key", ["conventions", "levels", "waivers"])
def test_a_stack_file_has_no_say(key, new_project):
    write_stack(
        new_project, "aws", cloud="aws", region="frankfurt", instances=BIG, **{key: {"sizes": "disabled"}}
    )
    assert f"unknown key '{key}'" in check("aws")["errors"][0]["message"]


def test_the_projects_conventions_apply_to_its_files_and_the_safety_rules_to_all(new_project, tmp_path):
    text = "{cloud: aws, region: tokyo, instances: {db: {size: 32cpu-64gb, public: true, allow: {internet: 22}}}}"
    for file, rules in [("stacks/big.yaml", {"sizes", "openPorts"}), (tmp_path / "big.yaml", {"openPorts"})]:
        assert {each["rule"] for each in check(file, text)["violations"]} == rules
    assert (
        "cannot read absent.yaml"
        in check("aws", None, "--conventions", "absent.yaml")["errors"][0]["message"]
    )


@on_each_cloud
def test_the_stack_program_refuses_what_check_refuses(cloud, new_project):
    with pytest.raises(triptych.TriptychError, match=r"db-0: \S+ has 32 vCPUs \(sizes.maxVcpus is 16\)"):
        deploy(cloud, project=new_project.name, instances=BIG)


def test_export_writes_nothing_if_one_cloud_is_refused(new_project):
    Path("policies/conventions.yaml").write_text("sizes: {families: {azure: [Dsv5]}}")
    before, result = snapshot(new_project), cli("export", "aws", "--cloud", "all", "-o", "out", "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["errors"], snapshot(new_project)) == (1, [], before)
    assert {each["resource"] for each in report["violations"]} == {"db-0", "web-0", "web-1"}

    Path("policies/conventions.yaml").write_text(
        "sizes: {families: {azure: [Dsv5]}}\nlevels: {sizes: advisory}"
    )
    result = cli("export", "azure", "-o", "out")
    assert (result.exit_code, Path("out/machines.tf").exists()) == (0, True)
    assert "[advisory] stacks/blueprints/web.yaml:10: instances.web.size: web-0, web-1: " in result.stderr


def test_a_new_project_conforms_and_this_one_has_the_same_pack(new_project):
    assert [check(cloud)["violations"] for cloud in CLOUDS] == [[], [], []]
    for file in new_project.glob("policies/*"):
        assert file.read_text() == (ROOT / "policies" / file.name).read_text()


def test_the_examples_of_conventions_are_valid(new_project):
    examples = re.findall(
        r"^```yml\n(.*?)^```", (ROOT / "docs/policies.md").read_text(), re.MULTILINE | re.DOTALL
    )
    _, commented = Path("policies/conventions.yaml").read_text().split("\n\n")
    assert examples
    for text in (*examples, re.sub(r"(?m)^# ", "", commented)):
        Path("policies/conventions.yaml").write_text(text)
        assert check("aws")["errors"] == []


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"PK\x03\x04\xff", "not JSON"),
        (b'{"format_version": "1.0", "values": {}}', "not a Terraform plan"),
        (b'{"planned_values": {}, "errored": true}', "could not finish"),
        (b'{"planned_values": {}, "resource_changes": [1]}', "not laid out"),
    ],
)
def test_what_is_not_a_whole_plan_never_passes(content, says, here):
    Path("plan.json").write_bytes(content)
    result = cli("check", "--plan", "plan.json")
    assert (result.exit_code, says in result.stderr) == (1, True)


def test_a_waiver_knows_a_terraform_resource_by_either_name(planned):
    volumes = [("aws_ebs_volume", {})] * 3
    waiver = "{rule: encryptedDisks, resources: [r0, aws_ebs_volume.r1], reason: Old, expires: 2999-01-01}"
    assert levels(planned(f"waivers: [{waiver}]", *volumes)) == ["waived", "waived", "mandatory"]


@on_each_cloud
def test_check_shows_a_stack_that_holds_only_a_tree(cloud, new_project):
    root = {"aws": "r-ab12", "gcp": "organizations/123456789012", "azure": "mg-root"}
    tree = {
        "id": root,
        "children": [{"id": "platform", "name": "Platform [b]"[: 8 if cloud == "gcp" else None]}],
    }
    write_stack(new_project, cloud, cloud=cloud, organization=tree)
    Path("policies/conventions.yaml").write_text(
        "{regions: [tokyo], monthlyBudgetUsd: 0, requiredTags: team}"
    )
    assert list(check(cloud)["organization"]) == ["platform"]
    text = cli("check", cloud).stdout
    assert (tree["children"][0]["name"] in text, "Machine" in text, "Valid: 1 " in text) == (
        True,
        False,
        True,
    )


def test_check_needs_a_target_or_a_plan():
    assert [cli("check", *options).exit_code for options in ([], ["--plan", "p", "--cloud", "aws"])] == [2, 2]


@pytest.mark.parametrize(
    "name", ["conventions.yml", "Conventions.json", "convention.yaml", "conventions.yaml.txt", "limits.yaml"]
)
def test_misnamed_conventions_are_refused_everywhere(name, new_project):
    Path("policies/conventions.yaml").rename(f"policies/{name}")
    Path("plan.json").write_text('{"planned_values": {}}')
    at_fault = "policies/conventions.yaml" if name == "limits.yaml" else f"policies/{name}"
    for command in ("check aws", "check --plan plan.json", "compare aws", "export aws -o out"):
        result = cli(*command.split())
        assert (result.exit_code, at_fault in result.stderr) == (1, True), command
    with pytest.raises(triptych.TriptychError, match=at_fault):
        deploy("gcp", project=new_project.name, instances={"db": {}})


def test_only_a_twin_is_refused_beside_the_conventions(new_project):
    Path("policies/conventions-strict.yaml").touch()
    assert check("aws")["ok"]
    Path("policies/conventions.yml").touch()
    assert check("aws")["errors"][0]["file"] == "policies/conventions.yml"


@pytest.mark.parametrize("command", ["check gcp", "export gcp -o out"])
@pytest.mark.parametrize("instances", [{}, BIG], ids=["passed", "refused"])
def test_a_report_says_which_conventions_applied(command, instances, new_project):
    write_stack(new_project, "gcp", cloud="gcp", region="frankfurt", instances=instances)
    assert json.loads(cli(*command.split(), "--json").stdout)["conventions"] == "policies/conventions.yaml"
    assert "Conventions: policies/conventions.yaml." in cli(*command.split()).output


@on_each_cloud
def test_a_waiver_for_a_group_covers_its_machines_and_no_other_group(cloud, judged):
    waiver = "waivers: [{rule: sizes, resources: db, reason: Old, expires: 2999-01-01}]"
    found = judged(SMALL_ONLY + waiver, cloud, instances=BIG | {"db-copy": BIG["db"]})
    assert {each["resource"]: each["level"] for each in found} == {"db-0": "waived", "db-copy-0": "mandatory"}
    assert "`db-*` would" in found[1]["remedy"]


def test_an_export_offers_no_size_that_would_break_the_budget(new_project):
    """On GCP in Frankfurt, ten machines of 2 vCPUs list at under $1,000 a month, and of 16 at over $4,000."""
    write_stack(new_project, "gcp", cloud="gcp", region="frankfurt", instances={"app": {"count": 10}})

    def offered(budget):
        Path("policies/conventions.yaml").write_text(f"monthlyBudgetUsd: {budget}")
        assert cli("export", "gcp", "-o", "out").exit_code == 0
        return [f'"{size}"' in Path("out/variables.tf").read_text() for size in ("large", "4xlarge")]

    assert (offered(2000), offered(20_000)) == ([True, False], [True, True])


@pytest.mark.parametrize(
    ("pattern", "says"),
    [
        ("acme/prod", "Write 'prod'"),
        ("acme/shop/*", "Write '*'"),
        ("Pulumi.prod.yaml", "not its file"),
        ("dev, test", "one name"),
        ("prod-[12]", "one name"),
        ("^prod$", "one name"),
        ("AWS", "letter case"),
    ],
)
@pytest.mark.parametrize(
    "place",
    [
        "stacks: {%r: {requiredTags: team}}",
        "waivers: [{rule: sizes, stacks: %r, reason: a, expires: 2099-01-01}]",
    ],
    ids=["stacks", "waivers"],
)
@pytest.mark.slow
def test_a_stack_pattern_that_cannot_match_is_an_error(pattern, says, place, new_project):
    Path("policies/conventions.yaml").write_text(f"# Ours\n{place % pattern}\n")
    [error] = check("gcp")["errors"]
    assert (error["line"], says in error["remedy"]) == (2, True)


def test_a_pattern_for_all_clouds_replaces_the_families_of_each(judged):
    conventions = "{sizes: {families: {aws: ['*']}}, stacks: {prod: {sizes: {families: [t3, e2]}}}}"
    assert [levels(judged(conventions, stack=stack, instances=BIG)) for stack in ("dev", "prod")] == [
        [],
        ["mandatory"],
    ]


@on_each_cloud
def test_a_waiver_of_open_ports_covers_only_its_own(cloud, judged):
    waiver = (
        "waivers: [{rule: openPorts, ports: 22, resources: bastion-*, reason: No VPN, expires: 2999-01-01}]"
    )

    def opening(ports):
        found = judged(waiver, cloud, instances={"bastion": {"public": True, "allow": {"internet": ports}}})
        return {each["level"]: each for each in found}

    assert list(opening(22)) == ["waived"]
    assert set(opening("all")) == {"waived", "mandatory"}
    both = opening([22, 5432])
    assert re.findall(r"\((\d+)\)", both["waived"]["message"] + both["mandatory"]["message"]) == [
        "22",
        "5432",
    ]
    assert both["mandatory"]["remedy"].endswith("Its waiver covers only tcp/22.")


@on_each_cloud
def test_conventions_add_to_the_guarded_ports(cloud, judged):
    def opening(ports):
        web = {"public": True, "allow": {"internet": ports}}
        found = judged("guardedPorts: [8080-8081, udp/5353]", cloud, instances={"web": web})
        return [each["message"].split(": ")[1].partition(" open")[0] for each in found]

    assert opening([8081, 22]) == ["SSH (22), port 8081 are"]
    assert opening("udp/5000-6000") == ["port udp/5353 is"]
    assert opening([443, 5353, "udp/8080"]) == []
