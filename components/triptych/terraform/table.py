"""Folds the values of like resources into one expression, and keeps what differs between them in a table.

Whatever the values are, the expression gives each row exactly its own. Only how well it reads depends on them.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from os.path import commonprefix
from typing import Any, Literal, NamedTuple

from triptych.core.expressions import (
    Base64,
    Digest,
    Expr,
    Fact,
    Fitted,
    Ipv6Subnet,
    Join,
    QuotedPrintable,
    Setting,
    Shared,
    Tags,
    Text,
    Without,
    join,
)
from triptych.terraform.hcl import (
    Block,
    Body,
    Call,
    Code,
    Conditional,
    MapOf,
    Phrase,
    as_list,
    one_line,
    phrase,
)
from triptych.terraform.resource import identifier

_MOST_LISTED = 4
"""A condition names no more rows than this. For more, it reads a column."""
_WORD = re.compile(r"\w*")
Cells = Mapping[str, Any]
"""A value for each of some rows, by their keys."""
_Place = Literal["argument", "part", "document"]
"""Where text stands: on its own, among expressions, or in user data."""


@dataclass(frozen=True)
class Named(Expr):
    """An expression, with what a template file calls it."""

    name: str
    value: object


class Reference(NamedTuple):
    """An attribute of a resource."""

    block: str
    key: object
    """None in a block that has no `for_each`."""
    pattern: str
    """The whole expression, with `{}` for the resource."""

    @property
    def expression(self) -> Phrase:
        if self.key is None:
            return phrase(self.pattern.format(self.block))
        return phrase(self.pattern.format(self.block + "[{}]"), self.key)


class Table:
    def __init__(
        self, name: str, keys: Iterable[str], known: Mapping[str, Cells], resolve: Callable[[object], object]
    ) -> None:
        """`known` has columns that the table gains only if they are needed. `resolve` follows facts and references."""
        self.name, self.keys = identifier(name), dict.fromkeys(keys)
        self.known, self.resolve = known, resolve
        self.columns: dict[str, Cells] = {}
        self.address = f"local.{self.name}"
        self.each = Folder(self, "each.key", "each.value")
        """Makes expressions for a block with `for_each`."""
        self.loop = Folder(self, "name", "row")
        """Makes expressions for `map_of`."""

    def column(self, cells: Cells, hint: str) -> str:
        """Returns the name of a column that has these cells, which it adds if there is none."""
        for name, column in (*self.known.items(), *self.columns.items()):
            if all(_is_same(column.get(key), cell) for key, cell in cells.items()):
                self.columns[name] = column
                return name
        name = unused_name(hint, {*self.known, *self.columns})
        self.columns[name] = cells
        return name

    def map_of(self, value: object, keys: Collection[str] | None = None, hint: str = "") -> MapOf:
        """Maps each row, or those with `keys`, to a value that `loop` has made."""
        is_all = keys is None or len(keys) == len(self.keys)
        condition = None if is_all else self.loop.is_among(keys or (), self.keys, hint)
        return MapOf(f"name, row in {self.address} : name", value, condition)

    def for_each(self, keys: Collection[str], hint: str) -> object:
        return Code(self.address) if len(keys) == len(self.keys) else self.map_of(Code("row"), keys, hint)

    def rows(self) -> dict[str, object]:
        return {
            key: one_line({name: cells.get(key) for name, cells in self.columns.items()}) for key in self.keys
        }


class Folder:
    """Makes expressions that read a table's row, in one place where the row has a name."""

    def __init__(self, table: Table, key: str, row: str) -> None:
        self._table, self._row = table, row
        self.key = Named("name", Code(key))

    def body(self, bodies: Mapping[str, Mapping[str, object]]) -> Body:
        """Folds the bodies of blocks. A nested block that only some of them have becomes a dynamic one."""
        folded: Body = {}
        for name in dict.fromkeys(name for body in bodies.values() for name in body):
            values = {key: body.get(name) for key, body in bodies.items()}
            if not any(map(_is_nested, values.values())):
                folded[name] = self.fold(values, name)
                continue
            for kind, block in self._nested(name, {key: as_list(each or []) for key, each in values.items()}):
                folded.setdefault(kind, []).append(block)
        return folded

    def _nested(self, name: str, lists: Mapping[str, Sequence[Block]]) -> Iterable[tuple[str, Block]]:
        def dynamic(for_each: object, bodies: Mapping[str, Mapping[str, object]]) -> tuple[str, Block]:
            return "dynamic", Block({"for_each": for_each, "content": Block(self.body(bodies))}, [name])

        counts = {key: len(blocks) for key, blocks in lists.items()}
        most = max(counts.values())
        are_copies = all(block == blocks[0] for blocks in lists.values() for block in blocks[1:])
        if most > 1 and are_copies and min(counts.values()) < most:
            bodies = {key: blocks[0].body for key, blocks in lists.items() if blocks}
            yield dynamic(Call("range", [self._cell(counts, f"{name}s")]), bodies)
            return
        for index in range(most):
            bodies = {key: blocks[index].body for key, blocks in lists.items() if index < len(blocks)}
            if len(bodies) == len(lists):
                yield name, Block(self.body(bodies))
            else:
                yield dynamic(Conditional(self.is_among(bodies, lists, f"has_{name}"), [1], []), bodies)

    def fold(self, values: Cells, hint: str, place: _Place = "argument") -> Any:
        """Returns one expression for all the values. `hint` names any column that this takes."""
        first = next(iter(values.values()))
        if len(values) > 1 and all(each is first or _is_same(each, first) for each in values.values()):
            return first
        if isinstance(first, Fact):
            hint, place = _fact_name(first, next(iter(values))), "argument"
        values = {key: self._table.resolve(each) for key, each in values.items()}
        kinds: defaultdict[object, dict[str, object]] = defaultdict(dict)
        for key, value in values.items():
            kinds[_shape(value, place)][key] = value
        if len(kinds) == 1:
            folded = self._alike(values, hint, place)
        elif place == "argument" and all(map(_is_literal, values.values())):
            folded = self._cell(values, hint)
        else:
            folded = self._choice(sorted(kinds.values(), key=len), values, hint, place)
        return Named(hint, folded) if isinstance(first, Fact) and not _is_literal(folded) else folded

    def _choice(self, kinds: Sequence[Cells], keys: Collection[str], hint: str, place: _Place) -> Named:
        """Chooses between values that have nothing in common. The most usual comes last."""
        *exceptions, chosen = (self.fold(each, hint, place) for each in kinds)
        conditions = [self.is_among(rows, keys, f"other_{hint}") for rows in kinds[:-1]]
        for condition, value in reversed(list(zip(conditions, exceptions, strict=True))):
            chosen = Conditional(condition, value, chosen)
        return Named(hint, chosen)

    def _alike(self, values: Cells, hint: str, place: _Place) -> object:
        """Folds values of one shape, part by part."""

        def part(read: Callable[[Any], object], name: str = hint, where: _Place = place) -> Any:
            return self.fold({key: read(each) for key, each in values.items()}, name, where)

        def items(read: Callable[[Any], Sequence[object]], where: _Place = place) -> list[Any]:
            rows = zip(*map(read, values.values()), strict=True)
            return [self.fold(dict(zip(values, row, strict=True)), hint, where) for row in rows]

        match first := next(iter(values.values())):
            case Reference():
                key = part(lambda each: each.key, re.sub(r"_ids?$", "", hint), "argument")
                return Named(hint, first._replace(key=key).expression)
            case str() if all(isinstance(each, str) for each in values.values()):
                return self._text(values, hint, "document" if "\n" in first else place)
            case str() | int() | float() | None:
                return first if len(values) == 1 else self._cell(values, hint)
            case list():
                return items(lambda each: each)
            case dict():
                names = {name: hint if name == "value" else name for name in first}
                return {name: part(lambda each, name=name: each[name], names[name]) for name in first}  # type: ignore[misc]
            case Tags(users):
                return Tags(users, part(lambda each: each.own))
            case Call(function):
                return Call(function, items(lambda each: each.arguments))
            case Phrase():
                return Named(hint, Phrase(items(lambda each: each.parts)))
            case Conditional():
                parts = items(lambda each: (each.condition, each.if_true, each.if_false))
                return Named(hint, Conditional(*parts))
            case Join():
                return join(*items(lambda each: each.parts, "document" if place == "document" else "part"))
            case Digest():
                return Digest(tuple(items(lambda each: each.parts, "part")))
            case Fitted():
                return replace(first, value=self._fitted(values))
            case Base64() | QuotedPrintable():
                return replace(first, value=part(lambda each: each.value, "text", "document"))
            case Without():
                return replace(first, value=part(lambda each: each.value))
            case Ipv6Subnet():
                number = part(lambda each: each.number, "ipv6_number")
                return Ipv6Subnet(part(lambda each: each.value), number)
        return first

    def _fitted(self, values: Mapping[str, Fitted]) -> Named:
        """Puts the documents in a local value, since each is read three times."""
        file = next(iter(values.values())).file
        text = self._table.loop.fold({key: each.value for key, each in values.items()}, "text", "document")
        documents: Any = self._table.map_of(InFile(text, file), values, "is_compressed")
        return Named("document", phrase("{}[{}]", Shared(file.replace(".", "-"), documents), self.key))

    def _text(self, texts: Mapping[str, str], hint: str, place: _Place) -> Text:
        if len(texts) > 1:
            return self._template(texts, hint, place) or self._cell(texts, hint)
        [(key, text)] = texts.items()
        if place == "part" and (found := re.search(rf"(?<![^-]){re.escape(key)}(?![^-])", text)):
            return join(text[: found.start()], self.key, text[found.end() :])
        return self.key if text == key and place == "argument" else text

    def _template(self, texts: Mapping[str, str], hint: str, place: _Place) -> Text | None:
        """Finds the row's key or a known column wherever the texts differ. Among other text, any word will do."""
        variables: dict[str | None, Cells] = {None: {key: key for key in texts}}
        for name, cells in self._table.known.items() if place != "argument" else ():
            variables[name] = {key: str(cells[key]) for key in texts}
        parts: list[str | tuple[str | None, Cells]] = []
        rest = dict(texts)
        while len(set(rest.values())) > 1:
            same = _common_start(rest.values())
            found = next(_variables_at(rest, len(same), variables), None)
            if not found and place == "argument":
                return None
            start, variable, cells = found or _other_words(rest, same, hint)
            parts += [same[:start], (variable, cells)]
            rest = {key: text[start + len(cells[key]) :] for key, text in rest.items()}

        def written(name: str | None, cells: Cells) -> Named:
            if name is None:
                return self.key
            return self._cell(self._table.known[name] if variables.get(name) is cells else cells, name)

        pieces = (part if isinstance(part, str) else written(*part) for part in parts)
        return join(*pieces, next(iter(rest.values())))

    def is_among(self, keys: Collection[str], rows: Collection[str], hint: str) -> object:
        """Returns the condition that tells the rows with these keys from the other `rows`."""
        others = [key for key in rows if key not in keys]
        if len(others) == 1 < len(keys):
            return phrase("{} != {}", self.key, others[0])
        if len(keys) <= _MOST_LISTED:
            return _is_one_of(self.key, list(keys))
        for name, cells in (*self._table.columns.items(), *self._table.known.items()):
            inside, outside = ([cells.get(key) for key in each] for each in (keys, others))
            if None not in inside and all(each is None for each in outside):
                return phrase("{} != null", self._cell(cells, name))
            if (
                isinstance(only := inside[0], str)
                and inside.count(only) == len(inside)
                and only not in outside
            ):
                return _is_one_of(self._cell(cells, name), [only])
        return self._cell({key: key in keys for key in self._table.keys}, hint)

    def _cell(self, cells: Cells, hint: str) -> Named:
        name = self._table.column(cells, hint)
        return Named(name, Code(f"{self._row}.{name}"))


