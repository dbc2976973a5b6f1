"""What `check` refuses before anything is created, and how it says so."""

import json
from pathlib import Path

import pytest

from tests.plan.organization.trees import GUID, LEVELS, ROOTS, chain, errors, new_account, tree, write
from tests.support import check, cli, on_each_cloud

pytestmark = pytest.mark.usefixtures("here")
FIRST, SECOND = "organization.children[0]", "organization.children[1]"
ACCOUNT = "organization.accounts[0]"


@on_each_cloud
def test_each_depth_limit_holds_exactly(cloud):
    limit = LEVELS[cloud]
    assert errors(cloud, tree(chain(limit), accounts={f"level-{limit}": [new_account("deepest")]})) == {}
    for levels in (limit + 1, limit + 5):
        [(path, message)] = errors(cloud, tree(chain(levels))).items()
        assert path == "organization" + ".children[0]" * (limit + 1)
        assert f"'level-{limit + 1}' is {limit + 1} levels deep" in message


@pytest.mark.parametrize(
    ("cloud", "root", "room"),
    [
        ("aws", {"id": "ou-ab12-cd34ef56"}, 4),
        ("gcp", {"id": "folders/42"}, 9),
        ("gcp", {"id": "folders/42", "level": 7}, 3),
        ("azure", {"level": 2}, 4),
    ],
)
def test_a_parent_below_the_top_leaves_fewer_levels(cloud, root, room):
    assert not errors(cloud, tree(chain(room), **root))
    assert errors(cloud, tree(chain(room + 1), **root))


@pytest.mark.parametrize(
    ("cloud", "legal", "illegal"),
    [
        ("aws", "x" * 128, "x" * 129),
        ("aws", "R&D ${x}", "two\nlines"),
        ("aws", "x", ""),
        ("gcp", "x" * 30, "x" * 31),
        ("gcp", "Büro_1 - Ost", "R&D"),
        ("gcp", "a-b", "ab-"),
        ("gcp", "dev", "qa"),
        ("azure", "x" * 90, "x" * 91),
        ("azure", "[bold]x", "\x1b[31mred"),
    ],
)
def test_names_follow_the_cloud(cloud, legal, illegal):
    found = errors(cloud, tree({"one": None, "two": None}, {"one": legal, "two": illegal}))
    assert list(found) == [f"{SECOND}.name"]


@on_each_cloud
def test_only_siblings_need_different_names_and_not_on_azure(cloud):
    names = {"one": "Same", "two": "Same"}
    assert not errors(cloud, tree({"one": None, "two": "one"}, names))
    twins = errors(cloud, tree({"one": None, "two": None}, names))
    assert list(twins) == ([] if cloud == "azure" else [f"{SECOND}.name"])


def test_gcp_takes_300_folders_in_one():
    assert not errors("gcp", tree({f"unit-{n}": None for n in range(300)}))
    assert list(errors("gcp", tree({f"unit-{n}": None for n in range(301)}))) == ["organization.children"]


@on_each_cloud
def test_an_id_is_used_once(cloud):
    cousins = {"id": ROOTS, "children": [{"id": "one", "children": [{"id": "two"}]}, {"id": "two"}]}
    assert "'two' is repeated" in errors(cloud, cousins)[f"{SECOND}.id"]
    assert (
        "repeated"
        in errors(cloud, tree({"shared": None}, accounts={None: [new_account("shared")]}))[f"{FIRST}.id"]
    )
    assert bool(errors(cloud, tree({"corp": None, "Corp": "corp"}))) == (cloud == "azure")


def test_a_group_cannot_have_the_id_of_the_existing_parent():
    assert "the existing parent" in errors("azure", tree({"MG-ROOT": None}))[f"{FIRST}.id"]


@pytest.mark.parametrize(
    ("cloud", "root"), [("aws", "o-abcdef1234"), ("gcp", "123456789012"), ("azure", "/providers/x")]
)
def test_the_parent_is_one_that_the_cloud_could_have(cloud, root):
    assert list(errors(cloud, tree({}, id=root))) == ["organization.id"]


@pytest.mark.parametrize(
    ("cloud", "key"), [("aws", "email"), ("gcp", "billingAccount"), ("azure", "billingScope")]
)
def test_a_new_account_has_what_its_cloud_needs(cloud, key):
    accounts = [{"id": "no-details"}, {"id": "bad-details", key: "nonsense"}, new_account("complete")]
    found = errors(cloud, tree({}, accounts={None: accounts}))
    assert list(found) == [ACCOUNT, f"organization.accounts[1].{key}"]
    assert f"needs `{key}`" in found[ACCOUNT]


