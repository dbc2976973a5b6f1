"""Machine prices against the price lists. catalog_check.py runs this, and describes the files.

These notes go with the table of prices in docs/benchmarks.md:

- AWS has its own prices for at most 11 families outside `us-east-1`, as ratios of March 2025. The extracts
  hold one size of each family in each of those regions. The misses in the second row are special-purpose and
  the oldest families. In `ap-east-2` and `ap-southeast-6`, all prices follow that of Redshift Serverless.
- Azure's second row is only the retired Basic tier, A0 and A8 to A11.
- India has the most misses in the third row, because some families sell there at a deep discount. The shipped
  data holds those prices, so it does not estimate them. On AWS, India's Graviton and older AMD families
  follow M6g and M6a.
- Azure's 38 regions without prices take those of a near one. 86% of the held-out misses were in Brazil, India
  and Singapore, whose stand-ins are far away, so trust the Middle East and South Africa least.
- Disks, attached GPUs, NAT and load balancers were not measured. Outside the base region they are estimated,
  but for GCP's balanced disks, and for addresses, GCP's NAT and Azure's NAT and load balancers, which are
  taken to cost the same everywhere.
"""

from collections.abc import Iterator
from statistics import median
from unittest.mock import patch

from triptych import catalog, cost
from triptych.core.driver import Cloud
from triptych.cost.price_list import price_list

Prices = dict[tuple[str, str], float]  # USD an hour, by region and type

LISTED_BOUND = 0.02
ESTIMATE_BOUND = 0.15
# For each of Azure's regions with prices, the nearest other one.
NEAREST = {
    "australiaeast": "southeastasia",
    "brazilsouth": "southcentralus",
    "canadacentral": "eastus",
    "centralindia": "southeastasia",
    "centralus": "southcentralus",
    "eastus2": "eastus",
    "francecentral": "uksouth",
    "germanywestcentral": "westeurope",
    "japaneast": "koreacentral",
    "koreacentral": "japaneast",
    "northeurope": "uksouth",
    "southcentralus": "centralus",
    "southeastasia": "centralindia",
    "swedencentral": "germanywestcentral",
    "uksouth": "francecentral",
    "westeurope": "germanywestcentral",
    "westus2": "westus3",
    "westus3": "westus2",
}


def error_of(cloud: Cloud, region: str, name: str, hourly: float) -> float:
    return abs(cost.machine_price(cloud, region, name).usd / (hourly * 730) - 1)


def family(cloud: Cloud, name: str) -> str | None:
    machine = catalog.find_type(cloud, name)
    return machine and machine.family


def held_out(cloud: Cloud, prices: Prices, keep: str | None) -> Iterator[tuple[float, str]]:
    """The errors where a region has lost all of its factors but `keep`, or else its whole row."""
    data = price_list(cloud)
    for region in sorted({region for region, _ in prices} - {data.rates["base"]}):
        if keep and keep not in data.factors[region]:
            continue
        others = {name: row for name, row in data.factors.items() if name != region}
        own = {region: {keep: data.factors[region][keep]}} if keep else {}
        near = {} if keep else {NEAREST[region]: region}
        with (
            patch.dict(data.factors, others | own, clear=True),
            patch.dict(data.rates, exceptions={}, near=near),
        ):
            for (where, name), hourly in prices.items():
                if where == region and family(cloud, name) != keep:
                    assert cost.machine_price(cloud, region, name).estimated
                    yield error_of(cloud, region, name, hourly), f"{name} in {region}"


def report(title: str, errors: list[tuple[float, str]], bound: float) -> None:
    within = sum(error <= bound for error, _ in errors)
    worst, case = max(errors)
    print(f"{len(errors):>8,}  {title}: {within / len(errors):.1%} within {bound:.0%}")
    print(f"{'':10}median {median(error for error, _ in errors):.1%}, worst {worst:.1%}: {case}")


def check_prices(cloud: Cloud, prices: Prices) -> list[str]:
    """Prints how close prices and estimates are, and returns the listed prices that are too far off."""
    listed: list[tuple[float, str]] = []
    estimated: list[tuple[float, str]] = []
    for (region, name), hourly in prices.items():
        errors = estimated if cost.machine_price(cloud, region, name).estimated else listed
        errors.append((error_of(cloud, region, name, hourly), f"{name} in {region}"))
    report("listed prices", listed, LISTED_BOUND)
    if estimated:
        report("estimates, as shipped", estimated, ESTIMATE_BOUND)
    for anchor in price_list(cloud).rates["anchors"]:
        report(f"estimated from the region's {anchor}", list(held_out(cloud, prices, anchor)), ESTIMATE_BOUND)
    if cloud == "azure":
        report("estimated from the nearest region", list(held_out(cloud, prices, None)), ESTIMATE_BOUND)
    return [f"{case}: the price is {error:.1%} off" for error, case in listed if error > LISTED_BOUND]
