"""JSON Schemas for editors, made from the models.

A schema admits all that may be written, so it is looser than `check`: it sees one file of several, on no one cloud.
"""

import json
from typing import Literal

from pydantic import BaseModel

from triptych.spec import files
from triptych.spec.fields import OneOrMore
from triptych.spec.models import Spec
from triptych.spec.reading.selection import BRANCHES
from triptych.spec.reading.stack_file import STACK_FILE_KEYS
from triptych.spec.schema_values import Schema, any_case, any_of, one_key, scalar
from triptych.spec.shapes import Shape

Channel = Literal["ga", "beta"]
_EXTENSION_KEYS: Schema = {r"^(x-|\$schema$)": {}}
_NULL: Schema = {"type": "null"}


def schema_text(channel: Channel) -> str:
    """Writes one schema for stack files and blueprints alike."""
    writer = _Writer(beta=channel == "beta")
    blueprint = writer.fields(Shape(Spec), layered=True)
    blueprint["properties"]["cloud"] = writer.field(Shape(Spec).at("cloud"), "Spec.cloud", layered=False)
    blueprint["properties"]["include"]["allOf"] = [writer.value(Shape(OneOrMore[str]), "paths", layered=True)]
    blueprint["patternProperties"] |= _EXTENSION_KEYS
    stack_file = _closed_object(
        {key: {} for key in STACK_FILE_KEYS} | {"config": _config(blueprint)}, _EXTENSION_KEYS
    )
    title = "Triptych stack file or blueprint"
    return writer.text(f"{title} (beta)" if writer.beta else title, any_of(blueprint, stack_file))


def schema_text_of(model: type[BaseModel], title: str) -> str:
    """Writes the schema of a file that `read_model` reads."""
    writer = _Writer(beta=True)
    settings = writer.fields(Shape(model), layered=False)
    settings["patternProperties"] |= _EXTENSION_KEYS
    return writer.text(title, settings | {"type": ["object", "null"]})


def _config(blueprint: Schema) -> Schema:
    """Describes Pulumi's `config:`, which also holds JSON as text and keys with a project's or provider's prefix."""
    properties = {
        key: {"description": field["description"], "anyOf": [field, {"type": "string", "pattern": r"^[{\[]"}]}
        for key, field in blueprint["properties"].items()
    }
    own = {f"^triptych:{key}$": field for key, field in properties.items()}
    return _closed_object(properties, blueprint["patternProperties"] | own | {":": {}})


def _closed_object(properties: Schema, patterns: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "patternProperties": patterns,
        "additionalProperties": False,
    }


class _Writer:
    """Builds a schema. A `layered` value may be per cloud, and another file may give the keys that it lacks."""

    def __init__(self, *, beta: bool) -> None:
        self.beta = beta
        self._definitions: dict[str, Schema] = {}
        self._names: dict[str, str] = {}

    def text(self, title: str, top: Schema) -> str:
        head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": title}
        # One definition a line: short enough to commit, and a new field is a small change.
        lines = ",\n".join(
            f"  {json.dumps(name)}: {json.dumps(self._definitions[name])}"
            for name in sorted(self._definitions)
        )
        return f'{json.dumps(head | top)[:-1]}, "definitions": {{\n{lines}\n}}}}\n'

    def fields(self, shape: Shape, *, layered: bool) -> Schema:
        owner = shape.model.__name__ if shape.model else ""
        shown = {key: inner for key, inner in shape.fields.items() if self.beta or not inner.is_beta}
        properties = {
            key: self.field(inner, f"{owner}.{key}", layered=layered) for key, inner in shown.items()
        }
        if shape.is_switchable:
            switch = self.value(Shape(bool), "switch", layered=layered)
            properties["enabled"] = {"description": "`false` leaves this out.", "allOf": [switch]}
        if shape.may_be_a_file:
            properties["file"] = self.value(Shape(str), "text", layered=layered)
        # A pattern admits the second spelling, and keeps it out of an editor's suggestions.
        snake_case = {
            f"^{typed}$": properties[key] for typed, key in shape.snake_case.items() if key in shown
        }
        schema = _closed_object(properties, snake_case | (_EXTENSION_KEYS if shape.may_be_a_file else {}))
        required = [key for key, inner in shown.items() if inner.field and inner.field.is_required()]
        return schema | {"required": required} if required and not layered else schema

    def field(self, shape: Shape, name: str, *, layered: bool) -> Schema:
        # In this draft a reference hides the keys beside it.
        schema: Schema = {"allOf": [self.value(shape, name, layered=layered and not shape.is_native)]}
        return {"description": shape.description} | schema if shape.description else schema

    def value(self, shape: Shape, name: str, *, layered: bool) -> Schema:
        forms = self._forms(shape, name, layered)
        if not layered:
            return any_of(*forms)
        name = self._names.setdefault(json.dumps(forms), name)
        itself = _reference(name)
        per_cloud = _closed_object(dict.fromkeys(BRANCHES, itself), {any_case(BRANCHES): itself})
        self._definitions[name] = any_of(*forms, per_cloud | {"minProperties": 1})
        return itself

    def _forms(self, shape: Shape, name: str, layered: bool) -> list[Schema]:
        forms: list[Schema] = []
        if shape.model:
            forms.append(self._model(shape, layered))
            if shape.short_form:
                forms += self._forms(shape.short_form, name, layered)
        elif shape.named:
            entry = self.value(shape.named, f"{name}.NAME", layered=layered)
            names = _names(shape, layered)
            forms.append({"type": "object", "propertyNames": names, "additionalProperties": entry})
        elif shape.listed:
            item = self.value(shape.listed, f"{name}.ITEM", layered=layered)
            forms.append({"type": "array", "items": item})
            if shape.short_form:
                forms += self._forms(shape.listed, f"{name}.ITEM", layered)
        elif shape.validator is files.user_data:
            path = self.value(Shape(str), "text", layered=layered)
            forms += [{"type": "string"}, one_key(files.SOURCES, path)]
        else:
            forms += scalar(shape)
        is_empty = shape.expand(None) in ({}, []) or (layered and shape.model)
        return [*forms, _NULL] if (shape.is_optional or is_empty) and _NULL not in forms else forms

    def _model(self, shape: Shape, layered: bool) -> Schema:
        name = shape.model.__name__ if shape.model else ""
        if shape.is_switchable:
            name += "Entry"
        if name not in self._definitions:
            self._definitions[name] = {}  # A model may hold itself.
            self._definitions[name] = self.fields(shape, layered=layered)
        return _reference(name)


def _names(shape: Shape, layered: bool) -> Schema:
    if shape.names.choices:
        return {"enum": list(shape.names.choices)}
    reserved = {"not": {"enum": [*BRANCHES, "secure"]}} if layered else {}
    return reserved | (scalar(shape.names)[0] if shape.names.validator else {})


def _reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}
