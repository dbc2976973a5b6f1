"""Any provider but the three clouds'. It does not run: its resources keep their inputs, and the rest is made up."""

from typing import ClassVar

from triptych.sandbox.provider.dialect import Dialect
from triptych.sandbox.provider.draft import Draft
from triptych.sandbox.provider.schema import Schema
from triptych.sandbox.provider.values import Properties


class Other(Dialect):
    KINDS: ClassVar = {}
    FUNCTIONS: ClassVar = {}
    REPLACED_BY = ""
    CHECKS_TYPES = False

    def place(self, inputs: Properties) -> dict[str, str]:
        return {}

    def name_input(self, token: str, schema: Schema) -> None:
        return None

    def identify(self, draft: Draft) -> str:
        return f"madeup{draft.seed[:10]}"

    def build(self, draft: Draft) -> None:
        """It has no rules."""
