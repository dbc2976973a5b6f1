"""Awkward text arrives byte for byte. Seeded cases go through the real parser, many to a plan."""

import base64
import gzip
import random
import re
import unicodedata
from email import message_from_bytes

import pytest

from tests.rig import clouds
from tests.support import KEY, on_each_cloud
from tests.terraform.addresses import address
from tests.terraform.blueprints import MACHINE_TYPES, triptych, write_stack
from tests.terraform.test_mounts import sent

CASES = 60
ONE_LINE = [
    *("${", "%{", "$${", "%%{", "$", "$$", "%", "%%", "{", "}", "~}", "${var.x}", "%{ if true }", '${"$"}'),
    *('"', "'", "\\", "\\\\", "\\n", "\\u0041", "`", "#", "//", "/*", "=", ",", "<<EOT", "<<-EOT", "EOT"),
    *(
        " ",
        "  ",
        "word",
        "for",
        "null",
        "7",
        "é",
        "ß",
        "日本語",
        "🚀",
        "\u00a0",
        "\u2028",
        "\u200d",
        "\ufeff",
    ),
]
LINES = ["\n", "\n", "\n", "\n\n", "\n  ", "\n\t", "\n \n", "\nEOT\n", "\n  EOT\n", "\n\u3000"]
CONTROLS = ["\r\n", "\r", "\t", "\x1b", "\x7f", "\x85"]
NOT_NFC = ["e\u0301", "\u212b", "\u1112\u1161\u11ab"]
SECRET = ' ${s} "\\ %{\n $'


def text(chance, fragments, most=12):
    return "".join(chance.choices(fragments, k=chance.randint(0, most)))


def template(chance):
    """The source, and what it must become. Some have plain lines, and some name their machine."""
    printable = [fragment for fragment in ONE_LINE if fragment.isprintable()]
    plain = printable + ["\n", "\n\n", "\n  #", "\n\t$"] * 2
    fragments = chance.choice([plain, plain, printable + LINES, ONE_LINE + LINES * 2 + CONTROLS])
    pieces = ["#!/bin/sh\n"]
    while len(pieces) < 4:
        piece = text(chance, fragments, 6) + chance.choice(["", "", "$", "$$", "%", "\\", "\n"])
        if "{{" not in piece:
            pieces.append(piece)
    head, before, between, after = pieces
    tail, variable = chance.choice(["\n", "\n", ""]), text(chance, fragments, 4) + "v"
    between += chance.choice(["", "{{ name }}", "{{ index }}$", "%{{ name }}{{ index }}{ "])
    source = f"{head}{before}{{{{ secrets.s }}}}{between}{{{{ vars.NAME }}}}{{{{ secrets.s }}}}{after}{tail}"
    return source, variable, f"{head}{before}{SECRET}{between}{variable}{SECRET}{after}{tail}"


def unwrapped(document):
    """Returns the document, followed by its decoded parts or lines of base64."""
    parts = (part.get_payload(decode=True) or b"" for part in message_from_bytes(document).walk())
    lines = map(base64.b64decode, re.findall(rb"(?m)^(?:[A-Za-z0-9+/]{4}){8,}[A-Za-z0-9+/=]{4}$", document))
    return b"".join([document, *parts, *lines])


def planned(cloud, project, blueprint, variables=None):
    triptych("export", write_stack(project, cloud, blueprint=blueprint), "-o", project / "out")
    with clouds.cloud(cloud) as server:
        tofu = server.tofu(project / "out").init()
        tofu.check_format()
        return {at: change["after"] for at, change in tofu.plan(variables=variables).resources.items()}


@pytest.mark.terraform
def test_user_data_arrives_byte_for_byte(tmp_path):
    chance, sources, variables, wanted = random.Random(1), {}, {}, {}
    for number in range(CASES):
        script = "#!/bin/sh\n" + text(chance, ONE_LINE + LINES + CONTROLS + NOT_NFC, 30)
        name = f"{'text' if number % 2 else 'file'}{number}"
        (tmp_path / name).write_bytes(script.encode())
        sources[name], wanted[name] = script if number % 2 else {"file": name}, script
    for name in (f"template{number}" for number in range(2 * CASES)):
        source, variables[name], wanted[name] = template(chance)
        (tmp_path / name).write_bytes(source.replace("NAME", name).encode())
        sources[name] = {"template": name}
    counts = {name: 1 + ("{{" in script) for name, script in wanted.items()}
    blueprint = {
        "region": "london",
        "vars": variables,
        "secrets": {"s": "unused"},
        "instances": {name: {"count": counts[name], "userData": source} for name, source in sources.items()},
    }
    resources = planned("gcp", tmp_path, blueprint, {"secret_s": SECRET})
    for name, script in wanted.items():
        for index in range(counts[name]):
            machine = resources[address(MACHINE_TYPES["gcp"], f"{name}-{index}")]
            own = script.replace("{{ name }}", f"{name}-{index}").replace("{{ index }}", str(index))
            assert base64.b64decode(machine["metadata"]["user-data"]) == own.encode()
    templates = [file.read_text() for file in (tmp_path / "out/user-data").glob("*.tftpl")]
    assert len(templates) == 2 * CASES
    assert all(sum(each in text for text in templates) > 20 for each in ("$${", "%%{"))


