"""An azure-native resource's arguments, for a translation that must account for every one."""

from typing import Any

from triptych.clouds.azure.terraform.ids import canonical_id
from triptych.core.graph import Args

_ID_ARGUMENTS = ("id", "user_assigned_identities")


class Fields:
    def __init__(self, args: Args) -> None:
        self._symbol = args.symbol
        self._left = dict(args.fields)
        self._inner: dict[str, list[Fields]] = {}

    def take(self, path: str) -> Any:
        """The value at a dotted path, or None. An id that a user typed comes as azurerm spells it."""
        name, _, rest = path.partition(".")
        if not rest:
            value = self._left.pop(name, None)
            return _respelt(value) if name in _ID_ARGUMENTS else value
        return next((inner.take(rest) for inner in self.each(name)), None)

    def same(self, *names: str) -> dict[str, Any]:
        """Arguments that azurerm calls by the same names."""
        return {name: self.take(name) for name in names}

    def implied(self, path: str, value: object) -> None:
        """An argument that azurerm does not have, because it always acts as if it were `value`."""
        found = self.take(path)
        assert found in (None, value), f"azurerm cannot give {self._symbol} {path} = {found!r}"

    def each(self, path: str) -> "list[Fields]":
        """The nested arguments at a dotted path: none, one or many."""
        name, _, rest = path.partition(".")
        if name not in self._inner:
            value = self._left.pop(name, [])
            self._inner[name] = [Fields(item) for item in (value if isinstance(value, list) else [value])]
        return (
            [found for inner in self._inner[name] for found in inner.each(rest)]
            if rest
            else self._inner[name]
        )

    def finish(self) -> None:
        assert not self._left, f"{self._symbol} has no azurerm spelling for {', '.join(self._left)}"
        for inner in self._inner.values():
            for fields in inner:
                fields.finish()


def _respelt(ids: object) -> object:
    if isinstance(ids, list):
        return [_respelt(each) for each in ids]
    return canonical_id(ids) if isinstance(ids, str) else ids
