"""The monthly price of one native thing in one region."""

import re
from dataclasses import replace
from typing import Any

from triptych.catalog import MachineType, find_type
from triptych.core.driver import Cloud
from triptych.cost.price import Price
from triptych.cost.price_list import price_list

HOURS_A_MONTH = 730

_CUSTOM_PREMIUM = 1.05
_MOST_BILLED_NAT_MACHINES = 32
_INCLUDED_RULES = 5


def machine_price(cloud: Cloud, region: str, machine_type: MachineType | str) -> Price:
    """On demand, with Linux, and with the GPUs and local SSDs that the type has or was fitted with."""
    machine = find_type(cloud, machine_type) if isinstance(machine_type, str) else machine_type
    if machine is None:
        return Price(unknown=(str(machine_type),))
    price = _bare_machine(cloud, region, machine)
    if machine.accelerator:
        price += gpu_price(cloud, region, machine.accelerator, machine.gpus)
    if machine.name.endswith("-lssd"):
        own = f"local-ssd-{machine.family}"
        kind = own if own in price_list(cloud).rates["disks"] else "local-ssd"
        price += replace(disk_price(cloud, region, kind, machine.local_ssd_gb), estimated=True)
    elif machine.scratch_disks and not _comes_with_scratch_disks(cloud, machine):
        price += disk_price(cloud, region, "local-ssd", machine.local_ssd_gb)
    return price


def disk_price(
    cloud: Cloud,
    region: str,
    native_type: str,
    gb: float,
    iops: float | None = None,
    throughput: float | None = None,
) -> Price:
    prices = price_list(cloud)
    for name, rate in prices.rates["disks"].items():
        if name.casefold() == native_type.casefold():
            if "gb" in rate:
                provisioned = _provisioned(rate, "iops", iops, gb)
                provisioned += _provisioned(rate, "throughput", throughput, gb)
                return prices.in_region(gb * rate["gb"] + provisioned, name, region)
            if tiers := [usd for most_gb, usd in rate["tiers"] if gb <= most_gb]:
                return prices.in_region(tiers[0], name, region)
    return Price(unknown=(f"a {native_type} disk of {gb:g} GB",))


def gpu_price(cloud: Cloud, region: str, accelerator: str, count: int) -> Price:
    """For GPUs that are attached to a machine, and are not part of its type."""
    return _hourly(cloud, region, accelerator) * count


def address_price(cloud: Cloud, region: str) -> Price:
    return _hourly(cloud, region, "address")


def nat_price(cloud: Cloud, region: str, machines: int = _MOST_BILLED_NAT_MACHINES) -> Price:
    """One gateway, without its address. GCP bills by the machines that use it."""
    return _hourly(cloud, region, "nat") * (min(machines, _MOST_BILLED_NAT_MACHINES) if cloud == "gcp" else 1)


def balancer_price(cloud: Cloud, region: str, rules: int = 1) -> Price:
    """One load balancer, without its addresses. GCP and Azure bill by its ports."""
    further = 0 if cloud == "aws" else max(0, rules - _INCLUDED_RULES)
    return _hourly(cloud, region, "balancer") + _hourly(cloud, region, "further_rule") * further


def _hourly(cloud: Cloud, region: str, item: str) -> Price:
    prices = price_list(cloud)
    if usd := prices.rates["hourly"].get(item):
        return prices.in_region(usd * HOURS_A_MONTH, item, region)
    return Price(unknown=(item,))


def _bare_machine(cloud: Cloud, region: str, machine: MachineType) -> Price:
    if cloud == "azure" and "-" in machine.name:  # E8-2s_v5 is an E8s_v5 with six vCPUs switched off
        return machine_price(cloud, region, re.sub(r"-[0-9]+", "", machine.name)) + Price(estimated=True)
    prices = price_list(cloud)
    if usd := prices.rates.get("exceptions", {}).get(region, {}).get(machine.name):
        return Price(usd * HOURS_A_MONTH)
    family = prices.family_of(machine)
    if usd := prices.rates["types"].get(machine.name):
        return prices.in_region(usd * HOURS_A_MONTH, family, region)
    rates = prices.rates["families"].get(family)
    if not (rates and machine.deployable):
        return Price(unknown=(machine.name,))
    amounts = {"vcpu": machine.vcpus, "gib": machine.memory_gib, "gpu": machine.gpus}
    usd = sum(rate * amounts[unit] for unit, rate in rates.items())
    price = prices.in_region(usd * HOURS_A_MONTH, family, region)
    if "custom" in machine.name:
        extended = (f"the extended memory of {machine.name}",) if machine.name.endswith("-ext") else ()
        return price * _CUSTOM_PREMIUM + Price(estimated=True, unknown=extended)
    return price + Price(estimated="metal" in machine.name)  # which can cost a tenth more


def _comes_with_scratch_disks(cloud: Cloud, machine: MachineType) -> bool:
    plain = find_type(cloud, machine.name)
    return bool(plain and plain.scratch_disks)


def _provisioned(rate: dict[str, Any], what: str, asked: float | None, gb: float) -> float:
    free = rate.get(f"free_{what}", 0)
    if not asked and (default := rate.get(f"default_{what}")):
        asked = min(default["most"], free + default["each_gb"] * gb)
    return float(max(0, (asked or 0) - free) * rate.get(what, 0))
