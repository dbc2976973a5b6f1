"""The inputs that a resource takes, read from the source of the installed SDK's `*Args` classes.

Parsing just the classes in use takes milliseconds, where importing the SDK takes a second at every launch of
the provider. It also works on another environment's SDK.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from triptych.errors import suggest
from triptych.sandbox.provider.values import SIGNATURE, UNKNOWN, PropertyPath

Fault = tuple[PropertyPath, str]

_KINDS = {str: "text", bool: "a boolean", int: "an integer", float: "a number", list: "a list", dict: "a map"}
_SCALARS: dict[str, tuple[type, ...]] = {"str": (str,), "bool": (bool,), "int": (int,), "float": (float, int)}
_CLASS = re.compile(r"\nclass (\w+)")


class Field(NamedTuple):
    annotation: ast.expr
    required: bool


class Schema:
    def __init__(self, fields: dict[str, Field], module: Path) -> None:
        self.fields = fields
        self._module = module

    def faults(self, inputs: dict[str, Any], path: PropertyPath = ()) -> Iterator[Fault]:
        """Every input that the SDK would not accept. Values are never quoted: they may be secret."""
        for name, field in self.fields.items():
            if field.required and inputs.get(name) is None:
                yield (*path, name), "this input is required"
        for name, value in inputs.items():
            if name not in self.fields:
                yield (*path, name), f"there is no such input. {suggest(name, self.fields)}"
            elif value is not None:
                yield from self._faults(self.fields[name].annotation, value, (*path, name))

    def _faults(self, annotation: ast.expr, value: Any, path: PropertyPath) -> list[Fault]:
        if value == UNKNOWN or (isinstance(value, dict) and SIGNATURE in value):
            return []
        match annotation:
            case ast.Subscript(ast.Attribute(attr="Input") | ast.Name("Optional"), inner):
                return self._faults(inner, value, path)
            case ast.Subscript(ast.Name("Union"), ast.Tuple(choices)):
                return min((self._faults(choice, value, path) for choice in choices), key=len)
            case ast.Subscript(ast.Name("Sequence"), inner):
                return _not_a(value, path, list) or self._faults_in_each(inner, enumerate(value), path)
            case ast.Subscript(ast.Name("Mapping"), ast.Tuple([_, inner])):
                return _not_a(value, path, dict) or self._faults_in_each(inner, value.items(), path)
            case ast.Attribute(attr=scalar) if scalar in _SCALARS:
                return _not_a(value, path, *_SCALARS[scalar])
            case ast.Constant(str(name)) if nested := _args_class(self._module / "_inputs.py", name):
                return _not_a(value, path, dict) or list(nested.faults(value, path))
            case ast.Constant(str(name)) if not name.endswith("Args"):  # an enumeration
                return _not_a(value, path, str, int, float)
        return []

    def _faults_in_each(self, annotation: ast.expr, items: Any, path: PropertyPath) -> list[Fault]:
        return [
            fault
            for step, item in items
            if item is not None
            for fault in self._faults(annotation, item, (*path, step))
        ]


def _not_a(value: object, path: PropertyPath, *kinds: type) -> list[Fault]:
    return [] if type(value) in kinds else [(path, f"expected {_KINDS[kinds[0]]}, not {_KINDS[type(value)]}")]


@cache
def find_schema(sdk: Path, token: str) -> Schema | None:
    """The schema of a type such as `aws:ec2/instance:Instance`, from the SDK package in the folder `sdk`."""
    _, module_name, name = token.split(":")
    module_name = module_name.partition("/")[0].lower()
    for module in (sdk,) if module_name == "index" else (sdk / module_name, sdk / f"{module_name}_"):
        for file in module.glob("*.py"):
            if file.stem.replace("_", "") == name.lower():
                return _args_class(file, f"{name}InitArgs") or _args_class(file, f"{name}Args")
    return None


@cache
def _args_class(file: Path, name: str) -> Schema | None:
    if not (source := _classes(file).get(name)):
        return None
    (definition,) = ast.parse(source).body
    assert isinstance(definition, ast.ClassDef)
    constructor, *methods = (node for node in definition.body if isinstance(node, ast.FunctionDef))
    parameters = zip(constructor.args.kwonlyargs, constructor.args.kw_defaults, strict=True)
    required = {parameter.arg for parameter, default in parameters if default is None}
    fields = {_wire_name(m): Field(m.returns, m.name in required) for m in methods if m.returns}
    return Schema(fields, file.parent)


@cache
def _classes(file: Path) -> dict[str, str]:
    """The source of each class in a file, without the next one's decorator."""
    _, *parts = _CLASS.split(file.read_text("utf-8") if file.is_file() else "")
    bodies = (body.partition("\n@pulumi.")[0] for body in parts[1::2])
    return {name: f"class {name}{body}" for name, body in zip(parts[::2], bodies, strict=True)}


def _wire_name(getter: ast.FunctionDef) -> str:
    for decorator in getter.decorator_list:
        match decorator:
            case ast.Call(ast.Attribute(attr="getter"), [], [ast.keyword("name", ast.Constant(str(name)))]):
                return name
    return getter.name
