"""What a stack may cost a month, at list prices. What has no price is never counted as free."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from triptych import cost
from triptych.core.driver import Cloud
from triptych.cost import Price
from triptych.policy.facts import (
    AS_THE_IMAGE,
    AS_THE_TEMPLATE,
    LATE,
    STATE_THE_REGION,
    Facts,
    Hidden,
    Resource,
    Unknown,
    Usage,
    Value,
)
from triptych.policy.readers import is_unpriced
from triptych.policy.violation import Finding

_CANNOT_TELL = "so the stack cannot be shown to fit `monthlyBudgetUsd`"
_REMEDY = "Use what has a list price, or waive the rule for this resource."
# cloud.google.com/vpc/network-pricing lists $0.01 an hour for an unused address, and $0.005 for a used one.
_IDLE_ADDRESS_FACTOR = 2


class Bill:
    """A running total, since the engine shows one resource at a time."""

    def __init__(self) -> None:
        self._price = Price()
        self._dearest = (0.0, "")
        self._templates: defaultdict[Cloud, list[Facts]] = defaultdict(list)
        self._groups: defaultdict[Cloud, list[float]] = defaultdict(list)
        self._on_gcp: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._left_out: set[str] = set()
        self._addresses: set[Value] = set()
        self._attached: set[Value] = set()
        self._idle_on_gcp: Counter[Value | None] = Counter()

    def add(self, resource: Resource) -> list[Finding]:
        """Returns what cannot be priced."""
        facts, own, unpriced = resource.facts, Price(), list[Finding]()
        if is_unpriced(resource.type):
            self._left_out.add(resource.type)
        else:
            self._left_out.update(f"{charge} of {resource.type}" for charge in facts.left_out)
        self._count_reserved(facts)
        if "types" in facts.lends:
            self._templates[resource.cloud].append(facts)
        for usage in facts.usage:
            if usage.kind == "address" and usage.type:
                if usage.type in self._addresses:
                    continue
                self._addresses.add(usage.type)
            choices = self._choices(resource, usage)
            prices = [sum((_try(resource, each, unpriced) for each in choice), Price()) for choice in choices]
            price = replace(sum(prices, Price()), usd=max(each.usd for each in prices))
            if isinstance(usage.quantity, Unknown):
                price = _try(resource, usage._replace(kind="machine", type=""), unpriced)
            else:
                price *= usage.quantity
                if resource.cloud == "gcp":
                    self._on_gcp[str(facts.region)][usage.kind] += int(usage.quantity)
            own += price
        self._price += own
        self._dearest = max(self._dearest, (own.usd, resource.name))
        groups = self._groups[resource.cloud]
        if facts.scaling == "group":
            insort(groups, own.usd)
        elif facts.scaling == "autoscaler" and groups:  # it overrules a group's size: at least the cheapest's
            self._price += Price(-min(groups.pop(0), own.usd))
        return unpriced

    def _count_reserved(self, facts: Facts) -> None:
        if facts.reserves_address:
            self._idle_on_gcp[facts.region] += 1
        for address in facts.attached_addresses:
            if address is LATE or address not in self._attached:  # forwarding rules may share one
                self._attached.add(address)
                self._idle_on_gcp[facts.region] -= 1

    def _choices(self, resource: Resource, usage: Usage) -> Sequence[Sequence[Usage]]:
        """What one of them may be billed as. Which template it uses cannot be seen, so the dearest counts."""
        facts, one = resource.facts, usage._replace(quantity=1)
        sources = [facts] if "types" in facts.lends else [facts, *self._templates[resource.cloud]]
        if usage.kind == "template":
            return [each.extras for each in sources if each.extras] or [[Usage("disk", size=AS_THE_IMAGE)]]
        types = [name for each in sources for name in each.types] if usage.type is AS_THE_TEMPLATE else []
        return [[one._replace(type=name)] for name in types] or [[one]]

    @property
    def price(self) -> Price:
        return sum((_idle_on_gcp(*each) for each in self._idle_on_gcp.items()), self._in_use)

    @property
    def _in_use(self) -> Price:
        return sum((_shared_on_gcp(*each) for each in self._on_gcp.items()), self._price)

    def as_json(self) -> dict[str, object]:
        price = self.price
        details = {"knownUsd": round(price.usd, 2), "unknown": price.unknown, "estimated": price.estimated}
        total = None if self._left_out else price.total
        return {"monthlyUsd": total, "cost": details | {"notPriced": sorted(self._left_out)}}

    def warnings(self) -> Iterator[Finding]:
        if self._left_out:
            message = f"`monthlyBudgetUsd` leaves out {', '.join(sorted(self._left_out))}"
            yield Finding(message, "Triptych has no prices for these, so allow for them.", advisory=True)

    def findings(self, budget: float, at_least: float, *, is_whole: bool) -> Iterator[Finding]:
        """Until the stack is whole, what will use a reserved address may be still to come."""
        price = self.price if is_whole else self._in_use
        if (total := round(max(price.usd, at_least), 2)) > budget:
            usd, name = self._dearest
            about = "at least " if price.unknown or self._left_out else "about " * price.estimated
            yield Finding(
                f"the stack costs {about}${total:,.2f} a month (monthlyBudgetUsd is {budget:,.10g})",
                f"Save ${total - budget:,.2f}. The dearest resource is {name}, at ${usd:,.2f}.",
            )


def _try(resource: Resource, usage: Usage, unpriced: list[Finding]) -> Price:
    """Its price, as far as that is known. The reason for the rest goes to `unpriced`."""
    if finding := _unknowable(usage, resource.facts.region):
        unpriced.append(finding)
        return Price(unknown=(f"a {usage.kind} of {resource.name}",))
    price = _price(resource.cloud, str(resource.facts.region), usage)
    if price.unknown and isinstance(usage.type, Hidden):
        price = replace(price, unknown=(f"the {usage.kind}",))
    if price.unknown:
        unpriced.append(Finding(f"no price is known for {', '.join(price.unknown)}, {_CANNOT_TELL}", _REMEDY))
    return price


def _unknowable(usage: Usage, region: Value | None) -> Finding | None:
    for name, value in (*zip(usage._fields, usage, strict=True), ("region", region)):
        if isinstance(value, Unknown):
            message = f"the {usage.kind} cannot be priced, since the {name} {value.why}, {_CANNOT_TELL}"
            remedy = STATE_THE_REGION if name == "region" else value.remedy or f"State the {name}."
            # Most machines leave the size of a small boot disk to their image.
            return Finding(message, remedy, late=value is LATE, advisory=value is AS_THE_IMAGE)
    return None


@cache
def _price(cloud: Cloud, region: str, usage: Usage) -> Price:
    kind = str(usage.type)
    quantity, size, iops, throughput = (each for each in usage[2:] if isinstance(each, float | int))
    match usage.kind:
        case "machine":
            return cost.machine_price(cloud, region, kind) * quantity
        case "disk":
            return cost.disk_price(cloud, region, kind, size, iops, throughput) * quantity
        case "GPU":
            return cost.gpu_price(cloud, region, kind, int(quantity))
        case "address" | "NAT address":
            return cost.address_price(cloud, region)
        case "NAT" if cloud != "gcp":
            return cost.nat_price(cloud, region)
        case "load balancer" if cloud != "gcp":
            return cost.balancer_price(cloud, region)
    return Price()


def _idle_on_gcp(region: Value | None, addresses: int) -> Price:
    if addresses <= 0:
        return Price()
    if not isinstance(region, str):
        return Price(unknown=("an unused address",))
    return cost.address_price("gcp", region) * (addresses * _IDLE_ADDRESS_FACTOR) + Price(estimated=True)


def _shared_on_gcp(region: str, counts: Counter[str]) -> Price:
    """GCP bills NAT by the machines behind it, and a region's forwarding rules together."""
    price = Price()
    if counts["NAT"]:
        price += cost.nat_price("gcp", region, max(0, counts["machine"] - counts["address"]))
    if rules := counts["load balancer"]:
        price += cost.balancer_price("gcp", region, rules)
    return price
