"""Registers a graph with the engine, each resource after those that it refers to."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import pulumi

from triptych.core.driver import Cloud
from triptych.core.errors import Problem, Refusal, TriptychError
from triptych.core.expressions import (
    Base64,
    Digest,
    Fact,
    Fitted,
    Join,
    Late,
    QuotedPrintable,
    Secret,
    Setting,
    Shared,
    Tags,
    Text,
    Without,
    digest,
    encode,
    fit,
    quoted_printable,
)
from triptych.core.graph import Args, Graph, Key, Node, Ref
from triptych.core.wire import token, wire_name, wire_path
from triptych.engine.builders import Builder, LeanBuilder, plugin_version
from triptych.engine.errors import refusing
from triptych.engine.tuning import MANY_RESOURCES, collect_garbage_rarely, drop_sdk_chatter
from triptych.spec.values import text


@dataclass(frozen=True)
class Owner:
    """The component that resources belong to, and what they take over from it."""

    component: pulumi.ComponentResource
    provider: pulumi.ProviderResource | None
    depends_on: Any
    resources: list[pulumi.CustomResource]


class Registrar:
    def __init__(
        self,
        cloud: Cloud,
        builder: Builder,
        prefix: str,
        secrets: Mapping[str, Text | None],
        *,
        grows: bool = False,
    ) -> None:
        """`grows` says that load balancers may come after the groups that they lead to."""
        self.grows = grows
        self.graph = Graph()
        self._version = plugin_version(cloud)
        self._builder = builder
        self._prefix = prefix
        self._secrets = secrets
        self._owners: dict[Key, Owner] = {}
        self._wanted: defaultdict[Key, set[str]] = defaultdict(set)
        self._registered: dict[Key, Any] = {}
        self._values: dict[Ref | Shared, Any] = {}

    def register(self, *parts: tuple[Owner, Iterable[Node]]) -> None:
        """Parts may refer to each other in any direction, and to anything registered before.

        An owner may come again with more. Of what it had, only open arguments can still change.
        """
        nodes = []
        for owner, owned in parts:
            added = self.graph.add(list(self._unless_revised(owner, owned)))
            self._owners.update(dict.fromkeys((node.key for node in added), owner))
            nodes += added
        collect_garbage_rarely()
        if len(self.graph.nodes) > MANY_RESOURCES:
            drop_sdk_chatter()
        for ref in self.graph.references([[node.args, list(node.outputs.values())] for node in nodes]):
            self._wanted[ref.key].add(str(ref.path[0]))
        for node in nodes:
            self.resource(node.key)

    def _unless_revised(self, owner: Owner, nodes: Iterable[Node]) -> Iterator[Node]:
        for node in nodes:
            if node.key not in self._owners or self._owners[node.key].component is not owner.component:
                yield node
            elif node.open_argument:
                self.graph.nodes[node.key] = node

    def resource(self, key: Key) -> Any:
        if key not in self._registered:
            node, owner = self.graph.nodes[key], self._owners[key]
            self._registered[key] = self._look_up(node, owner) if node.lookup else self._create(node, owner)
        return self._registered[key]

    def resolve(self, value: object, builder: Builder | None = None) -> Any:
        """The value as a Pulumi input: plain where it can be, an Output where it must be."""
        match value:
            case str() | int() | None:
                return value
            case Args(_, fields):
                return (builder or self._builder).args(value, self.resolve(fields, builder))
            case dict():
                return {name: self.resolve(item, builder) for name, item in value.items()}
            case list() | tuple():
                return [self.resolve(item, builder) for item in value]
            case Fact():
                return self.resolve(self.graph.facts[value])
            case Ref() | Shared():
                if value not in self._values:
                    self._values[value] = (
                        self._read(value) if isinstance(value, Ref) else self.resolve(value.value)
                    )
                return self._values[value]
            case Setting(_, inner):
                return self.resolve(inner)
            case Tags(users, own):
                return (self.resolve(users) | self.resolve(own)) or None
            case Join(parts):
                return _apply("".join, self.resolve(parts))
            case Base64(inner):
                return _apply(lambda texts: encode(texts[0]), [self.resolve(inner)])
            case QuotedPrintable(inner):
                return _apply(lambda texts: quoted_printable(texts[0]), [self.resolve(inner)])
            case Fitted(inner):
                return _apply(lambda texts: _fitted(value, texts[0]), [self.resolve(inner)])
            case Without(inner, unwanted):
                return _apply(lambda texts: texts[0].replace(unwanted, ""), [self.resolve(inner)])
            case Digest(parts):
                return _apply(
                    lambda texts: digest("".join(texts)), [_unless_secret(p) for p in self.resolve(parts)]
                )
            case Late():
                return _late(value, self.resolve)
            case Secret(name, check):
                return pulumi.Output.secret(self._secret(name)).apply(refusing()(check))
        return value

    def _create(self, node: Node, owner: Owner) -> pulumi.CustomResource:
        options = pulumi.ResourceOptions(
            parent=owner.component,
            provider=owner.provider,
            version=self._version,
            depends_on=[self.resource(key) for key in node.after],
            protect=node.protect or None,  # None inherits the component's
            ignore_changes=[wire_path(path) for path in node.ignore_whole] or None,
            replace_on_changes=[wire_path(path) for path in (node.build_tag, *node.replace_on) if path]
            or None,
            import_=node.import_id,
            retain_on_delete=node.retain or None,
            delete_before_replace=node.delete_first or None,
        )
        if owner.depends_on:
            options = options.merge(pulumi.ResourceOptions(depends_on=owner.depends_on))
        builder, name = self._builder_for(node), self._prefix + node.key.name
        args = self._left_open(node, node.open_argument) if node.open_argument and self.grows else node.args
        resource = builder.resource(
            node.key.type, name, self.resolve(args, builder), self._wanted[node.key], options
        )
        owner.resources.append(resource)
        return resource

    def _builder_for(self, node: Node) -> Builder:
        return LeanBuilder() if node.bare else self._builder

    def _left_open(self, node: Node, argument: str) -> Args:
        """Nothing is sent until the program first waits for the engine, so the argument is read only then."""
        latest = pulumi.Output.from_input(node.key.name).apply(
            lambda _: self.resolve(self.graph.nodes[node.key].args.fields[argument])
        )
        return replace(node.args, fields=node.args.fields | {argument: latest})

    def _look_up(self, node: Node, owner: Owner) -> pulumi.Output[Any]:
        options = pulumi.InvokeOptions(parent=owner.component, provider=owner.provider, version=self._version)
        return pulumi.runtime.invoke_output(
            token(node.key.type), self.resolve(node.args, LeanBuilder()), options
        )

    def _read(self, ref: Ref) -> Any:
        source, path = self.resource(ref.key), ref.path
        if self.graph.nodes[ref.key].lookup:
            return source.apply(lambda found: (found or {}).get(wire_name(str(path[0]))))
        read = self._builder_for(self.graph.nodes[ref.key]).read

        def step_into(value: Any, step: str | int) -> Any:
            # Under a user's own mocks, an output that the cloud would fill may be missing.
            return value and read(value, step)

        output = read(source, path[0])
        return output.apply(lambda value: reduce(step_into, path[1:], value)) if path[1:] else output

    def _secret(self, name: str) -> Any:
        if (value := self._secrets[name]) is None:
            remedy = "Keep `secure:` values in the stack file, where the engine decrypts them."
            raise TriptychError(Problem("this secret is still encrypted", remedy, f"secrets.{name}"))
        return self.resolve(value)


def _apply(function: Callable[[list[str]], str], inputs: list[Any]) -> Any:
    if all(isinstance(item, str) for item in inputs):
        return function(inputs)
    # Under a user's own mocks, an output that the cloud would fill may be missing.
    return pulumi.Output.all(*inputs).apply(lambda texts: function([text or "" for text in texts]))


def _unless_secret(value: Any) -> Any:
    if isinstance(value, str):
        return value
    return pulumi.Output.all(value.is_secret()).apply(lambda secret: "" if secret[0] else value)


def _fitted(fitted: Fitted, plain: str) -> str:
    with refusing():
        if len(packed := fit(plain, fitted.limit)) > fitted.limit:
            raise TriptychError(fitted.too_large)
    return b64encode(packed).decode()


def _late(late: Late, resolve: Callable[[Text], Any]) -> pulumi.Output[str]:
    def check(value: object, is_secret: bool) -> Any:
        with refusing():
            try:
                return resolve(late.expand(late.check(text(value))))
            except Refusal as refusal:
                reason = ("a secret Output holds a value that is not valid here", "Check what it holds.")
                raise TriptychError(
                    late.blame(*(reason if is_secret else (refusal.message, refusal.remedy)))
                ) from None

    output = pulumi.Output.from_input(late.output)
    return pulumi.Output.all(output, output.is_secret()).apply(lambda both: check(*both))
