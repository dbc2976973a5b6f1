"""The life of a resource, the same on every cloud."""

import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from triptych.sandbox.provider.aws import Aws
from triptych.sandbox.provider.azure import Azure
from triptych.sandbox.provider.cloud import Cloud, CloudError, Record
from triptych.sandbox.provider.dialect import Dialect, Draft
from triptych.sandbox.provider.diff import Difference, differences
from triptych.sandbox.provider.gcp import Gcp
from triptych.sandbox.provider.schema import Fault, Schema, find_schema
from triptych.sandbox.provider.values import Properties, mask, overlay, reveal, unmask
from triptych.wire import Urn

DIALECTS: dict[str, type[Dialect]] = {"aws": Aws, "gcp": Gcp, "azure-native": Azure}


class Provider:
    """Values come and go in their wire form, so a secret input is a secret output."""

    def __init__(self, package: str, config: Mapping[str, str], sdk: Path, cloud: Cloud) -> None:
        self._dialect = DIALECTS[package](config)
        self._sdk = sdk
        self._cloud = cloud

    def check(
        self, urn: str, olds: Properties, news: Properties, seed: bytes
    ) -> tuple[Properties, list[Fault]]:
        """The inputs, with a name made up if they lack one, and what is wrong with them."""
        token, schema = self._type(urn)
        name_input = self._dialect.name_input(token, schema)
        if name_input and name_input not in news and "namePrefix" not in news:
            news = news | {name_input: olds.get(name_input) or f"{_stem(urn)}-{sha256(seed).hexdigest()[:7]}"}
        return news, list(schema.faults(reveal(news)))

    def diff(self, urn: str, olds: Properties, news: Properties) -> list[tuple[Difference, bool]]:
        """Each difference, and whether it forces a replacement."""
        token, schema = self._type(urn)
        if changes := list(differences(reveal(olds), reveal(news))):
            return [(change, self._dialect.replaces(token, schema, *change)) for change in changes]
        # A value that became a secret must be written to the state again, encrypted.
        return [(change, False) for change in differences(mask(olds), mask(news))]

    def has_fixed_name(self, urn: str, inputs: Properties) -> bool:
        """Whether the user chose its name. The real providers then delete it before they replace it."""
        name = reveal(inputs).get(self._dialect.name_input(*self._type(urn)))
        return isinstance(name, str) and not re.fullmatch(f"{_stem(urn)}-[0-9a-f]{{7}}", name)

    def preview(self, urn: str, inputs: Properties, resource_id: str | None = None) -> Properties:
        before = None
        if resource_id:
            with self._cloud.transaction():
                before = self._cloud.get(resource_id)
        return dict(overlay(self._dialect.foresee(*self._type(urn), reveal(inputs), before), inputs))

    def create(self, urn: str, inputs: Properties) -> tuple[str, Properties]:
        with self._cloud.transaction():
            draft = self._draft(urn, inputs)
            draft.id = self._dialect.identify(draft)
            if self._cloud.get(draft.id):
                raise CloudError(f"{draft.id} already exists")
            return draft.id, self._save(draft, inputs)

    def update(self, urn: str, inputs: Properties, resource_id: str) -> Properties:
        with self._cloud.transaction():
            draft = self._draft(urn, inputs)
            draft.id, draft.before = resource_id, self._cloud.get(resource_id)
            if not draft.before:
                raise CloudError(f"{resource_id} does not exist any more: refresh the stack")
            self._cloud.release(resource_id)
            return self._save(draft, inputs)

    def read(self, resource_id: str, known_inputs: Properties) -> tuple[Properties, Properties] | None:
        """The inputs and outputs as the cloud has them, or None if the resource is gone."""
        with self._cloud.transaction():
            record = self._cloud.get(resource_id)
        if not record:
            return None
        inputs = unmask(record.inputs, known_inputs)
        return inputs, overlay(record.computed, inputs)

    def delete(self, resource_id: str) -> None:
        with self._cloud.transaction():
            if record := self._cloud.get(resource_id):
                self._dialect.delete(self._cloud, record)

    def invoke(self, token: str, args: Properties) -> Properties:
        with self._cloud.transaction():
            result = self._dialect.invoke(self._cloud, token, reveal(args))
        if result is None:
            raise CloudError(f"there is no stand-in for the function {token}")
        return result

    def _type(self, urn: str) -> tuple[str, Schema]:
        token = Urn.of(urn).token
        if not (schema := find_schema(self._sdk, token)):
            raise CloudError(f"the installed {self._sdk.name} has no resource type {token}")
        return token, schema

    def _draft(self, urn: str, inputs: Properties) -> Draft:
        seed = sha256(f"{urn} {self._cloud.advance(urn)}".encode()).hexdigest()
        return Draft(self._cloud, *self._type(urn), reveal(inputs), seed)

    def _save(self, draft: Draft, inputs: Properties) -> Properties:
        # It exists from here on, so that it can refer to itself.
        record = Record(draft.id, draft.type, mask(inputs), {})
        self._cloud.put(record)
        try:
            self._dialect.build(draft)
        except ValueError as error:  # a malformed address or range
            raise CloudError(str(error)) from None
        self._cloud.put(record._replace(computed=draft.computed))
        return dict(overlay(draft.computed, inputs))


def _stem(urn: str) -> str:
    return re.sub(r"[^\w-]", "-", Urn.of(urn).name)