@dataclass(frozen=True)
class InFile(Expr):
    """Text that is kept in a file: as a template, if it has expressions."""

    value: Text
    file: str


def unused_name(hint: str, taken: Collection[str]) -> str:
    stem = re.sub(r"[^a-z0-9]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", hint).lower()).strip("_")
    stem = stem if stem[:1].isalpha() and stem not in ("for", "null", "true", "false") else f"value_{stem}"
    return next(
        name for number in count(1) if (name := stem if number == 1 else f"{stem}_{number}") not in taken
    )


def _variables_at(
    texts: Mapping[str, str], end: int, variables: Mapping[str | None, Cells]
) -> Iterator[tuple[int, str | None, Cells]]:
    """Yields each variable that explains why the texts differ at `end`, and where it starts."""
    for name, cells in variables.items():
        start = end - len(_common_start(cells.values()))
        varies = start >= 0 and len(set(cells.values())) > 1
        if varies and all(text.startswith(cells[key], start) for key, text in texts.items()):
            yield start, name, cells


def _other_words(texts: Mapping[str, str], same: str, hint: str) -> tuple[int, str, Cells]:
    """Returns the words in which the texts differ after `same`, or failing that all before their common end."""
    start = len(same) - len(_word(same[::-1], 0))
    words = {key: _word(text, start) for key, text in texts.items()}
    if len(set(words.values())) == 1:
        ending = len(_common_start(text[start:][::-1] for text in texts.values()))
        words = {key: text[start : len(text) - ending] for key, text in texts.items()}
    return start, hint, words


