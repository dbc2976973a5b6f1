"""Refuses the fields that are marked beta, unless the description opts in."""

from collections.abc import Iterator

from pydantic import BaseModel

from triptych.spec.report import KeyPath, Report
from triptych.spec.shapes import Shape


def refuse_beta_fields(spec: BaseModel, report: Report) -> None:
    for path in _beta_fields(spec, Shape(type(spec)), ()):
        file = report.origin_of(path).file
        remedy = "To use it, add `channel: beta` beside `instances`."
        if file and file.suffix == ".py":
            remedy = 'To use it, pass `channel="beta"` to the Network or Deployment.'
        report.add(path, f"`{path[-1]}` is in beta, and may still change", remedy, given=[("channel",)])


def _beta_fields(value: object, shape: Shape, path: KeyPath) -> Iterator[KeyPath]:
    inner: dict[str | int, object] = {}
    if shape.is_beta:
        yield path
    elif isinstance(value, BaseModel):
        fields = type(value).model_fields
        inner = {str(fields[name].alias): getattr(value, name) for name in sorted(value.model_fields_set)}
    elif isinstance(value, dict):
        inner = value
    elif isinstance(value, list):
        inner = dict(enumerate(value))
    for key, item in inner.items():
        yield from _beta_fields(item, shape.at(key), (*path, key))
