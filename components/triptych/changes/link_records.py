"""What a network's record says of its VPN and the links of that."""

from collections.abc import Mapping
from typing import Any

from triptych.changes.record_values import known_text
from triptych.plan.model import NetworkPlan
from triptych.plan.network.vpn import Link


def live_links(network: NetworkPlan) -> list[Link]:
    """Lists the links that have tunnels."""
    return [link for link in network.vpn.links if link.gateways] if network.vpn else []


def vpn_record(network: NetworkPlan) -> Mapping[str, Any]:
    """Returns the keys that the VPN adds to the network's record, which are none if there is no VPN."""
    if not (vpn := network.vpn):
        return {}
    live = live_links(network)
    links = {link.name: link_record(link) for link in live}
    return {
        "vpn": {"asn": vpn.asn, "cidr": str(vpn.cidr), "links": links},
        **({"linkRanges": {link.name: str(link.cidr) for link in live}} if live else {}),
    }


def link_record(link: Link) -> dict[str, str]:
    """Gives the fields that all of a link's tunnels depend on, but for its key."""
    gateways = " ".join(map(known_text, link.gateways))
    return {"cloud": link.cloud, "asn": str(link.asn), "slot": str(link.slot), "gateways": gateways}