def _common_start(texts: Iterable[str]) -> str:
    return commonprefix(list(texts))  # noqa: RUF071 - these are no paths.


def _word(text: str, start: int) -> str:
    found = _WORD.match(text, start)
    return found[0] if found else ""


def _shape(value: object, place: _Place) -> object:
    """Values of one shape can be folded part by part."""
    match value:
        case str() if place != "argument":
            # Terraform would compose the Unicode of a template, so such text stays apart.
            return value.count("\n") if unicodedata.is_normalized("NFC", value) else value
        case str() | int() | float() | None:
            return None
        case Reference(block, _, pattern):
            return block, pattern
        case list(items) | Join(items) | Digest(items) | Phrase(items):
            return type(value), len(items)
        case Conditional(condition):
            return Conditional, _shape(condition, place)
        case dict():
            return dict, *value
        case Call(function, arguments):
            return function, len(arguments)
        case Tags(users):
            return Tags, _shape(users, place)
        case Setting(name, _, group, without):
            return name, group, without
        case Base64(str(text)) if not unicodedata.is_normalized("NFC", text):
            return value
        case Base64(_, file) | QuotedPrintable(_, file) | Fitted(_, _, file):
            return type(value), file
        case Without(_, text):
            return Without, text
        case Ipv6Subnet():
            return Ipv6Subnet
    return value


def _fact_name(fact: Fact, key: str) -> str:
    is_own = f"{fact.subject}-".startswith(f"{key}-")
    return fact.kind + fact.subject.removeprefix(key) if is_own else fact.kind


def _is_one_of(value: object, choices: list[str]) -> Phrase:
    return (
        phrase("{} == {}", value, *choices)
        if len(choices) == 1
        else phrase("contains({}, {})", choices, value)
    )


def _is_same(one: object, other: object) -> bool:
    return type(one) is type(other) and one == other


def _is_nested(value: object) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, Block)


def _is_literal(value: object) -> bool:
    if isinstance(value, list):
        return all(map(_is_literal, value))
    return value is None or isinstance(value, str | int | float)
