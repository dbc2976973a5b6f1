"""The layout of what `terraform show -json` prints for a saved plan."""

import re
from collections.abc import Collection, Iterator, Mapping, Set
from typing import Any, NamedTuple

from triptych.policy.arguments import UNRESOLVED, Arguments, SecretText

Json = Mapping[str, Any]
_INDEX = re.compile(r'\[(?:[0-9]+|"(?:[^"\\]|\\.)*")\]')
_LAST_INDEX = re.compile(f"{_INDEX.pattern}$")


class Change(NamedTuple):
    """One entry of `resource_changes`, and its block in the configuration, which a plan may lack."""

    entry: Json
    block: Json

    def arguments(self, never_computed: Collection[str]) -> Arguments:
        """Merges the planned values with their marks, and leaves out what the provider will fill in."""

        def merge(value: Any, unknown: Any, sensitive: Any, written: Any) -> Any:
            if unknown is True:
                return UNRESOLVED
            if isinstance(value, list):
                return [
                    merge(item, _mark(unknown, index), _mark(sensitive, index), _union(written))
                    for index, item in enumerate(value)
                ]
            if not isinstance(value, dict):
                return SecretText(value) if sensitive is True and isinstance(value, str) else value
            is_block = isinstance(written, dict) and not written.keys() & {"references", "constant_value"}
            merged = {}
            for name in dict.fromkeys((*value, *(unknown or ()))):
                is_computed = is_block and _mark(unknown, name) is True and name not in written
                if name in never_computed or not is_computed:
                    inner = written.get(name) if is_block else None
                    merged[name] = merge(value.get(name), _mark(unknown, name), _mark(sensitive, name), inner)
            return merged

        change = self.entry["change"]
        written = self.block.get("expressions", {}) if self.block else None
        return Arguments(
            merge(change["after"], change.get("after_unknown"), change.get("after_sensitive"), written)
        )

    def is_unknown(self, attribute: str) -> bool:
        return _mark(self.entry["change"].get("after_unknown"), attribute) is True

    def references_in(self, argument: str) -> list[str]:
        """Lists the full addresses that one argument refers to."""
        return self._in_module(self.block.get("expressions", {}).get(argument, {}).get("references", ()))

    def references_among(self, addresses: Set[str]) -> list[str]:
        """Picks the addresses that any argument refers to. A plan lists `a.b` beside `a.b[0]`, which says more."""
        found = set(self._in_module(list(_references(self.block.get("expressions", {}))))) & addresses
        return sorted(found - {_LAST_INDEX.sub("", each) for each in found if _LAST_INDEX.search(each)})

    def _in_module(self, references: Collection[str]) -> list[str]:
        module = self.entry.get("module_address")
        return [f"{module}.{each}" if module else each for each in references]


class TerraformPlan:
    def __init__(self, plan: Json) -> None:
        self._configuration = plan.get("configuration", {})
        self._variables = plan.get("variables", {})
        blocks = dict(_blocks(self._configuration.get("root_module", {}), ""))
        self.changes = [
            Change(each, blocks.get(_INDEX.sub("", each["address"]), {})) for each in _changes(plan)
        ]
        prior = plan.get("prior_state", {}).get("values", {})
        self.prior_state = list(_entries(prior.get("root_module", {})))

    def provider_of(self, change: Change, default_region: str | None) -> Arguments:
        """Reads the settings of a resource's provider, where they are constants or root variables."""
        providers = self._configuration.get("provider_config", {})
        block = providers.get(change.block.get("provider_config_key"), {})

        def value(expression: Any) -> object:
            if not isinstance(expression, dict):
                return None
            match expression.get("references"):
                case [str(name)] if name.startswith("var.") and "module_address" not in block:
                    return self._variables.get(name.removeprefix("var."), {}).get("value")
            return expression.get("constant_value")

        settings = {name: value(expression) for name, expression in block.get("expressions", {}).items()}
        return Arguments(settings | {"region": settings.get("region") or default_region})


def addresses_of(entry: Json) -> tuple[str, str]:
    """Returns a resource's own address, and that of all that its `count` or `for_each` makes."""
    return entry["address"], _LAST_INDEX.sub("", entry["address"])


def _changes(plan: Json) -> list[Json]:
    """Lists the changes, with those that Terraform deferred and those that a trimmed plan has only as values."""
    deferred = (each["resource_change"] for each in plan.get("deferred_changes", []))
    changes = [*plan.get("resource_changes", []), *deferred]
    seen = {entry["address"] for entry in changes}
    for entry in _entries(plan.get("planned_values", {}).get("root_module", {})):
        if entry["address"] not in seen:
            change = {"after": entry.get("values", {}), "after_sensitive": entry.get("sensitive_values")}
            changes.append(entry | {"change": change})
    return changes


def _entries(module: Json) -> Iterator[dict[str, Any]]:
    yield from module.get("resources", [])
    for child in module.get("child_modules", []):
        yield from _entries(child)


def _blocks(module: Json, prefix: str) -> Iterator[tuple[str, Json]]:
    for block in module.get("resources", []):
        yield prefix + block["address"], block
    for name, call in module.get("module_calls", {}).items():
        yield from _blocks(call.get("module", {}), f"{prefix}module.{name}.")


def _references(expressions: Any) -> Iterator[str]:
    if isinstance(expressions, list):
        for each in expressions:
            yield from _references(each)
    elif isinstance(expressions, dict) and "constant_value" not in expressions:
        yield from expressions.get("references", ())
        yield from _references(list(expressions.values()))


def _mark(marks: Any, key: str | int) -> Any:
    """Steps into `after_unknown` or `after_sensitive`, where one `true` covers all that is inside."""
    if isinstance(marks, list) and isinstance(key, int):
        return marks[key] if key < len(marks) else None
    return marks.get(key) if isinstance(marks, dict) else marks


def _union(expressions: Any) -> Any:
    """Counts an argument as written if any block of a set has it, since the plan sorts them its own way."""
    if not isinstance(expressions, list):
        return expressions
    return {name: each for block in expressions for name, each in block.items()}
