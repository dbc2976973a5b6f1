"""What a reader of `check` should know: where this description meets a default quota, or a cloud's own ways.

Nothing here is refused, because an account's quotas cannot be seen and the differences are the clouds' own.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from triptych.core.errors import first_few
from triptych.plan.boot.account_notes import account_notes
from triptych.plan.model import BalancerPlan, GroupPlan, NetworkPlan, Plan

# From the Amazon VPC and IAM quotas. Older accounts have 50 routes to a table.
_AWS_ELASTIC_IPS = 5
_AWS_VPCS = 5
_AWS_ROUTES = 50
_AWS_POLICIES_OF_A_ROLE = 10
_MOST_NAMED = 3


def notes_on(plans: Sequence[Plan]) -> list[str]:
    """A sentence or two for each, about all the networks of one stack."""
    notes = list(_aws_regional_quotas(plans))
    for plan in plans:
        if plan.network:
            groups = [group for group in plan.groups if group.machines]
            notes += _without_a_group(plan)
            notes += _quotas(plan.network, groups)
            notes += _balancers(plan.network, groups)
            notes += _machines(plan.network, groups)
            for group in groups:
                notes += account_notes(group, plan.cloud)
    return list(dict.fromkeys(notes))


def _aws_regional_quotas(plans: Sequence[Plan]) -> Iterator[str]:
    addresses, networks = Counter[str](), Counter[str]()
    for plan in plans:
        if plan.cloud != "aws" or not (network := plan.network):
            continue
        region = network.region.name
        public = [machine for group in plan.groups if group.public for machine in group.machines]
        addresses[region] += sum(not machine.owned_ip for machine in public)
        if network.nat_subnets:
            addresses[region] += len(network.zone_cycle) if network.nat == "per-zone" else 1
        if not network.existing:
            networks[region] += 1
    for what, counts, quota in (("Elastic IPs", addresses, _AWS_ELASTIC_IPS), ("VPCs", networks, _AWS_VPCS)):
        for region, count in counts.items():
            if count > quota:
                yield f"This takes {count:,} {what} in {region}, and AWS's default quota is {quota}."


def _without_a_group(plan: Plan) -> Iterator[str]:
    """A Python program may make a balancer first, and then never its group."""
    groups = {group.name for group in plan.groups}
    for balancer in plan.balancers:
        if balancer.group not in groups:
            yield f"The load balancer '{balancer.name}' leads to no group '{balancer.group}'."


def _quotas(network: NetworkPlan, groups: Sequence[GroupPlan]) -> Iterator[str]:
    if with_gpus := [group for group in groups if any(each.gpus for each in group.type_counts)]:
        yield f"GPUs have a quota of their own, which often starts at zero: {_names(with_gpus)}."
    if network.cloud != "aws":
        return
    if (routes := len(network.routes)) >= _AWS_ROUTES:
        yield f"A route table holds {routes} of your routes, and an account's quota may be {_AWS_ROUTES}."
    for group in groups:
        if len(group.roles) > _AWS_POLICIES_OF_A_ROLE:
            yield f"'{group.name}' has {len(group.roles)} roles, and AWS's default quota is {_AWS_POLICIES_OF_A_ROLE}."


def _balancers(network: NetworkPlan, groups: Sequence[GroupPlan]) -> Iterator[str]:
    balanced = [(balancer, group) for group in groups for balancer in group.balancers]
    if not balanced:
        return
    names = _names(balancer for balancer, _ in balanced)
    if network.cloud == "azure":
        yield (
            f"On Azure a load balancer's clients can also reach its ports on the machines' own addresses: {names}."
        )
        yield f"With no healthy machine, a load balancer on Azure sends to none, unlike AWS's and GCP's: {names}."
    else:
        yield f"With no healthy machine, a load balancer sends to all of them, unlike Azure's: {names}."
    for balancer, group in balanced:
        if _admits_its_own_group(balancer, group):
            outcome = "drops a connection that comes back to its sender"
            if network.cloud == "gcp":
                outcome = "always answers it from the sender itself"
            yield f"'{group.name}' cannot rely on reaching itself through '{balancer.name}': the cloud {outcome}."


def _admits_its_own_group(balancer: BalancerPlan, group: GroupPlan) -> bool:
    return any(rule.group == group.name or rule.source in ("instances", "network") for rule in balancer.rules)


def _machines(network: NetworkPlan, groups: Sequence[GroupPlan]) -> Iterator[str]:
    if network.cloud != "aws" and (spot := [group for group in groups if group.spot]):
        yield f"An interrupted spot machine stays stopped, where AWS would start it again: {_names(spot)}."
    if network.cloud != "azure":
        return
    if spread := [group for group in groups if group.spread]:
        yield f"Azure spreads machines as far as it can, and does not fail when it cannot: {_names(spread)}."
    if behind_nat := [group for group in groups if group.subnet in network.nat_subnets]:
        yield f"Azure's NAT carries only TCP and UDP, so these cannot ping the internet: {_names(behind_nat)}."
    if with_roles := [group for group in groups if group.roles]:
        yield f"A new role can take ten minutes to work on Azure, so user data must retry: {_names(with_roles)}."
    if tagged := [group for group in groups if group.user_tags]:
        yield f"Tags do not reach boot disks on Azure: {_names(tagged)}."


def _names(parts: Iterable[GroupPlan | BalancerPlan]) -> str:
    return first_few([part.name for part in parts], _MOST_NAMED)
