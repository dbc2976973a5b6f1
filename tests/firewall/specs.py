"""Specs to ask about: generated ones, and one that is known to hold a bit of everything."""

from ipaddress import ip_network

from hypothesis import strategies as st

RICH = {
    "region": "frankfurt",
    "addresses": {"office": ["203.0.113.0/24", "203.0.113.128/25", "198.51.100.7"], "lab": "10.0.16.0/22"},
    "network": {
        "subnets": {"vault": {"cidr": "10.0.32.0/20", "access": "isolated"}},
        "allow": {"internet": 443, "office": "icmp"},
    },
    "defaults": {"allow": {"office": 22}},
    "instances": {
        "web": {"public": True, "allow": {"internet": [80, "80-90"], "app": "all", "old": 25}},
        "app": {"count": 2, "allow": {"self": ["udp/8472", "esp"], "web": 8080, "network": 9100}},
        "db": {
            "subnet": "vault",
            "allow": {"app": "5432-5433", "instances": "icmp", "lab": 53, "office": []},
        },
        "old": {"enabled": False},
    },
}

# One name begins another, and one reads like a machine of another.
_GROUPS = ["web", "web-api", "db", "app", "app-0x"]
_EXTRA_SUBNETS = {"dmz": "public", "data": "private", "vault": "isolated"}
_OUTSIDE = [
    "203.0.113.0/24",
    "203.0.113.0/25",
    "203.0.113.128/25",
    "203.0.113.9",
    "198.51.100.7",
    "10.0.0.0/8",
]

# Few enough that ranges often touch, overlap or hold one another.
_numbers = st.sampled_from([22, 1, 23, 24, 80, 81, 443, 8000, 8080, 65534, 65535])
_ranges = st.lists(_numbers, min_size=2, max_size=2, unique=True).map(lambda ends: f"{min(ends)}-{max(ends)}")
_entries = st.one_of(
    _numbers, _ranges, (_numbers | _ranges).map("udp/{}".format), st.sampled_from(["icmp", "esp", "all"])
)
_ports = st.lists(_entries, min_size=2, max_size=4) | _entries | st.lists(_entries, max_size=1)


def _rules(sources, at_least=0):
    return st.dictionaries(st.sampled_from(sources), _ports, min_size=at_least, max_size=4)


def _some(**fields):
    return st.fixed_dictionaries({}, optional=fields)


@st.composite
def _group(draw, sources):
    place = draw(st.sampled_from(["public", "private", *_EXTRA_SUBNETS]))
    fields = {"subnet": place} if place in _EXTRA_SUBNETS else {}
    if _EXTRA_SUBNETS.get(place, place) == "public":
        fields["public"], sources = True, ["internet", *sources]
    presence = draw(
        st.sampled_from([{}, {"count": 1}, {"count": 2}, {"count": 3}, {"count": 0}, {"enabled": False}])
    )
    return fields | presence | {"allow": draw(_rules(sources, at_least=1))}


@st.composite
def specs(draw, mutual=True):
    """Without `mutual`, a group names only itself and the groups before it, as Python calls must."""
    cidr = ip_network(draw(st.sampled_from(["10.0.0.0/16", "172.20.0.0/16", "192.168.64.0/18"])))
    sixteenths = [str(each) for each in cidr.subnets(prefixlen_diff=4)]
    ranges = st.sampled_from([*_OUTSIDE, *sixteenths[:3], "0.0.0.0/0"])
    addresses = {name: draw(st.lists(ranges, min_size=1, max_size=3) | ranges) for name in ("office", "vpn")}
    names = draw(st.lists(st.sampled_from(_GROUPS), min_size=3, max_size=4, unique=True))
    common = ["self", "instances", "network", *addresses]
    shared = [*names, *common] if mutual else common
    instances = {
        name: draw(_group([*(names if mutual else names[: index + 1]), *common]))
        for index, name in enumerate(names)
    }
    subnets = {
        name: {"cidr": sixteenths[2 + index], "access": access}
        for index, (name, access) in enumerate(_EXTRA_SUBNETS.items())
        if any(group.get("subnet") == name for group in instances.values())
    }
    nat = st.sampled_from(["none", "per-zone", "single"])
    network = draw(_some(nat=nat)) | {"allow": draw(_rules(["internet", *shared]))}
    return {
        "region": "frankfurt",
        "addresses": addresses,
        "network": {"cidr": str(cidr), "subnets": subnets} | network,
        "defaults": draw(_some(allow=_rules(shared), count=st.just(2))),
        "instances": instances,
    }
