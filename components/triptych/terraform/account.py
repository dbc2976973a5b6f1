"""The settings by which a stack chooses its account, as arguments of Terraform's provider."""

import re
from collections.abc import Iterable, Mapping

from pydantic import TypeAdapter, ValidationError

from triptych.core.driver import Driver
from triptych.core.errors import Problem, TriptychError, closest
from triptych.spec.reading.document import Entry
from triptych.terraform.driver import ValueType
from triptych.terraform.hcl import Block, Body, Code

_PASSWORD_IN_URL = re.compile(r"://[^/]*@")
_ABSOLUTE_PATH = re.compile(r"[/~\\]|[A-Za-z]:")
_ENGINE_KEYS = ("version", "pluginDownloadURL")
_WRITE_PAIRS = "Write `key: value` pairs here."


class Account:
    """Reads a stack's config, and refuses any setting that could choose the account and cannot be exported."""

    def __init__(self, driver: Driver, config: Mapping[str, Entry]) -> None:
        self.arguments: Body = {}
        self.entries: dict[str, Entry] = {}
        """Where each of `arguments` was written."""
        self.secrets: dict[str, str] = {}
        """For each value that is never exported, the variable that stands for it, and its place in the stack."""
        self.exported: list[str] = []
        self.left_out: list[str] = []
        self._problems: list[Problem] = []
        settings, prefix = driver.terraform.settings, f"{driver.plugin}:"
        given = {
            key.removeprefix(prefix).removeprefix("config:"): entry
            for key, entry in sorted(config.items())
            if key.startswith(prefix) and entry.value not in (None, "", [], {})
        }
        named = given.get(settings.account_key)
        self.is_named = named is not None and not (isinstance(named.value, list) and len(named.value) > 1)
        """Whether the stack names one account outright, so that no credentials can lead to another."""
        others = [*settings.others, *_ENGINE_KEYS]
        for name, entry in given.items():
            if prefix + name == driver.region_key:
                continue
            value_type = _type_of(name, settings.exported)
            if name in others or (value_type == "credential" and self.is_named):
                self.left_out.append(prefix + name)
            elif value_type:
                argument = settings.renamed.get(name) or _snake_case(name)
                self.arguments[argument] = self._convert(entry, value_type, argument)
                self.entries[argument] = entry
                self.exported.append(prefix + name)
            else:
                self._refuse_unknown(entry, name, [*settings.exported, *others])
        if self._problems:
            raise TriptychError(*self._problems)

    def _convert(self, entry: Entry, value_type: ValueType, name: str) -> object:
        """Returns a setting's value in HCL. `name` is unique to this value, in case it needs a variable."""
        is_secret = list(entry.fields) == ["secure"]
        if value_type == "credential" or (is_secret and value_type in ("text", "path")):
            return self._variable(entry, name)
        if is_secret:
            remedy = (
                "Set it again with `pulumi config set --path`, with --secret only on single pieces of text."
            )
            return self._refuse(entry, "this chooses the account, and only Pulumi can decrypt it", remedy)
        items = entry.value if isinstance(entry.value, list) else [entry]
        if isinstance(value_type, Mapping):
            return [self._block(item, value_type, f"{name}_{index}") for index, item in enumerate(items)]
        if value_type in ("texts", "paths"):
            single: ValueType = "path" if value_type == "paths" else "text"
            return [self._convert(item, single, f"{name}_{index}") for index, item in enumerate(items)]
        if value_type != "map":
            return self._scalar(entry, value_type, name)
        if not isinstance(entry.value, dict):
            return self._refuse(entry, "this is not a map", _WRITE_PAIRS)
        pairs = enumerate(sorted(entry.fields.items()))
        return {key: self._convert(item, "text", f"{name}_{index}") for index, (key, item) in pairs}

    def _scalar(self, entry: Entry, value_type: str, name: str) -> object:
        if not isinstance(entry.value, str):
            return self._refuse(entry, "this is not a single value", "Write one, as text in quotes.")
        if value_type == "switch":
            try:
                return TypeAdapter(bool).validate_python(entry.value)
            except ValidationError:
                return self._refuse(entry, "this is not true or false", "Write true or false.")
        if value_type == "path" and not _ABSOLUTE_PATH.match(entry.value):
            message = "Terraform would look for this in another folder"
            return self._refuse(entry, message, "Give the whole path.")
        return self._variable(entry, name) if _PASSWORD_IN_URL.search(entry.value) else entry.value

    def _block(self, entry: Entry, types: Mapping[str, ValueType], name: str) -> object:
        if not isinstance(entry.value, dict) or list(entry.fields) == ["secure"]:
            return self._refuse(entry, "this is not a map that the export can read", _WRITE_PAIRS)
        body = {}
        for key, item in sorted(entry.fields.items()):
            value_type = _type_of(key, types)
            if not value_type:
                self._refuse_unknown(item, key, types)
            elif item.value is not None:
                body[_snake_case(key)] = self._convert(item, value_type, f"{name}_{_snake_case(key)}")
        return Block(body)

    def _variable(self, entry: Entry, name: str) -> Code:
        self.secrets[f"provider_{name}"] = entry.origin.name
        return Code(f"var.provider_{name}")

    def _refuse_unknown(self, entry: Entry, name: str, patterns: Iterable[str]) -> None:
        remedy = "Take it out of the stack file, and give Terraform's provider the same in an override.tf."
        if meant := closest(name, filter(str.isalnum, patterns)):
            remedy = f"Did you mean '{meant}'?"
        self._refuse(entry, "the export does not know this setting, and it could choose the account", remedy)

    def _refuse(self, entry: Entry, message: str, remedy: str) -> object:
        self._problems.append(entry.origin.problem(message, remedy))
        return None


def _type_of(name: str, types: Mapping[str, ValueType]) -> ValueType | None:
    return next((found for pattern, found in types.items() if re.fullmatch(pattern, name)), None)


def _snake_case(name: str) -> str:
    """Converts from camel case. Digits stay with the letters before them, as in `ec2_metadata`."""
    return re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", name)
