"""What users may look for and Triptych leaves out, because it would not mean the same on each cloud."""

import re
from collections.abc import Mapping
from typing import TypeVar

from triptych.core.errors import Refusal
from triptych.spec.report import KeyPath

T = TypeVar("T")

_HTTPS = Refusal(
    "Triptych manages no certificates, because not every cloud's load balancer can request one",
    "Pass port 443 through to the machines, and have them get a certificate, as Caddy or certbot do.",
)
_SCHEDULES = Refusal(
    "Triptych neither stops machines nor starts them on a schedule, because not every cloud's provider can",
    "Use the cloud's own scheduler. For a group with no volumes, `count: 0` deletes the machines until you"
    " raise it again.",
)
WINDOWS = Refusal(
    "Triptych runs only Linux, because logins, user data and disks differ on each cloud's Windows",
    "Make the machine with the provider's own resource, beside `triptych.program()` and in its network.",
)
_EGRESS = Refusal(
    "Triptych has no outbound rules: egress is open wherever the subnet has a way out",
    "To close it, put the group in a subnet with `access: isolated`. To filter it, lead `network.routes` through"
    " a machine with `forwarding`.",
)
_DENY = Refusal(
    "Triptych has no rules that deny, because not every cloud's firewall has them",
    "Inbound is closed already. Narrow the sources under `allow`.",
)
_LAYER_7 = Refusal(
    "Triptych's load balancers pass connections on, and do not read HTTP",
    "Route, redirect or filter on the machines, as nginx or Caddy do.",
)
_SERVICES = Refusal(
    "Triptych makes networks and machines, and no managed services, because those differ on each cloud",
    "Add the provider's own resource in `__main__.py`. `triptych.program()` returns the network and the groups"
    " that it needs.",
)
_HTTPS_KEYS = {r"(managed|ssl|tls)?cert(ificate)?s?(arn)?|https|ssl|tls|acm|letsencrypt": _HTTPS}
_RULE_KEYS = {r"(egress|outbound)(rules)?": _EGRESS, r"deny|block": _DENY}
_REASONS = {
    "top": {
        r"(database|db|bucket|queue|function|cache|cluster|container)s?|rds|s3|sql|redis|kubernetes|cdn": _SERVICES,
        **_HTTPS_KEYS,
        **_RULE_KEYS,
    },
    "network": _RULE_KEYS,
    "group": {
        r"(auto|start|stop|shutdown)?schedules?|stopped|autostop|(auto)?shutdown": _SCHEDULES,
        "windows": WINDOWS,
        **_HTTPS_KEYS,
        **_RULE_KEYS,
    },
    "balancer": {r"(path|host|route|redirect)s?|routing|waf|cookies?": _LAYER_7, **_HTTPS_KEYS, **_RULE_KEYS},
}


def place_of(path: KeyPath) -> str | None:
    """Names the kind of map that holds a key. Further in, a word means something else, as `schedule` does."""
    match path:
        case (_,):
            return "top"
        case ("network", _):
            return "network"
        case ("defaults", _) | ("instances", _, _):
            return "group"
        case ("loadBalancers", _, _):
            return "balancer"
    return None


def why_left_out(place: str, key: str) -> Refusal | None:
    """Explains an unknown key, if it asks for one of these."""
    return find_key(_REASONS[place], key)


def find_key(by_pattern: Mapping[str, T], key: str) -> T | None:
    """Looks a key up whatever its case, and its hyphens or underscores."""
    word = re.sub(r"[_-]", "", key).lower()
    return next((found for pattern, found in by_pattern.items() if re.fullmatch(pattern, word)), None)