@pytest.mark.parametrize(
    ("cloud", "key", "value"),
    [("aws", "email", "root@example.com"), ("gcp", "projectId", "acme-logs"), ("azure", "existing", GUID)],
)
def test_two_entries_cannot_be_one_account(cloud, key, value):
    accounts = [new_account(id, **{key: value}) for id in ("first", "second")]
    assert list(errors(cloud, tree({}, accounts={None: accounts}))) == [f"organization.accounts[1].{key}"]


@pytest.mark.parametrize("name", ["logs", "google-logs", "accesslogs"])
def test_a_project_whose_id_gcp_would_refuse_gets_another(name):
    assert list(errors("gcp", tree({}, accounts={None: [new_account(name)]}))) == [ACCOUNT]
    assert not errors("gcp", tree({}, accounts={None: [new_account(name, projectId="acme-logs")]}))


@pytest.mark.parametrize(("cloud", "existing"), [("aws", "012345678912"), ("gcp", "acme-logs")])
def test_an_existing_account_is_refused_where_it_cannot_just_be_moved(cloud, existing):
    text = f"organization:\n  id: {ROOTS[cloud]}\n  accounts:\n    - id: logs\n      existing: {existing}\n"
    [error] = check("tree.yaml", text, "--cloud", cloud)["errors"]
    assert f"'{existing}' cannot be placed safely" in error["message"]
    switch = error["remedy"].split("`")[-2]
    assert check("tree.yaml", f"{text}      {switch}\n", "--cloud", cloud)["ok"]


def test_tags_are_those_that_aws_organizations_takes():
    assert list(errors("aws", tree({"one": None}), tags={"team": "R&D", "fine": "a b/c"})) == ["tags.team"]


def test_every_mistake_is_reported_at_once_on_its_line():
    text = """\
organization:
  id: r-ab12
  children:
    - {id: one, nmae: One}
    - just-text
    - {name: No id}
    - {id: "a/b"}
    - {id: {gcp: only}}
    - id: two
      children: [{id: one}]
"""
    found = check("tree.yaml", text, "--cloud", "aws")["errors"]
    assert [error["line"] for error in found] == [4, 5, 6, 7, 8, 10]
    assert found[0]["remedy"] == "Did you mean 'name'?"


def test_a_disabled_unit_takes_all_below_it_along():
    off = {"id": "off", "enabled": {"aws": False, "default": True}, "children": [{"id": "one"}]}
    both = {"id": ROOTS, "children": [off, {"id": "one"}]}
    assert not errors("aws", both)
    assert errors("gcp", both)


def test_files_nest_and_errors_point_into_them():
    Path("teams").mkdir()
    Path("teams/all.yaml").write_text("id: r-ab12\nchildren:\n  - {file: data.json}\n")
    Path("teams/data.json").write_text(json.dumps({"id": "data", "children": [{"id": "a b"}]}, indent="\t"))
    [error] = check(write({"file": "teams/all.yaml"}), None, "--cloud", "aws")["errors"]
    assert (error["file"], error["line"]) == ("teams/data.json", 5)


@pytest.mark.parametrize(
    "files",
    [
        {"a.yaml": "file: a.yaml"},
        {"a.yaml": "id: r-ab12\nchildren: [{file: b.yaml}]", "b.yaml": "id: b\nchildren: [{file: ./a.yaml}]"},
        {"a.yaml": "&top {id: r-ab12, children: [*top]}"},
    ],
    ids=["directly", "through another", "by an alias"],
)
def test_a_file_that_refers_to_itself_is_refused(files):
    for name, text in files.items():
        Path(name).write_text(text)
    [error] = check(write({"file": "a.yaml"}), None, "--cloud", "aws")["errors"]
    assert "itself" in error["message"] + error["remedy"]
    assert error["file"] in files


def test_check_draws_the_tree():
    accounts = {"one": [new_account("fresh")], "deep": [{"id": "logs", "existing": GUID}]}
    parents = {"two": None, "one": None, "deep": "one"}
    file = write(tree(parents, {"one": "[bold]One"}, accounts, name="Tenant"))
    assert (
        f"""\
Tenant (mg-root)
├── [bold]One (one)
│   ├── fresh: new subscription
│   └── deep
│       └── logs: subscription {GUID}
└── two
"""
        in cli("check", file, "--cloud", "azure").stdout
    )
