"""Decides a network's region, subnets and NAT."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from ipaddress import IPv4Network
from itertools import pairwise

from triptych.catalog import Region, find_region
from triptych.errors import Refusal
from triptych.plan.model import ZONE_SLICE_BITS, GroupPlan, NetworkPlan, Subnet
from triptych.plan.names import name_prefix
from triptych.plan.tags import plan_tags
from triptych.spec.document import Entry
from triptych.spec.models import NetworkSpec, Spec, SubnetSpec
from triptych.spec.report import Report
from triptych.spec.stack_file import PROVIDER_REGION_KEYS, Source

_BUILT_IN_SUBNETS = ("public", "private")
_UNUSABLE = [IPv4Network(cidr) for cidr in ("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/3")]
_CIDR = ("network", "cidr")


def plan_network(name: str, owner: str, spec: Spec, source: Source, report: Report) -> NetworkPlan:
    """`owner` tells apart the networks of one stack."""
    region = _region(spec, source.provider_config, report)
    with report.at(*_CIDR):
        _check_range(spec.network.cidr, 16 if spec.cloud == "aws" else 8, 26 if spec.cloud == "aws" else 29)
    network = NetworkPlan(
        name=name,
        region=region,
        name_prefix=spec.name_prefix or name_prefix(source.project, source.stack, owner),
        cidr=spec.network.cidr,
        subnets=_subnets(spec, report),
        nat=spec.network.nat or "undecided",
        flow_logs=spec.network.flow_logs,
        user_tags=plan_tags({}, spec.tags, spec.cloud, ("tags",), report, on_logs=spec.network.flow_logs),
    )
    if network.cloud == "aws" and f"{network.name_prefix}-".startswith("sg-"):
        report.add(
            ("namePrefix",), "AWS keeps names that start with 'sg-' for itself", "Choose another prefix."
        )
    _check_nat(network, report)
    return network


def make_room(
    network: NetworkPlan, group: GroupPlan, taken: Counter[IPv4Network], report: Report
) -> NetworkPlan:
    """Checks that the machines fit, and turns NAT on if one needs it."""
    zones = Counter(machine.zone for machine in group.machines)
    for zone, count in zones.items():
        block = group.subnet.slice(zone) if zone and network.cloud == "aws" else group.subnet.cidr
        taken[block] += count
        # AWS and Azure keep five addresses and GCP four; on AWS a NAT gateway takes one more.
        room = block.num_addresses - {"aws": 5 + group.public, "gcp": 4, "azure": 5}[network.cloud]
        if taken[block] > room:
            message = (
                f"the machines do not fit in {block} of the subnet '{group.subnet.name}', which holds {room}"
            )
            report.add(("instances", group.name, "count"), message, "Use a larger subnet.", given=[_CIDR])
            break
    if network.nat == "undecided" and group.machines and group.subnet.access == "private":
        network = replace(network, nat="single")
        _check_nat(network, report)
    return network


def _region(spec: Spec, provider_config: Mapping[str, Entry], report: Report) -> Region:
    key = PROVIDER_REGION_KEYS[spec.cloud]
    configured = provider_config.get(key)
    regions: list[Region] = []
    for name, where in (
        (spec.region, ("region",)),
        (configured and configured.value, configured and configured.origin),
    ):
        try:
            regions += [find_region(spec.cloud, str(name))] if name else []
        except Refusal as refusal:
            report.add(where or (), refusal.message, refusal.remedy)
            report.discard(("region",))
    if not regions:
        report.add(
            ("region",), "no region is chosen", f"Add `region: frankfurt`, or set {key}.", given=[("region",)]
        )
        report.discard(("region",))
        return find_region(spec.cloud, "virginia")  # only so that the rest can be checked too
    if regions[0] != regions[-1]:
        message = f"the region is {regions[0].name}, but {key} is {regions[-1].name}"
        report.add(("region",), message, "Make them agree, or remove one.")
    return regions[0]


def _subnets(spec: Spec, report: Report) -> dict[str, Subnet]:
    declared = dict.fromkeys(_BUILT_IN_SUBNETS, SubnetSpec(cidr=None, access=None)) | spec.network.subnets
    subnets = {}
    for name, subnet in sorted(declared.items()):
        path = ("network", "subnets", name, "cidr")
        with report.at(*(path if name in spec.network.subnets else _CIDR), given=[_CIDR, path]):
            if subnet:
                cidr = subnet.cidr or _sixteenth(spec.network, name, declared)
                if not cidr.subnet_of(spec.network.cidr):
                    raise Refusal(
                        f"{cidr} is outside the network, {spec.network.cidr}", "Choose a range inside it."
                    )
                # On AWS each zone's slice is a subnet of its own, and none may be smaller than /28.
                _check_range(cidr, 8, 28 - ZONE_SLICE_BITS if spec.cloud == "aws" else 29)
                subnets[name] = Subnet(
                    name, cidr, subnet.access or ("public" if name == "public" else "private")
                )
    for pair in pairwise(sorted(subnets.values(), key=lambda subnet: subnet.cidr)):
        first, second = sorted(pair, key=lambda subnet: subnet.name not in _BUILT_IN_SUBNETS)
        if first.cidr.overlaps(second.cidr):
            blamed = second if second.name in spec.network.subnets else first
            message = f"'{second.name}' ({second.cidr}) overlaps '{first.name}' ({first.cidr})"
            remedy = _free_range(spec.network, declared)
            report.add(("network", "subnets", blamed.name, "cidr"), message, remedy, given=[_CIDR])
    return subnets


def _sixteenth(network: NetworkSpec, name: str, declared: Mapping[str, SubnetSpec | None]) -> IPv4Network:
    if name not in _BUILT_IN_SUBNETS:
        raise Refusal(
            "a further subnet states its cidr, so that it never moves", _free_range(network, declared)
        )
    return _sixteenths(network)[_BUILT_IN_SUBNETS.index(name)]


def _sixteenths(network: NetworkSpec) -> list[IPv4Network]:
    return list(network.cidr.subnets(min(4, 32 - network.cidr.prefixlen)))


def _free_range(network: NetworkSpec, declared: Mapping[str, SubnetSpec | None]) -> str:
    taken = [subnet.cidr for subnet in declared.values() if subnet and subnet.cidr]
    spare = _sixteenths(network)[len(_BUILT_IN_SUBNETS) :]
    free = next((cidr for cidr in spare if not any(map(cidr.overlaps, taken))), None)
    return f"This range is free: `cidr: {free}`." if free else f"Choose a free range inside {network.cidr}."


def _check_range(cidr: IPv4Network, widest: int, narrowest: int) -> None:
    if not widest <= cidr.prefixlen <= narrowest:
        problem = "large" if cidr.prefixlen < widest else "small"
        remedy = f"Use a network from /{widest} to /22, or state subnets no smaller than /{narrowest}."
        raise Refusal(f"{cidr} is too {problem} on this cloud", remedy)
    if any(map(cidr.overlaps, _UNUSABLE)):
        raise Refusal(f"{cidr} is a reserved range", "Use a private one, such as 10.0.0.0/16.")


def _check_nat(network: NetworkPlan, report: Report) -> None:
    path = ("network", "nat")
    if network.nat == "per-zone" and not network.region.zones:
        report.add(path, f"{network.region.name} has no zones", "Use `nat: single`.")
    host = network.subnets.get("public")
    if network.cloud == "aws" and network.nat_subnets and not (host and host.access == "public"):
        remedy = "Keep that subnet and its public access, or set `nat: none`."
        given = [_CIDR, ("network", "subnets", "public", "cidr")]
        report.add(
            ("network", "subnets", "public"), "on AWS, NAT lives in the subnet 'public'", remedy, given
        )
