"""A cloud's resources as data: the provider SDK's own arguments, and the references between them.

To a type checker `aws`, `gcp` and `azure` are the real SDKs, so a misspelt argument fails at any depth. At run
time they only record what was asked for, so that making a graph imports no SDK.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from triptych.errors import Problem, TriptychError
from triptych.expressions import Base64, Digest, Expr, Fact, Join, Shared, Tags

__all__ = [
    "Args",
    "Graph",
    "Key",
    "Node",
    "Ref",
    "StatePaths",
    "Symbol",
    "aws",
    "azure",
    "gcp",
    "key",
    "walk",
]


@dataclass(frozen=True)
class Args:
    """A call to one of an SDK's `*Args` classes, such as `aws.ec2.VpcArgs`."""

    symbol: str
    fields: dict[str, Any]


class Symbol:
    def __init__(self, path: str) -> None:
        self._path = path

    def __getattr__(self, name: str) -> "Symbol":
        self.__dict__[name] = symbol = Symbol(f"{self._path}.{name}")
        return symbol

    def __call__(self, **fields: object) -> Args:
        return Args(self._path, {name: value for name, value in fields.items() if value is not None})

    def __str__(self) -> str:
        return self._path


if TYPE_CHECKING:
    import pulumi_aws as aws
    import pulumi_azure_native as azure
    import pulumi_gcp as gcp
else:
    aws, azure, gcp = Symbol("aws"), Symbol("azure"), Symbol("gcp")


class Key(NamedTuple):
    """Which resource: its class in the SDK and its logical name. Both are public, and never change."""

    type: str
    name: str

    def ref(self, *path: str | int) -> "Ref":
        return Ref(self, path or ("id",))


def key(resource_class: object, name: str) -> Key:
    return Key(str(resource_class), name)


@dataclass(frozen=True)
class Ref(Expr):
    """An output of a resource, by its path in the SDK's Python names."""

    key: Key
    path: tuple[str | int, ...]


@dataclass(frozen=True, eq=False)
class Node:
    key: Key
    sdk_args: object
    after: Sequence[Key] = ()
    """What must exist first, beyond what the arguments refer to."""
    tells: Mapping[Fact, Ref] = field(default_factory=dict)
    protect: bool = False
    ignore: Sequence[str] = ()
    """Paths of arguments that count only when the resource is created."""
    ignore_whole: Sequence[str] = ()
    """The arguments that Pulumi ignores for them. Given a nested path, its engine would carry the old value
    over to a replacement, and a machine would be rebuilt from what it had before."""
    build: str | None = None
    """The group whose fingerprint this machine carries. A new fingerprint replaces it, deleting first."""
    build_tag: str | None = None
    """The path of the tag that holds that fingerprint."""
    replace_on: Sequence[str] = ()
    """Paths of arguments that the cloud cannot change, where the provider would try to."""
    delete_first: bool = False
    delete_last: bool = False
    """Rules refer to it, and must let go of it before it can be deleted."""
    lookup: bool = False
    """It finds something rather than creating it."""

    @property
    def args(self) -> Args:
        return cast(Args, self.sdk_args)


class StatePaths(NamedTuple):
    """Where a deployed machine and volume tell what they are, as dotted paths in their outputs."""

    machine: object
    build: str
    type: str
    boot_gb: str
    volume: object
    volume_gb: str


class Graph:
    def __init__(self) -> None:
        self.nodes: dict[Key, Node] = {}
        self.facts: dict[Fact, Ref] = {}

    def add(self, nodes: Iterable[Node]) -> list[Node]:
        """Adds the nodes and returns those that are new. Groups may share a lookup, and nothing else."""
        added = []
        for node in nodes:
            if self.nodes.setdefault(node.key, node) is node:
                self.facts.update(node.tells)
                added.append(node)
            elif not node.lookup:
                message = f"two resources would both be the {node.key.type} '{node.key.name}'"
                raise TriptychError(
                    Problem(message, "Rename one of the groups, volumes or subnets in that name.")
                )
        return added

    def references(self, value: object) -> Iterator[Ref]:
        for expression in walk(value):
            if isinstance(expression, Ref | Fact):
                yield self.facts[expression] if isinstance(expression, Fact) else expression


def walk(value: object) -> Iterator[Expr]:
    """Every expression in a value, at any depth."""
    pending = [value]
    while pending:
        match current := pending.pop():
            case str():
                pass
            case Args(_, fields) | dict(fields) | Tags(_, fields):
                pending += fields.values()
            case list(items) | tuple(items) | Join(items) | Digest(items):
                pending += items
            case Base64(inner) | Shared(_, inner):
                pending.append(inner)
        if isinstance(current, Expr):
            yield current
