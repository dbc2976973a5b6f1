"""What each cloud must say about itself and its types of resource."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from triptych.sandbox.provider.cloud import Cloud, Record, kind_of
from triptych.sandbox.provider.diff import Ignored
from triptych.sandbox.provider.draft import Draft
from triptych.sandbox.provider.made_up import Vocabulary
from triptych.sandbox.provider.schema import Schema
from triptych.sandbox.provider.values import Properties


@dataclass(frozen=True, kw_only=True)
class Kind:
    """How one type differs from its cloud's others. Lists of inputs are dotted paths, separated by spaces."""

    name_input: str | None = None
    """The input that the provider makes up when it is left out, if it is not the usual one."""
    unlisted: str = ""
    """Inputs that the provider takes, although the SDK lacks them."""
    longest_name: int | None = None
    identify: Callable[[Draft], str] | None = None
    """The id of a new one."""
    build: Callable[[Draft], None] | None = None
    """Makes its references and claims, refuses what the cloud would, and fills in what the cloud computes."""
    unique: str = ""
    """Inputs whose values, together, only one of the kind may have."""
    replaced_by: str = ""
    """Inputs whose change makes the real provider replace it."""
    replaced_if: Callable[[Properties, Properties], str] | None = None
    """More of those, for one edit, from its state and its new inputs."""
    updated_by: str = ""
    """Inputs that replace the cloud's other types, and not this one."""
    fixed: str = ""
    """Inputs that the provider sends as an update, and the cloud refuses to change."""
    chosen: str = ""
    """Inputs that the cloud chooses if they are left out. Stating or dropping its choice changes nothing."""
    sets: str = ""
    """Lists whose order means nothing, and which the provider compares with all that the cloud has."""
    observe: Callable[[Cloud, Record], Properties] | None = None
    """Outputs that other resources change, and a refresh finds."""
    takes_along: str = ""
    """The kinds that refer to it, and go when it goes."""
    delete: Callable[[Cloud, Record], None] | None = None


_ORDINARY = Kind()
Function = Callable[[Cloud, dict[str, str], Properties], Properties]
"""A provider function's result, from the place that it is asked in and its arguments."""


class Dialect(ABC):
    KINDS: ClassVar[Mapping[str, Kind]]
    FUNCTIONS: ClassVar[Mapping[str, Function]]
    VOCABULARY: ClassVar[Vocabulary] = Vocabulary()
    CHECKS_TYPES: ClassVar[bool] = True
    """Whether its SDK is laid out so that inputs can be held to their types."""
    DERIVED: ClassVar[tuple[str, ...]] = ()
    """The names that `derived` gives. The cloud never sees them."""
    REPLACED_BY: ClassVar[str]
    """The inputs whose change replaces any type."""

    def __init__(self, config: Mapping[str, str]) -> None:
        self.config = config

    @classmethod
    def kind(cls, token: str) -> Kind:
        return cls.KINDS.get(kind_of(token), _ORDINARY)

    @classmethod
    def models(cls, token: str) -> bool:
        """Whether the type has a stand-in of its own."""
        return kind_of(token) in cls.KINDS

    @abstractmethod
    def place(self, inputs: Properties) -> dict[str, str]:
        """Where a resource with these inputs is."""

    @abstractmethod
    def identify(self, draft: Draft) -> str:
        """The id of a new resource whose kind has no form of its own."""

    @abstractmethod
    def build(self, draft: Draft) -> None:
        """What goes for every type, before its kind's own `build`."""

    def imagine(self, draft: Draft) -> Properties:
        """The id, and what follows from it, of a resource that a lookup asks for with these inputs."""
        return {"id": self.identify(draft)}

    def name_input(self, token: str, schema: Schema) -> str | None:
        return self.kind(token).name_input or ("name" if "name" in schema else None)

    def made_up_name(self, token: str, logical_name: str, digits: str) -> str:
        return re.sub(r"[^\w-]", "-", logical_name) + f"-{digits}"

    def replaced_by(self, token: str, schema: Schema) -> str:
        return self.REPLACED_BY

    def pulumi_id(self, draft: Draft) -> str:
        """The id that the provider reports, where that is not the one that the cloud goes by."""
        return draft.id

    def derived(self, inputs: Properties) -> Properties:
        """Inputs that the provider works out from the others, and has the engine store with them."""
        return {}

    def foresee(self, token: str, inputs: Properties, before: Record | None) -> Properties:
        """The computed outputs that a preview shows. Those left out are unknown."""
        return before.computed if before else {}

    def present(self, token: str, outputs: Properties) -> Properties:
        """The outputs in the shape that the provider gives them."""
        return outputs

    def observe(self, cloud: Cloud, record: Record) -> Properties:
        observe = self.kind(record.type).observe
        return observe(cloud, record) if observe else {}

    def refreshed(self, known: Properties, inputs: Properties, outputs: Properties) -> Properties:
        """The inputs that a refresh leaves in the state, from those that were there and what the cloud has."""
        return inputs

    def compared(
        self, token: str, olds: Properties, outputs: Properties, news: Properties
    ) -> tuple[Properties, Properties]:
        """What the provider holds against each other to find what has changed."""
        return olds, news

    def sent(self, outputs: Properties, news: Properties, ignored: Ignored) -> Properties:
        """What an update asks the cloud for."""
        return news

    @classmethod
    def delete(cls, cloud: Cloud, record: Record) -> None:
        kind = cls.kind(record.type)
        for user in cloud.users(record.id) if kind.takes_along else ():
            if user.kind in kind.takes_along.split():
                cls.delete(cloud, user)
        if kind.delete:
            kind.delete(cloud, record)
        else:
            cloud.remove(record.id)


def collection(name: str) -> str:
    """`PublicIPAddress` is kept under `publicIPAddresses`."""
    name = name[0].lower() + name[1:]
    if name.endswith("y") and name[-2] not in "aeiou":
        return f"{name[:-1]}ies"
    return f"{name}es" if name.endswith("s") else f"{name}s"