@pytest.mark.terraform
@pytest.mark.thorough
@on_each_cloud
def test_a_groups_template_keeps_its_own_syntax_as_text_around_each_machines_values(cloud, tmp_path):
    """With keys, AWS wraps it in a second template, as GCP does for an image with no cloud-init."""
    script = "#!/bin/sh\n${name} %{ if x } $${y} %%{ ~} ${{ name }} %{{ index }} $${{ zone }}${path.module}$"
    (tmp_path / "boot.sh").write_text(script)
    group = {"count": 2, "zone": 1, "image": "debian-12", "sshKeys": KEY, "userData": {"template": "boot.sh"}}
    resources = planned(cloud, tmp_path, {"region": "london", "instances": {"web": group}})
    zone = {"aws": "eu-west-2a", "gcp": "europe-west2-a", "azure": "1"}[cloud]
    for index in (0, 1):
        name = f"web-{index}"
        document = sent(resources[address(MACHINE_TYPES[cloud], name)])
        filled = (
            script.replace("{{ name }}", name).replace("{{ index }}", str(index)).replace("{{ zone }}", zone)
        )
        assert filled.encode() in unwrapped(document)


@pytest.mark.terraform
def test_user_data_that_is_packed_with_keys_fits_and_arrives_byte_for_byte(tmp_path):
    chance = random.Random(3)
    long = base64.b64encode(chance.randbytes(11_000)).decode()
    awkward = "".join(ONE_LINE + CONTROLS).replace("{", "") + "=41 + \n"
    scripts = {
        "file": f"#!/bin/sh\n{awkward}{''.join(NOT_NFC)}{long}",
        "short": f"#!/bin/sh\n{awkward}{{{{ secrets.s }}}} ",
        "long-text": f"#!/bin/sh\n{awkward}{long}{{{{ secrets.s }}}}",
        "long-secret": f"#!/bin/sh\n{awkward}{{{{ secrets.long }}}}",
    }
    groups = {}
    for name, script in scripts.items():
        (tmp_path / name).write_bytes(script.encode())
        groups[name] = {"sshKeys": KEY, "userData": {"file" if name == "file" else "template": name}}
    blueprint = {"region": "london", "secrets": {"s": "unused", "long": "unused"}, "instances": groups}
    resources = planned("aws", tmp_path, blueprint, {"secret_s": SECRET, "secret_long": long + "=" * 1_000})
    for name, script in scripts.items():
        sent = base64.b64decode(resources[address("aws_instance", f"{name}-0")]["user_data_base64"])
        assert len(sent) <= 16_384
        assert sent.startswith(b"Content-Type") or name != "short"
        message = message_from_bytes(sent if sent.startswith(b"Content-Type") else gzip.decompress(sent))
        wanted = script.replace("{{ secrets.s }}", SECRET).replace("{{ secrets.long }}", long + "=" * 1_000)
        assert message.get_payload(0).get_payload(decode=True).decode() == wanted
        assert KEY in message.get_payload(1).get_payload()


@pytest.mark.terraform
def test_tags_arrive_byte_for_byte(tmp_path):
    """On AWS, which allows the most."""
    chance = random.Random(2)
    keys = [
        key for key in (text(chance, ONE_LINE, 5) for _ in range(5 * CASES)) if key.strip() not in ("", "%")
    ] + ["for", "null"]
    groups = {
        f"g{start}": {key: text(chance, ONE_LINE) for key in keys[start : start + 40]}
        for start in range(0, len(keys), 40)
    }
    blueprint = {"region": "london", "instances": {name: {"tags": tags} for name, tags in groups.items()}}
    resources = planned("aws", tmp_path, blueprint)
    for name, tags in groups.items():
        arrived = resources[address("aws_instance", f"{name}-0")]["tags"]
        assert {key: arrived[key] for key in arrived.keys() - {"Name", "triptych-build"}} == tags


@pytest.mark.parametrize("fragment", NOT_NFC)
@pytest.mark.parametrize("place", ["key", "value", "template"])
def test_text_that_terraform_would_compose_is_refused(tmp_path, place, fragment):
    assert not unicodedata.is_normalized("NFC", fragment)
    (tmp_path / "boot.sh").write_text(f"#!/bin/sh\necho {fragment} {{{{ privateIp }}}}\n")
    group = {
        "key": {"tags": {fragment: "x"}},
        "value": {"tags": {"x": fragment}},
        "template": {"userData": {"template": "boot.sh"}},
    }[place]
    file = write_stack(tmp_path, "aws", blueprint={"region": "london", "instances": {"app": group}})
    assert "NFC" in triptych("export", file, "-o", tmp_path / "out", status=1)
    assert not (tmp_path / "out").exists()
