"""Notices that the key of a VPN link has changed. No record can tell, since a record must give no secret away."""

from collections.abc import Mapping
from functools import partial
from hashlib import sha256
from typing import Any

import pulumi

from triptych.changes.connections import link_outage
from triptych.changes.link_records import live_links
from triptych.engine.announcements import announce_outages
from triptych.engine.registrar import Registrar
from triptych.plan.model import NetworkPlan

LINK_KEYS = "linkKeys"
"""The output in which a network keeps, as secrets, a digest of the key of each link that has tunnels."""


def watch_link_keys(
    registrar: Registrar, network: NetworkPlan, deployed: Mapping[str, str]
) -> dict[str, Any]:
    """Announces the links whose keys differ from the `deployed` digests, and returns the network's output."""

    def compare(link: str, key: str) -> str:
        found = sha256(key.encode()).hexdigest()
        if deployed.get(link, found) != found:
            announce_outages(dict([link_outage(link, ["secret"])]))
        return found

    links = live_links(network)
    keys = {link.name: pulumi.Output.secret(registrar.resolve(link.tunnels[0].key)) for link in links}
    digests = {name: key.apply(partial(compare, name)) for name, key in keys.items()}
    return {LINK_KEYS: digests} if digests else {}
