"""Answers for the outputs, lookups and existing resources that no stand-in models."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from triptych.core.sdk_types import ArgsClass, find_args, find_outputs
from triptych.sandbox.provider.cloud import Cloud, CloudError, Record, kind_of
from triptych.sandbox.provider.dialect import Dialect
from triptych.sandbox.provider.draft import Draft, hex_digits
from triptych.sandbox.provider.made_up import Blank, Maker
from triptych.sandbox.provider.schema import faults, schema_of
from triptych.sandbox.provider.values import UNKNOWN, Properties, overlay, reveal


class UnknownFunctionError(CloudError):
    """No installed SDK says what the function returns."""


class Unmodelled:
    """`make_up`, `recall` and `look_up` use the cloud, and belong inside one of its transactions."""

    def __init__(self, dialect: Dialect, sdk: Path | None, cloud: Cloud) -> None:
        self.tokens: set[str] = set()
        """The types and functions with no stand-in that it has answered for."""
        self._dialect, self._sdk, self._cloud = dialect, sdk, cloud
        self._maker = Maker(dialect.VOCABULARY)

    def make_up(self, draft: Draft, outputs: Properties) -> Properties:
        """The outputs that a resource lacks. They are kept apart from its record, so no rule depends on them."""
        inputs, shape = self._classes(draft.type)
        blank, made = Blank(draft.kind, outputs["id"], draft.place, outputs), Properties()
        if not self._dialect.models(draft.type):
            self.tokens.add(draft.type)
            made = self._maker.outputs(shape, inputs, outputs, blank) if shape else {}
        elif shape and inputs:
            made = self._maker.beside_stand_in(shape, inputs, blank)
        self._cloud.set_note(_note(draft.id), made)
        return made

    def recall(self, record_id: str) -> Properties:
        return self._cloud.note(_note(record_id)) or {}

    def unknown_parts(self, token: str, inputs: Properties) -> Properties:
        """What the cloud will add inside the inputs. In a preview, a missing part would read as None."""
        if self._dialect.models(token):
            return {}
        settable, shape = self._classes(token)
        blank = Blank(kind_of(token), "", self._dialect.place(inputs), inputs)
        made = self._maker.outputs(shape, settable, inputs, blank) if shape else {}
        return {name: _as_unknown(parts) for name, parts in made.items() if name in inputs}

    def outside(self, token: str, resource_id: str, state: Properties) -> Properties:
        """A resource that is taken to exist, with the state that the program says it has."""
        self.tokens.add(token)
        _, shape = self._classes(token)
        blank = Blank(kind_of(token), resource_id, self._dialect.place(reveal(state)), state)
        return (self._maker.result(shape, blank) if shape else {}) | state

    def look_up(self, token: str, args: Properties, outputs_of: Callable[[Record], Properties]) -> Properties:
        """A function such as `getVpc` gives the resource that it names, if the sandbox has made that."""
        if not self._classes(token)[1]:
            package = token.partition(":")[0]
            raise UnknownFunctionError(f"no installed SDK of the provider '{package}' describes {token}")
        self.tokens.add(token)
        found = Properties()
        if draft := self._wanted(token, args):
            found = self._dialect.imagine(draft)
            record = self._cloud.of_resource(draft.type, args.get("id") or found["id"])
            if record := record or self._cloud.holder(found.get("arn", "")):
                draft.id, draft.inputs = record.id, record.inputs
                found = outputs_of(record) | {"id": self._dialect.pulumi_id(draft)}
        return self.completed(token, args, found, draft.kind if draft else None)

    def completed(
        self, token: str, args: Properties, found: Properties, kind: str | None = None
    ) -> Properties:
        """A function's whole result: what was found, what it was asked with, and made-up values for the rest."""
        if not (shape := self._classes(token)[1]):
            return found
        schema = schema_of(shape)
        # A lookup may give a field in another shape than its resource or its own argument has.
        known = {
            name: value
            for name, value in (args | found).items()
            if name in schema and all(path[0] != name for path, _ in faults(schema, {name: value}))
        }
        owner = known.get("id") or _seed(token, args)[:12]
        blank = Blank(kind or kind_of(token), owner, self._dialect.place(args), known)
        return dict(overlay(self._maker.result(shape, blank), known))

    def _wanted(self, token: str, args: Properties) -> Draft | None:
        """The resource that a lookup asks for, as if its arguments were that resource's inputs."""
        package, module, function = token.split(":")
        name = function.removeprefix("get")
        module = module.replace(f"/{function}", f"/{name[:1].lower()}{name[1:]}")
        resource = f"{package}:{module}:{name}"
        if name == function or not (inputs := self._classes(resource)[0]):
            return None
        place = self._dialect.place(args)
        return Draft(
            self._cloud, resource, schema_of(inputs), args, _seed(token, args), place, id=args.get("id", "")
        )

    def _classes(self, token: str) -> tuple[ArgsClass | None, ArgsClass | None]:
        """Of its inputs and of its outputs."""
        return (find_args(self._sdk, token), find_outputs(self._sdk, token)) if self._sdk else (None, None)


def _note(record_id: str) -> str:
    return f"made up for {record_id}"


def _seed(token: str, args: Properties) -> str:
    return hex_digits(json.dumps([token, args], sort_keys=True))


def _as_unknown(parts: Any) -> Any:
    if isinstance(parts, dict):
        return {name: _as_unknown(part) for name, part in parts.items()}
    if isinstance(parts, list):
        return [_as_unknown(part) for part in parts]
    return None if parts is None else UNKNOWN
