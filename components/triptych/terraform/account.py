"""The settings by which a stack chooses its account, as arguments of Terraform's provider."""

import re
from collections.abc import Mapping

from pydantic import TypeAdapter, ValidationError

from triptych.core.driver import Cloud
from triptych.core.errors import Problem, TriptychError, closest
from triptych.core.wire import PLUGINS
from triptych.spec.reading.document import Entry
from triptych.spec.reading.stack_file import PROVIDER_REGION_KEYS
from triptych.terraform.hcl import Block, Code
from triptych.terraform.provider_keys import PROVIDER_KEYS, Kind

_PASSWORD_IN_URL = re.compile(r"://[^/]*@")
_ABSOLUTE_PATH = re.compile(r"[/~\\]|[A-Za-z]:")
# azure-native also takes the names that the Azure CLI has for these, and azurerm does not.
_AZURE_ENVIRONMENTS = {
    "azurecloud": "public",
    "azurechinacloud": "china",
    "azureusgovernment": "usgovernment",
    "usgov": "usgovernment",
}


class Account:
    """Raises a TriptychError for any setting that could choose the account and cannot be carried over."""

    def __init__(self, cloud: Cloud, config: Mapping[str, Entry]) -> None:
        self.arguments: dict[str, object] = {}
        self.chosen_by: dict[str, Entry] = {}
        """The stack's keys that `arguments` come from."""
        self.secrets: dict[str, str] = {}
        """For each value that is never exported, the variable that stands for it, and its place in the stack."""
        self.left_out: list[str] = []
        self._problems: list[Problem] = []
        keys, prefix = PROVIDER_KEYS[cloud], f"{PLUGINS[cloud]}:"
        given = {
            key.removeprefix(prefix).removeprefix("config:"): entry
            for key, entry in sorted(config.items())
            if key.startswith(prefix) and entry.value not in (None, "", [], {})
        }
        named = given.get(keys.account_key)
        self.is_named = named is not None and not (isinstance(named.value, list) and len(named.value) > 1)
        """Whether the stack names one account outright, so that no credentials can lead to another."""
        for name, entry in given.items():
            kind = "text" if cloud == "gcp" and name.endswith("CustomEndpoint") else keys.choosing.get(name)
            if prefix + name == PROVIDER_REGION_KEYS[cloud]:
                continue
            if name in keys.others or (kind == "credential" and self.is_named):
                self.left_out.append(prefix + name)
            elif kind:
                argument = "assume_role" if name == "assumeRoles" else _snake_case(name)
                self.arguments[argument] = self._convert(entry, kind, argument)
                self.chosen_by[prefix + name] = entry
            else:
                self._refuse_unknown(entry, name, [*keys.choosing, *keys.others])
        if isinstance(environment := self.arguments.get("environment"), str):
            self.arguments["environment"] = _AZURE_ENVIRONMENTS.get(environment.lower(), environment)
        if self._problems:
            raise TriptychError(*self._problems)

    def _convert(self, entry: Entry, kind: Kind, name: str) -> object:
        """`name` is unique to this value, in case it needs a variable."""
        is_secret = list(entry.fields) == ["secure"]
        if kind == "credential" or (is_secret and kind in ("text", "path")):
            return self._variable(entry, name)
        if is_secret:
            remedy = (
                "Set it again with `pulumi config set --path`, with --secret only on single pieces of text."
            )
            return self._refuse(entry, "this chooses the account, and only Pulumi can decrypt it", remedy)
        items = entry.value if isinstance(entry.value, list) else [entry]
        if isinstance(kind, Mapping) or kind == "endpoints":
            return [self._block(item, kind, f"{name}_{index}") for index, item in enumerate(items)]
        if kind in ("texts", "paths"):
            single: Kind = "path" if kind == "paths" else "text"
            return [self._convert(item, single, f"{name}_{index}") for index, item in enumerate(items)]
        if kind == "map" and isinstance(entry.value, dict):
            pairs = enumerate(sorted(entry.fields.items()))
            return {key: self._convert(item, "text", f"{name}_{index}") for index, (key, item) in pairs}
        return self._scalar(entry, kind, name)

    def _scalar(self, entry: Entry, kind: str, name: str) -> object:
        if kind == "map":
            return self._refuse(entry, "this is not a map", "Write `key: value` pairs here.")
        if not isinstance(entry.value, str):
            return self._refuse(entry, "this is not a single value", "Write one, as text in quotes.")
        if kind == "switch":
            try:
                return TypeAdapter(bool).validate_python(entry.value)
            except ValidationError:
                return self._refuse(entry, "this is not true or false", "Write true or false.")
        if kind == "path" and not _ABSOLUTE_PATH.match(entry.value):
            return self._refuse(
                entry, "Terraform would look for this in another folder", "Give the whole path."
            )
        return self._variable(entry, name) if _PASSWORD_IN_URL.search(entry.value) else entry.value

    def _block(self, entry: Entry, kind: Kind, name: str) -> Block:
        if not isinstance(entry.value, dict) or list(entry.fields) == ["secure"]:
            self._refuse(
                entry, "this is not a map that the export can read", "Write `key: value` pairs here."
            )
            return Block({})
        body = {}
        for key, item in sorted(entry.fields.items()):
            if isinstance(kind, Mapping):
                inner = kind.get(key)
            else:  # Endpoints are named after their services.
                inner = "text" if re.fullmatch(r"[a-z][a-z0-9]*", key) else None
            if not inner:
                self._refuse_unknown(item, key, list(kind) if isinstance(kind, Mapping) else [])
            elif item.value is not None:
                body[_snake_case(key)] = self._convert(item, inner, f"{name}_{_snake_case(key)}")
        return Block(body)

    def _variable(self, entry: Entry, name: str) -> Code:
        self.secrets[f"provider_{name}"] = entry.origin.name
        return Code(f"var.provider_{name}")

    def _refuse_unknown(self, entry: Entry, name: str, known: list[str]) -> None:
        remedy = "Take it out of the stack file, and give Terraform's provider the same in an override.tf."
        if meant := closest(name, known):
            remedy = f"Did you mean '{meant}'?"
        self._refuse(entry, "the export does not know this setting, and it could choose the account", remedy)

    def _refuse(self, entry: Entry, message: str, remedy: str) -> object:
        self._problems.append(entry.origin.problem(message, remedy))
        return None


def _snake_case(name: str) -> str:
    """Digits stay with the letters before them, as in `ec2_metadata_service_endpoint`."""
    return re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", name)
