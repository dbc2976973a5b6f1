"""What every cloud asks of a subnet's range."""

from collections.abc import Callable
from ipaddress import ip_network

from triptych.sandbox.provider.draft import Draft, require
from triptych.sandbox.provider.values import MASK, Properties


def refuse_overlap(draft: Draft, network_id: str, range_of: Callable[[Properties], str | None]) -> None:
    """`range_of` finds a subnet's range in its inputs."""
    if not (own := range_of(draft.inputs)):
        return
    for other in draft.cloud.users(network_id, draft.kind):
        theirs = range_of(other.inputs)
        if other.id != draft.id and theirs and theirs != MASK:
            require(
                not ip_network(own).overlaps(ip_network(theirs)), f"{own} overlaps {theirs} of {other.id}"
            )
