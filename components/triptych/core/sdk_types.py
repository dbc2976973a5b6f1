"""What a resource takes and gives, read from the source of the installed SDK's classes.

Parsing just the classes in use takes milliseconds, where importing the SDK takes a second. It also works on
another environment's SDK.
"""

import ast
import re
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from triptych.core.wire import sdk_module

_SCALARS = {"str": str, "bool": bool, "int": int, "float": float}
_CLASS = re.compile(r"\nclass (\w+)")
_GETTER = re.compile(r'(?s)@pulumi\.getter(?:\(name="([^"]+)"\))?\n.*?    def (\w+)\(self\) -> ([^\n]+):\n')


@dataclass(frozen=True)
class ListOf:
    item: "Shape"


@dataclass(frozen=True)
class MapOf:
    item: "Shape"


@dataclass(frozen=True)
class ArgsClass:
    file: Path
    name: str

    @property
    def fields(self) -> "dict[str, Field]":
        """By their Python names."""
        return _fields(self)


class OutputClass(ArgsClass):
    """A resource's own class, a lookup's result, or a part of either. A required field always has a value."""

    @property
    def fields(self) -> "dict[str, Field]":
        return _output_fields(self)


Shape = type | ListOf | MapOf | ArgsClass | None
"""A type is `str`, `bool`, `int` or `float`. None takes anything, as an enumeration does."""


class Field(NamedTuple):
    wire_name: str
    shape: Shape
    required: bool
    default: object
    """What the SDK's class sends if it is left out."""


def find_sdk(plugin: str, venv: Path | None = None) -> Path:
    """The folder of the SDK that a program would import, in `venv` or else in this interpreter."""
    sdk = find_any_sdk(plugin, venv)
    assert sdk, "Triptych depends on all three SDKs"
    return sdk


def find_any_sdk(plugin: str, venv: Path | None = None) -> Path | None:
    """The same for any provider, whose SDK may not be installed."""
    module = sdk_module(plugin)
    if venv and (installed := next(venv.glob(f"lib/python*/site-packages/{module}"), None)):
        return installed
    spec = find_spec(module) if module.isidentifier() else None
    return Path(spec.origin).parent if spec and spec.origin else None


@cache
def find_args(sdk: Path, token: str) -> ArgsClass | None:
    """The arguments of a type such as `aws:ec2/instance:Instance`, from the SDK package in the folder `sdk`."""
    name = token.rpartition(":")[2]
    for file in _files_of(sdk, token):
        for each in (f"{name}InitArgs", f"{name}Args"):
            if each in _classes(file):
                return ArgsClass(file, each)
    return None


@cache
def find_outputs(sdk: Path, token: str) -> OutputClass | None:
    """The outputs of a type of resource, or the result of a function such as `aws:ec2/getVpc:getVpc`."""
    name = token.rpartition(":")[2]
    wanted = name if name[:1].isupper() else f"{name[:1].upper()}{name[1:]}Result"
    return next(
        (OutputClass(file, wanted) for file in _files_of(sdk, token) if wanted in _classes(file)), None
    )


def _files_of(sdk: Path, token: str) -> list[Path]:
    _, module_name, name = token.split(":")
    module_name, _, version = module_name.lower().partition("/")
    # After the slash comes the type's name again, or in Kubernetes's SDK a folder.
    folders = [sdk / module_name, sdk / f"{module_name}_", sdk / module_name / version]
    folders = [sdk] if module_name == "index" else folders
    return [file for folder in folders if (file := _modules(folder).get(name.lower().replace("_", "")))]


@cache
def _modules(folder: Path) -> dict[str, Path]:
    return {file.stem.replace("_", "").lower(): file for file in folder.glob("*.py")}


@cache
def _fields(args: ArgsClass) -> dict[str, Field]:
    definition = ast.parse(_classes(args.file)[args.name]).body[0]  # a deprecation warning may follow
    assert isinstance(definition, ast.ClassDef)
    constructor, *methods = (node for node in definition.body if isinstance(node, ast.FunctionDef))
    parameters = zip(constructor.args.kwonlyargs, constructor.args.kw_defaults, strict=True)
    required = {parameter.arg for parameter, default in parameters if default is None}
    defaults = {}
    for statement in constructor.body:
        match statement:
            case ast.If(_, [ast.Assign([ast.Name(name)], ast.Constant(value))]):
                defaults[name] = value
    nested = args.file.with_name("_inputs.py")
    return {
        getter.name: Field(
            _wire_name(getter),
            _shape(getter.returns, nested),
            getter.name in required,
            defaults.get(getter.name),
        )
        for getter in methods
        if getter.returns
    }


@cache
def _output_fields(outputs: OutputClass) -> dict[str, Field]:
    """Only the getters' signatures are parsed: a resource's class is mostly constructors and examples."""
    fields, nested = {}, outputs.file.with_name("outputs.py")
    for wire_name, name, returned in _GETTER.findall(_classes(outputs.file)[outputs.name]):
        shape = _shape(ast.parse(returned, mode="eval").body, nested)
        is_optional = returned.removeprefix("pulumi.Output[").startswith("Optional[")
        fields[name] = Field(wire_name or name, shape, not is_optional, None)
    return fields


def _shape(annotation: ast.expr, nested: Path) -> Shape:
    match annotation:
        case ast.Subscript(ast.Attribute(attr="Input" | "Output") | ast.Name("Optional"), inner):
            return _shape(inner, nested)
        case ast.Subscript(ast.Name("Union"), ast.Tuple(choices)):
            shapes = {_shape(choice, nested) for choice in choices} - {None}
            return shapes.pop() if len(shapes) == 1 else None
        case ast.Subscript(ast.Name("Sequence"), inner):
            return ListOf(_shape(inner, nested))
        case ast.Subscript(ast.Name("Mapping"), ast.Tuple([_, inner])):
            return MapOf(_shape(inner, nested))
        case ast.Attribute(attr=scalar) | ast.Name(scalar):
            return _SCALARS.get(scalar)
        case ast.Constant(str(name)) if name.startswith("outputs."):
            name = name.removeprefix("outputs.")
            return OutputClass(nested, name) if name in _classes(nested) else None
        case ast.Constant(str(name)) if name.endswith("Args") and name in _classes(nested):
            return ArgsClass(nested, name)
    return None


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
