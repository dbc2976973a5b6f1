"""However a description is damaged, `check` and `export` accept it or say what is wrong: never a traceback."""

import json
import shutil
from copy import deepcopy
from pathlib import Path
from random import Random

import pytest
import yaml

from tests.support import CLOUDS, check, cli, on_each_cloud
from triptych.spec.models import Spec
from triptych.spec.shapes import Shape

ODD_VALUES = [
    *(
        None,
        "",
        " ",
        True,
        False,
        0,
        1,
        -1,
        3,
        19,
        2.5,
        65_536,
        10**30,
        "9" * 5_000,
        "x" * 300,
        "\0",
        "a\nb",
        "\u0663",
    ),
    *(
        "e\u0301",
        "~nobody/x",
        ".",
        "/",
        "a.yaml",
        "{{",
        "${x}",
        "[/bold]",
        "%s",
        "all",
        "self",
        "none",
        "public",
        "web-9",
    ),
    *(
        "0.0.0.0/0",
        "10.0.0.0/31",
        "10.0.0.0",
        "255.255.255.255",
        "::1",
        "1gb",
        "31tb",
        "0cpu-0gb",
        "tcp:0",
        "udp/1-65535",
    ),
    *(
        [],
        {},
        [[]],
        [None],
        [{}],
        {"secure": "x"},
        {"default": None},
        {"gcp": 1},
        {"enabled": False},
        {"file": "a.yaml"},
    ),
]
ODD_BYTES = [
    b"",
    b"\n",
    b"\r",
    b"\t",
    b"\0",
    b"\xff",
    b"\xef\xbb\xbf",
    b": ",
    b"- ",
    b"&a ",
    b"*a",
    b"<<: ",
    b"!",
    b"'",
    b"]",
    b"{",
    b"? ",
    b"\n---\n",
]


def field_names(shape, seen):
    while inner := shape.named or shape.listed:
        shape = inner
    if shape.model and shape.model not in seen:
        seen.add(shape.model)
        for key, inner in shape.fields.items():
            yield key
            yield from field_names(inner, seen)


FIELDS = sorted(set(field_names(Shape(Spec), set())))


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def damage(description, chance):
    everywhere = list(places(description))
    holder, key = chance.choice(everywhere)
    other_holder, other_key = chance.choice(everywhere)
    value = deepcopy(chance.choice([chance.choice(ODD_VALUES), other_holder[other_key], other_key]))
    match chance.choice(["replace", "replace", "replace", "remove", "wrap", "rename", "add", "add"]):
        case "remove":
            del holder[key]
        case "wrap":
            holder[key] = chance.choice([[holder[key]], {"aws": holder[key]}, {"default": holder[key]}])
        case "rename" if isinstance(holder, dict):
            holder[str(value)] = holder.pop(key)
        case "add" if isinstance(holder, dict):
            holder[chance.choice([*FIELDS, "enabled"])] = value
        case _:
            holder[key] = value


def damaged(description, chance):
    description = deepcopy(description)
    for _ in range(chance.choice([1, 1, 1, 2, 5])):
        damage(description, chance)
    content = yaml.dump(
        chance.choice([description, {"config": description}]), Dumper=yaml.CSafeDumper
    ).encode()
    if chance.random() < 0.15:
        start = chance.randrange(len(content))
        content = (
            content[:start] + chance.choice(ODD_BYTES) + content[start + chance.choice([0, 1, 40, 10_000]) :]
        )
    return content


def test_the_samples_use_every_field():
    samples = [yaml.safe_load(file.read_text()) for file in Path(__file__).parent.glob("*.yaml")]
    assert set(FIELDS) - {key for _, key in places(samples)} == set()


@on_each_cloud
def test_the_undamaged_description_is_valid(cloud, sample):
    assert check("a.yaml", sample, "--cloud", cloud)["errors"] == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_damage_never_ends_in_a_traceback(seed, sample):
    description, chance = yaml.safe_load(sample), Random(seed)
    accepted = []
    for _ in range(75):
        Path("a.yaml").write_bytes(damaged(description | {"cloud": chance.choice(CLOUDS)}, chance))
        checked = check("a.yaml")
        exported = json.loads(cli("export", "a.yaml", "-o", "module", "--json").stdout)
        assert all(error["message"] and error["remedy"] for error in checked["errors"] + exported["errors"])
        assert not (checked["errors"] and exported["ok"])
        assert Path("module").exists() == exported["ok"]
        shutil.rmtree("module", ignore_errors=True)
        accepted.append(exported["ok"])
    assert set(accepted) == {True, False}, "the damage must reach both outcomes"
