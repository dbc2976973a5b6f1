"""What a stack may cost a month, at list prices. What has no price is never counted as free."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from triptych import cost
from triptych.core.driver import Cloud
from triptych.cost import Price
from triptych.policy.arguments import UNRESOLVED, SecretText, Unknown, Value
from triptych.policy.facts import FROM_IMAGE, FROM_TEMPLATE, STATE_THE_REGION, CloudResource, Facts, Usage
from triptych.policy.readers import is_unpriced
from triptych.policy.violation import Finding

_CANNOT_TELL = "so the stack cannot be shown to fit `monthlyBudgetUsd`"
_REMEDY = "Use what has a list price, or waive the rule for this resource."


class Bill:
    """A running total, since the engine shows one resource at a time."""

    def __init__(self) -> None:
        self._price = Price()
        self._dearest = (0.0, "")
        self._templates: defaultdict[Cloud, list[Facts]] = defaultdict(list)
        self._groups: defaultdict[Cloud, list[float]] = defaultdict(list)
        self._counts: defaultdict[tuple[Cloud, str], Counter[str]] = defaultdict(Counter)
        self._left_out: set[str] = set()
        self._addresses: set[Value] = set()
        self._attached: set[Value] = set()
        self._idle: Counter[tuple[Cloud, Value | None]] = Counter()

    def add(self, resource: CloudResource) -> list[Finding]:
        """Adds a resource's charges, and returns a finding for each that cannot be priced."""
        facts, own, unpriced = resource.facts, Price(), list[Finding]()
        if is_unpriced(resource.cloud, resource.type):
            self._left_out.add(resource.type)
        else:
            self._left_out.update(f"{charge} of {resource.type}" for charge in facts.left_out)
        self._count_reserved(resource.cloud, facts)
        if "types" in facts.provides:
            self._templates[resource.cloud].append(facts)
        for usage in facts.usage:
            if usage.kind == "address" and usage.type:
                if usage.type in self._addresses:
                    continue
                self._addresses.add(usage.type)
            choices = self._choices(resource, usage)
            prices = [
                sum((_known_price(resource, each, unpriced) for each in choice), Price())
                for choice in choices
            ]
            price = replace(sum(prices, Price()), usd=max(each.usd for each in prices))
            if isinstance(usage.quantity, Unknown):
                price = _known_price(resource, usage._replace(kind="machine", type=""), unpriced)
            else:
                price *= usage.quantity
                self._counts[resource.cloud, str(facts.region)][usage.kind] += int(usage.quantity)
            own += price
        self._price += own
        self._dearest = max(self._dearest, (own.usd, resource.name))
        groups = self._groups[resource.cloud]
        if facts.scaling == "group":
            insort(groups, own.usd)
        elif facts.scaling == "autoscaler" and groups:
            # An autoscaler overrules the size of some group, which costs at least what the cheapest does.
            self._price += Price(-min(groups.pop(0), own.usd))
        return unpriced

    def _count_reserved(self, cloud: Cloud, facts: Facts) -> None:
        if facts.reserves_address:
            self._idle[cloud, facts.region] += 1
        for address in facts.attached_addresses:
            if address is UNRESOLVED or address not in self._attached:  # Resources may share one.
                self._attached.add(address)
                self._idle[cloud, facts.region] -= 1

    def _choices(self, resource: CloudResource, usage: Usage) -> Sequence[Sequence[Usage]]:
        """Lists what one unit may be billed as. Its template cannot be seen, so each is a choice."""
        facts, one = resource.facts, usage._replace(quantity=1)
        sources = [facts] if "types" in facts.provides else [facts, *self._templates[resource.cloud]]
        if usage.kind == "template":
            stated = [each.machine_usage for each in sources if each.machine_usage]
            return stated or [[Usage("disk", size=FROM_IMAGE)]]
        types = [name for each in sources for name in each.types] if usage.type is FROM_TEMPLATE else []
        return [[one._replace(type=name)] for name in types] or [[one]]

    @property
    def price(self) -> Price:
        price = self._price_in_use()
        for (cloud, region), addresses in self._idle.items():
            if addresses > 0 and isinstance(region, str):
                price += cost.idle_address_price(cloud, region) * addresses
            elif addresses > 0:
                price += Price(unknown=("an unused address",))
        return price

    def _price_in_use(self) -> Price:
        """Adds the charges that a region's resources share, but not those for unused addresses."""
        price = self._price
        for (cloud, region), counts in self._counts.items():
            behind_nat = max(0, counts["machine"] - counts["address"]) if counts["NAT"] else 0
            price += cost.shared_price(cloud, region, nat_machines=behind_nat, rules=counts["load balancer"])
        return price

    def as_json(self) -> dict[str, object]:
        price = self.price
        details = {"knownUsd": round(price.usd, 2), "unknown": price.unknown, "estimated": price.estimated}
        total = None if self._left_out else price.total
        return {"monthlyUsd": total, "cost": details | {"notPriced": sorted(self._left_out)}}

    def findings(self, budget: float, at_least: float, *, is_whole: bool) -> Iterator[Finding]:
        """Compares the total with the budget. Until the stack is whole, an unused address may yet be used."""
        price = self.price if is_whole else self._price_in_use()
        total = round(max(price.usd, at_least), 2)
        if total > budget:
            usd, name = self._dearest
            about = "about " if price.estimated else ""
            if price.unknown or self._left_out:
                about = "at least "
            yield Finding(
                f"the stack costs {about}${total:,.2f} a month (monthlyBudgetUsd is {budget:,.10g})",
                f"Save ${total - budget:,.2f}. The dearest resource is {name}, at ${usd:,.2f}.",
            )
        if is_whole and self._left_out:
            message = f"`monthlyBudgetUsd` leaves out {', '.join(sorted(self._left_out))}"
            yield Finding(message, "Triptych has no prices for these, so allow for them.", is_advisory=True)


def _known_price(resource: CloudResource, usage: Usage, unpriced: list[Finding]) -> Price:
    """Prices a usage as far as possible, and adds the reason for the rest to `unpriced`."""
    if finding := _why_unpriced(usage, resource.facts.region):
        unpriced.append(finding)
        return Price(unknown=(f"a {usage.kind} of {resource.name}",))
    price = _price(resource.cloud, str(resource.facts.region), usage)
    if price.unknown and isinstance(usage.type, SecretText):
        price = replace(price, unknown=(f"the {usage.kind}",))
    if price.unknown:
        unpriced.append(Finding(f"no price is known for {', '.join(price.unknown)}, {_CANNOT_TELL}", _REMEDY))
    return price


def _why_unpriced(usage: Usage, region: Value | None) -> Finding | None:
    for name, value in (*zip(usage._fields, usage, strict=True), ("region", region)):
        if isinstance(value, Unknown):
            message = f"the {usage.kind} cannot be priced, since the {name} {value.why}, {_CANNOT_TELL}"
            remedy = STATE_THE_REGION if name == "region" else value.remedy or f"State the {name}."
            # Most machines leave the size of a small boot disk to their image.
            return Finding(
                message, remedy, is_unresolved=value is UNRESOLVED, is_advisory=value is FROM_IMAGE
            )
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
        case "NAT":
            return cost.nat_gateway_price(cloud, region)
        case "load balancer":
            return cost.load_balancer_price(cloud, region)
    return Price()
