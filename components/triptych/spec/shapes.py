"""Reads from the models' annotations what each place in a description may hold."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, PlainValidator
from pydantic.fields import FieldInfo

from triptych.core.expressions import Expr, Text
from triptych.spec.fields import BETA, Switchable

_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}


class Shape:
    """The type of one place in a description, with its validators."""

    def __init__(self, annotation: object, field: FieldInfo | None = None) -> None:
        self.field = field
        self.metadata: list[object] = list(field.metadata) if field else []
        """The validators and constraints around the type."""
        self.is_optional = False
        self.types = list(self._unwrap(annotation))

    def _unwrap(self, annotation: object) -> Iterator[Any]:
        if get_origin(annotation) is Annotated:
            inner, *metadata = get_args(annotation)
            for item in metadata:
                self.metadata += item.metadata if isinstance(item, FieldInfo) else [item]
            yield from self._unwrap(inner)
        elif get_origin(annotation) in (Union, UnionType):
            self.is_optional |= NoneType in get_args(annotation) and self.validator is None
            for member in get_args(annotation):
                yield from self._unwrap(member)
        elif annotation is not NoneType:
            yield annotation

    def _arguments_of(self, generic: object) -> tuple[Any, ...]:
        return next((get_args(kind) for kind in self.types if get_origin(kind) is generic), ())

    @property
    def validator(self) -> object:
        """Returns the function that parses this value in place of its type, if there is one."""
        return next((item.func for item in self.metadata if isinstance(item, PlainValidator)), None)

    def expand(self, value: object) -> Any:
        """Turns a value that is written in a short form into its full form."""
        for item in self.metadata:
            if isinstance(item, BeforeValidator):
                value = item.func(value)  # type: ignore[call-arg]
        return value

    @cached_property
    def short_form(self) -> "Shape | None":
        """Returns the shape of the single value that may be written in place of this map or list."""
        full = self.expand("")
        if isinstance(full, dict):
            key = next(iter(full))
            return Shape(bool) if key == "enabled" else self.at(key)
        return self.listed if full == [""] else None

    @cached_property
    def model(self) -> type[BaseModel] | None:
        return next(
            (kind for kind in self.types if isinstance(kind, type) and issubclass(kind, BaseModel)), None
        )

    @cached_property
    def fields(self) -> Mapping[str, "Shape"]:
        """Returns the shape of each field, for a map with fixed keys."""
        return _fields(self.model) if self.model else {}

    @cached_property
    def names(self) -> "Shape":
        """Returns the shape of the keys, for a map whose keys the user chooses."""
        return Shape(arguments[0]) if (arguments := self._arguments_of(dict)) else ANYTHING

    @cached_property
    def named(self) -> "Shape | None":
        """Returns the shape of the values, for a map whose keys the user chooses."""
        return Shape(arguments[1]) if (arguments := self._arguments_of(dict)) else None

    @cached_property
    def listed(self) -> "Shape | None":
        """Returns the shape of the items, for a list."""
        return Shape(arguments[0]) if (arguments := self._arguments_of(list)) else None

    @cached_property
    def choices(self) -> tuple[str, ...]:
        return self._arguments_of(Literal)

    @cached_property
    def snake_case(self) -> Mapping[str, str]:
        """Maps Python's spelling of each key, such as `ssh_keys` or `from_`, to the camel-case one."""
        if self.listed and not self.model:
            return self.listed.snake_case
        fields = self.model.model_fields if self.model else {}
        return {name: str(field.alias) for name, field in fields.items() if name != field.alias}

    @cached_property
    def is_beta(self) -> bool:
        return BETA in self.metadata

    @property
    def description(self) -> str:
        text = (self.field and self.field.description) or ""
        return f"Beta. {text}" if self.is_beta else text

    @property
    def default(self) -> str | int | bool | None:
        """Returns a single value's default as a user writes it, or None if it has none."""
        value = None if not self.field or self.field.is_required() else self.field.default
        if value is None or isinstance(value, dict | list):
            return None
        return value if isinstance(value, int) else str(value)

    @property
    def bounds(self) -> dict[str, float]:
        """Returns the limits of a number, in JSON Schema's words."""
        return {
            word: getattr(item, bound)
            for item in self.metadata
            for bound, word in _BOUNDS.items()
            if hasattr(item, bound)
        }

    @property
    def is_payload(self) -> bool:
        """Says whether this is text that is only passed on to the cloud, and so may be an Output."""
        return Expr in self.types or Text in self._arguments_of(tuple)

    @cached_property
    def is_native(self) -> bool:
        """Says whether this holds a provider's arguments, where a cloud's name or `default` is an ordinary key."""
        return bool(self.field and self.field.alias == "native")

    @cached_property
    def is_switchable(self) -> bool:
        """Says whether this is an entry that takes `enabled`."""
        return get_args(Switchable)[1] in self.metadata

    @cached_property
    def may_be_a_file(self) -> bool:
        """Says whether `{file: PATH}` may stand for this map."""
        return bool(getattr(self.model, "may_be_a_file", False))

    def choice(self, typed: str) -> str | None:
        """Returns the choice that matches `typed`, ignoring case."""
        if self.listed and not self.choices:
            return self.listed.choice(typed)
        return next((choice for choice in self.choices if str(choice).lower() == typed.strip().lower()), None)

    def at(self, key: str | int) -> "Shape":
        """Returns the shape under `key`. A list may be written as its only item, so the key may be the item's."""
        if self.listed and not (self.fields or self.named):
            return self.listed if isinstance(key, int) else self.listed.at(key)
        return self.named or self.fields.get(str(key), ANYTHING)


@cache
def _fields(model: type[BaseModel]) -> dict[str, Shape]:
    return {str(field.alias): Shape(field.annotation, field) for field in model.model_fields.values()}


ANYTHING = Shape(Any)
