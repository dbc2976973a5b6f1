"""Reads the names and shapes of properties from the text of a Pulumi SDK, which takes seconds to import."""

import json
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

_GETTER = re.compile(
    r'^    @pulumi\.getter(?:\(name="(\w+)"\))?\n(?:    @.*\n)*    def (\w+)\(self\) -> (.*):$', re.MULTILINE
)


class Property(NamedTuple):
    name: str  # as it is on the wire
    is_list: bool
    properties: "list[Property]"  # those of the objects that it holds


def version(package):
    return json.loads((_folder(package) / "pulumi-plugin.json").read_text())["version"]


def properties(token):
    """The properties of a resource, or of a function's result."""
    package, path, name = token.split(":")
    module = path.partition("/")[0]
    folder = _folder(package) / ("" if module == "index" else module)
    [file] = [each for each in folder.glob("*.py") if squeezed(each.stem) == squeezed(name)]
    return _properties(file, f"G{name[1:]}Result" if name.startswith("get") else name)


def squeezed(name):
    """A name without what differs between snake case and camel case."""
    return name.replace("_", "").lower()


def _properties(file, class_name):
    text = _text(file)
    start = max(text.find(f"\nclass {class_name}{after}") for after in "(:")
    end = text.find("\nclass ", start + 1)
    found = []
    for wire_name, name, annotation in _GETTER.findall(text[start : end if end > 0 else None]):
        held = re.search(r"'outputs\.(\w+)'", annotation)
        is_list = bool(re.match(r"(pulumi\.Output\[|Optional\[)*Sequence\[", annotation))
        inner = _properties(file.with_name("outputs.py"), held[1]) if held else []
        found.append(Property(wire_name or name, is_list, inner))
    return found


@cache
def _text(file):
    return file.read_text()


def _folder(package):
    return Path(find_spec(f"pulumi_{package}").origin).parent
