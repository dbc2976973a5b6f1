"""Keeps fixed addresses usable and apart, and subnets from overflowing."""

from collections import Counter
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network

from triptych.catalog import Region, Zone
from triptych.core.errors import Refusal
from triptych.plan.model import ZONE_SLICE_BITS, BalancerPlan, GroupPlan, Holder, Subnet
from triptych.plan.names import balancer_holder, group_of
from triptych.spec.report import Report

_CIDR = ("network", "cidr")
# Each cloud keeps some of these in a subnet. All are refused everywhere, so that a description can move.
_FIRST_RESERVED, _LAST_RESERVED = 4, 2


@dataclass(frozen=True, kw_only=True)
class AddressDriver:
    """How a cloud hands out addresses."""


class AddressBook:
    def __init__(self, region: Region) -> None:
        self._cloud, self._zones = region.cloud, len(region.zones)
        self._taken: Counter[IPv4Network] = Counter()
        self._holders: dict[str, str] = {}
        self._fixed: dict[str, dict[Holder, IPv4Address]] = {}

    def copy(self) -> "AddressBook":
        twin = copy(self)
        twin._taken, twin._holders = self._taken.copy(), self._holders.copy()
        twin._fixed = {subnet: machines.copy() for subnet, machines in self._fixed.items()}
        return twin

    def fixed_in(self, subnet: Subnet) -> tuple[Holder, ...]:
        return tuple(self._fixed.get(subnet.name, ()))

    def awaited_by(
        self, balancer: BalancerPlan, balancers: Iterable[BalancerPlan], report: Report
    ) -> tuple[Holder, ...]:
        """The fixed addresses that must be taken before the cloud gives this balancer one."""
        subnet = balancer.subnet
        if not subnet:
            return ()
        if balancer.private_ip:  # on AWS it still takes a free one in each other zone
            return tuple(
                each for each in self.fixed_in(subnet) if self._cloud == "aws" and not each.is_balancer
            )
        if self._cloud != "azure":
            return self.fixed_in(subnet)
        # An interface waits for the balancers whose pools it joins, so they cannot wait for it. Azure hands out
        # the lowest free address, which is safe as long as those are not spoken for.
        unfixed = [each for each in balancers if each.subnet and not each.private_ip]
        behind = {each.group for each in unfixed}
        fixed = self._fixed.get(subnet.name, {})
        later = {holder for holder in fixed if not holder.is_balancer and group_of(holder.name) in behind}
        lowest = sum(each.subnet == subnet for each in unfixed) + len(fixed) - len(later) + _FIRST_RESERVED
        for holder in sorted(later):
            if subnet.cidr and int(fixed[holder]) - int(subnet.cidr[0]) < lowest:
                message = (
                    f"Azure would give this load balancer {fixed[holder]} before {holder.name} could take it"
                )
                report.add(
                    ("loadBalancers", balancer.name), message, "Give the load balancer a `privateIp` too."
                )
        return tuple(holder for holder in fixed if holder not in later)

    def add_group(self, group: GroupPlan, report: Report) -> None:
        path, subnet = ("instances", group.name), group.subnet
        with report.at(*path, "count", given=[_CIDR]):
            for zone, count in Counter(machine.zone for machine in group.machines).items():
                self._take(subnet, zone, count)
        with report.at(
            *path, "privateIp", given=[_CIDR, (*path, "zone"), (*path, "subnet"), (*path, "public")]
        ):
            for machine in group.machines:
                if machine.private_ip:
                    _check_usable(machine.private_ip, machine.name, subnet, machine.zone, self._zones)
                    self._hold(str(machine.private_ip), machine.name)
                    self._fixed.setdefault(subnet.name, {})[Holder(machine.name)] = machine.private_ip
        with report.at(*path, "publicIp"):
            for machine in group.machines:
                if isinstance(machine.owned_ip, str):
                    self._hold(machine.owned_ip, machine.name)

    def add_balancer(self, balancer: BalancerPlan, report: Report) -> None:
        with report.at("loadBalancers", balancer.name, "privateIp", given=[_CIDR]):
            if balancer.private_ip and balancer.subnet:
                holder = balancer_holder(balancer.name)
                _check_usable(balancer.private_ip, holder, balancer.subnet, None, self._zones)
                self._hold(str(balancer.private_ip), holder)
                fixed = self._fixed.setdefault(balancer.subnet.name, {})
                fixed[Holder(balancer.label, is_balancer=True)] = balancer.private_ip

    def _hold(self, address: str, holder: str) -> None:
        if (first := self._holders.setdefault(address.lower(), holder)) != holder:
            raise Refusal(f"{holder} and {first} would both have {address}", "Give one of them another.")

    def _take(self, subnet: Subnet, zone: Zone | None, count: int) -> None:
        if subnet.existing or not subnet.cidr:
            return
        block = subnet.slice(zone) if zone and self._cloud == "aws" else subnet.cidr
        self._taken[block] += count
        # AWS and Azure keep five addresses and GCP four; on AWS a NAT gateway takes one more.
        kept = {"aws": 5 + (subnet.access == "public"), "gcp": 4, "azure": 5}[self._cloud]
        if self._taken[block] > (room := block.num_addresses - kept):
            message = f"the machines do not fit in {block} of the subnet '{subnet.name}', which holds {room}"
            raise Refusal(message, "Use a larger subnet.")


def slice_number(subnet: Subnet, address: IPv4Address) -> int:
    """The zone whose quarter of the subnet holds the address."""
    assert subnet.cidr
    return next(n for n, part in enumerate(subnet.cidr.subnets(ZONE_SLICE_BITS), 1) if address in part)


def _check_usable(address: IPv4Address, holder: str, subnet: Subnet, zone: Zone | None, zones: int) -> None:
    if not subnet.cidr:
        return
    if address not in subnet.cidr:
        usable = subnet.slice(zone) if zone and not subnet.existing else subnet.cidr
        message = f"{holder} would have {address}, outside its subnet '{subnet.name}' ({subnet.cidr})"
        raise Refusal(message, f"Use an address in {usable}.")
    block = subnet.cidr
    if not subnet.existing:
        number = slice_number(subnet, address)
        block = subnet.slice(Zone(number, ""))
        if zone and zone.number != number:
            message = (
                f"{holder} is in zone {zone.number}, but {address} is in zone {number}'s part of the subnet"
            )
            pin = f"Pin the group with `zone: {number}`. " if number <= zones else ""
            remedy = (
                f"{pin}`replicas.{holder}.privateIp` can give it one in {subnet.slice(zone)}."
                " With no `privateIp`, a deployed machine keeps its address too."
            )
            raise Refusal(message, remedy)
    if not _FIRST_RESERVED <= int(address) - int(block[0]) < block.num_addresses - _LAST_RESERVED:
        message = f"{holder} would have {address}, which the clouds keep for themselves"
        raise Refusal(
            message, f"Leave out the first {_FIRST_RESERVED} and the last {_LAST_RESERVED} of {block}."
        )
