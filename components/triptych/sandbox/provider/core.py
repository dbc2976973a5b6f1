"""The life of a resource, the same on every cloud."""

import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from triptych.clouds.aws.standin import Aws
from triptych.clouds.azure.standin import Azure
from triptych.clouds.gcp.standin import Gcp
from triptych.core.sdk_types import find_args
from triptych.core.wire import Urn
from triptych.sandbox.provider.cloud import Cloud, CloudError, Record
from triptych.sandbox.provider.dialect import Dialect
from triptych.sandbox.provider.diff import Difference, Ignored, differences, listed
from triptych.sandbox.provider.draft import Draft, hex_digits, require
from triptych.sandbox.provider.other import Other
from triptych.sandbox.provider.schema import Fault, Schema, faults, schema_of
from triptych.sandbox.provider.unmodelled import Unmodelled
from triptych.sandbox.provider.values import MASK, Properties, mask, overlay, reveal, spell, unmask, value_at

DIALECTS: dict[str, type[Dialect]] = {"aws": Aws, "gcp": Gcp, "azure-native": Azure}


class Provider:
    """Values come and go in their wire form, so a secret input is a secret output."""

    def __init__(self, package: str, config: Mapping[str, str], sdk: Path | None, cloud: Cloud) -> None:
        self._dialect = DIALECTS.get(package, Other)(config)
        self.unmodelled = Unmodelled(self._dialect, sdk, cloud)
        self._sdk = sdk
        self._cloud = cloud

    def check(
        self, urn: str, olds: Properties, news: Properties, seed: bytes
    ) -> tuple[Properties, list[Fault]]:
        """The inputs, with a name made up if they lack one, and what is wrong with them."""
        token, schema = self._type(urn)
        if not self._dialect.CHECKS_TYPES:
            return news, []
        news = self._given(news)
        name_input = self._dialect.name_input(token, schema)
        if name_input and name_input not in news and "namePrefix" not in news:
            made_up = self._dialect.made_up_name(token, Urn.of(urn).name, sha256(seed).hexdigest()[:7])
            news = news | {name_input: olds.get(name_input) or made_up}
        unlisted = self._dialect.kind(token).unlisted.split()
        return news, list(faults(schema, {k: v for k, v in reveal(news).items() if k not in unlisted}))

    def stored(self, inputs: Properties) -> Properties:
        """The inputs that the provider has the engine keep."""
        return self._given(inputs) | self._dialect.derived(inputs)

    def diff(
        self, urn: str, olds: Properties, outputs: Properties, news: Properties, ignored: Ignored
    ) -> list[tuple[Difference, bool]]:
        """Each difference, and whether it forces a replacement."""
        token, schema = self._type(urn)
        kind, state = self._dialect.kind(token), reveal(outputs)
        olds, news = self.stored(olds), self.stored(news)
        old, new = self._dialect.compared(token, reveal(olds), state, reveal(news))
        if changes := [change for change in differences(old, new) if not ignored.covers(change.path)]:
            forcing = [self._dialect.replaced_by(token, schema), kind.replaced_by]
            forcing += (
                [kind.replaced_if(overlay(state, reveal(olds)), reveal(news))] if kind.replaced_if else []
            )
            return [
                (change, listed(change.path, " ".join(forcing)) and not listed(change.path, kind.updated_by))
                for change in changes
            ]
        # A value that became a secret must be written to the state again, encrypted.
        masked = differences(mask(olds), mask(news))
        return [(change, False) for change in masked if MASK in (change.old, change.new)]

    def has_fixed_name(self, urn: str, inputs: Properties) -> bool:
        """Whether the user chose its name. The real providers then delete it before they replace it."""
        token, schema = self._type(urn)
        name = reveal(inputs).get(self._dialect.name_input(token, schema))
        made_up = self._dialect.made_up_name(token, Urn.of(urn).name, "[0-9a-f]{7}")
        return isinstance(name, str) and not re.fullmatch(made_up, name)

    def preview(self, urn: str, inputs: Properties, resource_id: str | None = None) -> Properties:
        token, before = Urn.of(urn).token, None
        if resource_id:
            with self._cloud.transaction():
                if before := self._cloud.of_resource(token, resource_id):
                    before = before._replace(
                        computed=overlay(self.unmodelled.recall(before.id), before.computed)
                    )
        foreseen = self._dialect.foresee(token, reveal(inputs), before)
        outputs = overlay(overlay(self.unmodelled.unknown_parts(token, reveal(inputs)), foreseen), inputs)
        return self._dialect.present(token, outputs)

    def create(self, urn: str, inputs: Properties) -> tuple[str, Properties]:
        inputs = self._given(inputs)
        with self._cloud.transaction():
            draft = self._draft(urn, inputs)
            draft.id = (self._dialect.kind(draft.type).identify or self._dialect.identify)(draft)
            require(not self._cloud.get(draft.id), f"{draft.id} already exists")
            draft.answer_to(draft.id)
            return self._dialect.pulumi_id(draft), self._save(draft, inputs)

    def update(
        self, urn: str, resource_id: str, outputs: Properties, news: Properties, ignored: Ignored
    ) -> Properties:
        with self._cloud.transaction():
            if not (before := self._cloud.of_resource(Urn.of(urn).token, resource_id)):
                raise CloudError(f"{resource_id} does not exist any more: refresh the stack")
            # An ignored path keeps what the cloud has, and the cloud has nothing that was only made up.
            made_up = self.unmodelled.recall(before.id).items()
            state = {name: value for name, value in outputs.items() if (name, value) not in made_up}
            inputs = self._given(self._dialect.sent(state, self.stored(news), ignored))
            draft = self._draft(urn, inputs)
            draft.id, draft.before = before.id, before
            self._cloud.release(draft.id)
            return self._save(draft, inputs)

    def read(self, urn: str, resource_id: str, known: Properties) -> tuple[Properties, Properties] | None:
        """The inputs and outputs as the cloud has them, or None if the resource is gone."""
        with self._cloud.transaction():
            if not (record := self._cloud.of_resource(Urn.of(urn).token, resource_id)):
                return None
            inputs = unmask(record.inputs, known)
            outputs = self._outputs(record, inputs) | {"id": resource_id}
        return self._dialect.refreshed(known, inputs, outputs), outputs

    def is_outside(self, urn: str, resource_id: str) -> bool:
        """Whether the sandbox never made it."""
        token = Urn.of(urn).token
        with self._cloud.transaction():
            was_deleted = any(map(self._cloud.deleted_type, (resource_id, f"{token} {resource_id}")))
            return not (was_deleted or self._cloud.of_resource(token, resource_id))

    def take_on_trust(self, urn: str, resource_id: str, state: Properties) -> Properties:
        """The outputs of what a program gets by its id, and the sandbox never made."""
        return self.unmodelled.outside(Urn.of(urn).token, resource_id, state)

    def delete(self, urn: str, resource_id: str) -> None:
        with self._cloud.transaction():
            if record := self._cloud.of_resource(Urn.of(urn).token, resource_id):
                self._dialect.delete(self._cloud, record)

    def invoke(self, token: str, args: Properties) -> Properties:
        args, function = reveal(args), self._dialect.FUNCTIONS.get(token)
        with self._cloud.transaction():
            if function and (found := function(self._cloud, self._dialect.place(args), args)):
                return self.unmodelled.completed(token, args, found)
            return self.unmodelled.look_up(token, args, lambda record: self._outputs(record, record.inputs))

    def _outputs(self, record: Record, inputs: Properties) -> Properties:
        computed = record.computed | self._dialect.observe(self._cloud, record)
        outputs = self._dialect.present(record.type, overlay(computed, inputs))
        return dict(overlay(self.unmodelled.recall(record.id), outputs))

    def _given(self, inputs: Properties) -> Properties:
        return {name: value for name, value in inputs.items() if name not in self._dialect.DERIVED}

    def _type(self, urn: str) -> tuple[str, Schema]:
        token = Urn.of(urn).token
        if not (self._sdk and self._dialect.CHECKS_TYPES):
            return token, {}
        if not (args := find_args(self._sdk, token)):
            raise CloudError(f"the installed {self._sdk.name} has no resource type {token}")
        return token, schema_of(args)

    def _draft(self, urn: str, inputs: Properties) -> Draft:
        seed, inputs = hex_digits(f"{urn} {self._cloud.advance(urn)}"), reveal(inputs)
        return Draft(self._cloud, *self._type(urn), inputs, seed, self._dialect.place(inputs))

    def _save(self, draft: Draft, inputs: Properties) -> Properties:
        # It exists from here on, so that it can refer to itself.
        record = Record(draft.id, draft.type, mask(inputs), {})
        self._cloud.put(record)
        try:
            self._apply_rules(draft)
        except ValueError as error:  # a malformed address or range
            raise CloudError(str(error)) from None
        self._cloud.put(record._replace(computed=draft.computed))
        outputs = self._dialect.present(draft.type, overlay(draft.computed, inputs))
        outputs = outputs | {"id": self._dialect.pulumi_id(draft)}
        return dict(overlay(self.unmodelled.make_up(draft, reveal(outputs)), outputs))

    def _apply_rules(self, draft: Draft) -> None:
        kind = self._dialect.kind(draft.type)
        if kind.longest_name:
            name = draft.inputs.get(self._dialect.name_input(draft.type, draft.schema) or "", "")
            require(len(name) <= kind.longest_name, f"'{name}' is over {kind.longest_name} characters long")
        for change in differences(draft.before.inputs, draft.inputs) if draft.before else ():
            if change.old != MASK and listed(change.path, kind.fixed):
                raise CloudError(f"PropertyChangeNotAllowed: changing {spell(change.path)} is not allowed")
        self._dialect.build(draft)
        if (pulumi_id := self._dialect.pulumi_id(draft)) != draft.id:
            draft.claim(f"{draft.type} {pulumi_id}")
        unique = {path: value_at(draft.inputs, path) for path in kind.unique.split()}
        if unique and all(unique.values()):
            draft.claim(f"the {draft.kind} with {' and '.join(f'{k} {v}' for k, v in unique.items())}")
        if kind.build:
            kind.build(draft)
