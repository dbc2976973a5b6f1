"""What `check` notes on Azure."""

from collections.abc import Iterator, Sequence

from triptych.plan.model import GroupPlan, NetworkPlan
from triptych.plan.notes import NoteDriver, hairpin_notes, note


def _on_network(network: NetworkPlan, groups: Sequence[GroupPlan]) -> Iterator[str]:
    balancers = [balancer for group in groups for balancer in group.balancers]
    yield from note(
        "On Azure a load balancer's clients can also reach its ports on the machines' own addresses",
        balancers,
    )
    yield from note(
        "With no healthy machine, a load balancer on Azure sends to none, unlike AWS's and GCP's", balancers
    )
    yield from hairpin_notes(groups, "drops a connection that comes back to its sender")
    spot = [group for group in groups if group.spot]
    yield from note("An interrupted spot machine stays stopped, where AWS would start it again", spot)
    spread = [group for group in groups if group.spread]
    yield from note("Azure spreads machines as far as it can, and does not fail when it cannot", spread)
    behind_nat = [group for group in groups if group.subnet in network.nat_subnets]
    yield from note("Azure's NAT carries only TCP and UDP, so these cannot ping the internet", behind_nat)
    with_roles = [group for group in groups if group.roles]
    yield from note("A new role can take ten minutes to work on Azure, so user data must retry", with_roles)
    yield from note("Tags do not reach boot disks on Azure", [group for group in groups if group.user_tags])


NOTES = NoteDriver(on_stack=lambda plans: (), on_network=_on_network)
