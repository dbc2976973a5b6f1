"""Past a limit, the refusal names it, and comes before much memory or time is spent."""

import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import check

pytestmark = pytest.mark.usefixtures("here")
HEAD = "cloud: aws\nregion: london\n"
MEMORY_CAP = 400 * 2**20


def groups(count, fields="{}"):
    return "instances:\n" + "".join(f"  g{index}: {fields}\n" for index in range(count))


def doubling(first, step):
    return f"x-0: &a0 {first}\n" + "".join(
        f"x-{i + 1}: &a{i + 1} {step.replace('A', f'*a{i}')}\n" for i in range(40)
    )


# What the refusal says, and the files. Functions, so that collecting the tests costs nothing.
TOO_MUCH = {
    "file": ("at most 8 MiB", lambda: {"a.yaml": "#" * 9_000_000}),
    "values": ("200,000 values", lambda: {"a.yaml": f"tags: [{'a,' * 4_000_000}]"}),
    "nesting": ("nest", lambda: {"a.yaml": "tags: " + "[" * 4_000_000}),
    "nesting by alias": ("64 deep", lambda: {"a.yaml": doubling("x", "[[A]]")}),
    "nesting in JSON text": ("64 deep", lambda: {"a.yaml": f"config: {{tags: '{'[' * 400}{']' * 400}'}}"}),
    "aliases": ("200,000 values", lambda: {"a.yaml": doubling("[x]", "[A, A]")}),
    "merge keys": ("200,000 values", lambda: {"a.yaml": doubling("{a: b}", "{<<: {a: A}, b: A}")}),
    "aliases of long text": ("32 MiB", lambda: {"a.yaml": doubling("x" * 1_000_000, "[A, A]")}),
    "circle": (
        "includes itself",
        lambda: {"a.yaml": "include: b.yaml", "b.yaml": "include: [./a.yaml, a.yaml]"},
    ),
    "diamonds": (
        "100 files",
        lambda: (
            {"a.yaml": "include: 0", "40": "{}"} | {str(i): f"include: [{i + 1}, {i + 1}]" for i in range(40)}
        ),
    ),
    "diamonds in a tree": (
        "4,000 files",
        lambda: (
            {"a.yaml": HEAD + "organization: {file: 0}", "20": "id: a"}
            | {str(i): f"{{id: a, children: [&a {{file: {i + 1}}}, *a]}}" for i in range(20)}
        ),
    ),
    "a tree of files": (
        "64 deep",
        lambda: (
            {"a.yaml": HEAD + "organization: {file: 0}"}
            | {str(i): f"children: [file: {i + 1}]" for i in range(60)}
        ),
    ),
    "large includes": (
        "200,000 values",
        lambda: {"a.yaml": f"include: [{'b, ' * 90}]", "b": f"x-list: [{'a,' * 60_000}]"},
    ),
    "defaults": (
        "1,000,000 values",
        lambda: {"a.yaml": f"{HEAD}defaults: {{allow: {{self: {list(range(1, 5_000))}}}}}\n{groups(5_000)}"},
    ),
    "machines": ("10,000", lambda: {"a.yaml": HEAD + groups(1_000, "{count: 10000}")}),
    "user data": (
        "no cloud takes",
        lambda: {
            "a.yaml": HEAD + groups(5_000, "{userData: {file: b}}"),
            "b": "#cloud-config\n" + "- a\n" * 2_000_000,
        },
    ),
    "a binary for keys": (
        "not UTF-8",
        lambda: {"a.yaml": f"{HEAD}defaults: {{sshKeys: b}}\n{groups(1_000)}", "b": "\xff" * 8_000_000},
    ),
    "problems": (
        "stopped after 200",
        lambda: {"a.yaml": HEAD + "".join(f"unknown{index}: x\n" for index in range(20_000))},
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", TOO_MUCH)
def test_too_much_is_refused_within_bounds(case):
    says, files = TOO_MUCH[case]
    for name, text in files().items():
        Path(name).write_text(text, "latin-1")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))  # a runaway ends; this measures nothing

    command = [Path(sys.executable).with_name("triptych"), "check", "a.yaml", "--json"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert (result.returncode, result.stderr) == (1, "")
    assert any(says in error["message"] for error in json.loads(result.stdout)["errors"])


def test_a_shared_blueprint_may_be_included_along_two_ways():
    Path("base.yaml").write_text("instances: {web: {}}")
    for side in ("left", "right"):
        Path(f"{side}.yaml").write_text(f"include: base.yaml\ninstances: {{{side}: {{}}}}")
    report = check("a.yaml", f"{HEAD}include: [left.yaml, right.yaml]")
    assert list(report["machines"]) == ["left-0", "right-0", "web-0"]


def test_a_slip_among_many_names_still_gets_its_suggestion():
    text = f"{HEAD}addresses: {{{', '.join(f'site-{i}-lan: 10.9.0.0/24' for i in range(1_000))}}}\n"
    [error] = check("a.yaml", text + "network: {allow: {site-612-lna: 22}}")["errors"]
    assert error["remedy"] == "Did you mean 'site-612-lan'?"
