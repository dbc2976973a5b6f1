"""Works out what the machines of a group or an autoscaler are made from, so that they can be priced."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from triptych.cost import Price
from triptych.policy.arguments import Unknown
from triptych.policy.facts import FROM_IMAGE, FROM_TEMPLATE, Facts, Usage

T = TypeVar("T")


class Launch(NamedTuple):
    """One way in which a resource's machines may be made."""

    sources: Sequence[Facts]
    """Its own facts or its group's, and those of a template."""
    counted_usd: float = 0
    """For an autoscaler, what its group costs at the size that the autoscaler overrules."""
    counted_machines: int = 0

    def choices(self, usage: Usage) -> Sequence[Sequence[Usage]]:
        """Lists what one unit may be billed as."""
        one = usage._replace(quantity=1)
        if usage.kind == "template":
            stated = [each.machine_usage for each in self.sources if each.machine_usage]
            return stated or [[Usage("disk", size=FROM_IMAGE)]]
        types = [name for each in self.sources for name in each.types] if usage.type is FROM_TEMPLATE else []
        return [[one._replace(type=name)] for name in types] or [[one]]


class _Named(Generic[T]):
    """Something about each of several resources, by every name that another may know it by."""

    def __init__(self) -> None:
        self._all: list[T] = []
        self._positions = defaultdict[object, list[int]](list)

    def add(self, facts: Facts, item: T) -> None:
        for name in (*facts.addresses, *(facts.aliases or ())):
            self._positions[name].append(len(self._all))
        self._all.append(item)

    def meant_by(self, facts: Facts) -> Sequence[T]:
        """Lists what a resource refers to, or else all that it could."""
        names = {name for reference in facts.templates for name in reference if isinstance(name, str)}
        found = {at for name in names.union(facts.depends_on) for at in self._positions.get(name, ())}
        return [self._all[at] for at in sorted(found)] or self._all


class Launches:
    """One cloud's templates and groups so far. What cannot be traced to one of them may mean any."""

    def __init__(self) -> None:
        self._templates = _Named[Facts]()
        self._groups = _Named[list[Launch]]()

    def add(self, facts: Facts, launches: Sequence[Launch], prices: Sequence[Price]) -> None:
        """Notes a resource, with what it costs for each of its launches."""
        if "types" in facts.provides:
            self._templates.add(facts, facts)
        if facts.scaling == "group":
            size = facts.usage[0].quantity
            machines = 0 if isinstance(size, Unknown) else int(size)
            pairs = zip(launches, prices, strict=True)
            self._groups.add(facts, [Launch(each.sources, price.usd, machines) for each, price in pairs])

    def of(self, facts: Facts) -> list[Launch]:
        """Lists each way in which a resource's machines may be made. There is always one."""
        if not facts.is_billed_by_template or "types" in facts.provides:
            return [Launch([facts])]
        if facts.scaling == "autoscaler" and (groups := self._groups.meant_by(facts)):
            return [each for launches in groups for each in launches]
        templates = self._templates.meant_by(facts)
        typed = [each for each in templates if each.types or facts.types]
        return [Launch([facts, each]) for each in typed or templates] or [Launch([facts])]
