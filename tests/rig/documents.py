"""Walks and merges JSON documents, and finds free addresses among them."""

from ipaddress import IPv4Network
from itertools import islice

from tests.rig.loopback import ApiError

_PUBLIC_RANGE = "203.0.113.0/24"  # set aside for documentation
_RESERVED_HOSTS = 3  # Azure and AWS keep the first three of a subnet, and GCP the first


def strings(document):
    if isinstance(document, str):
        yield document
    elif isinstance(document, dict | list):
        for value in document.values() if isinstance(document, dict) else document:
            yield from strings(value)


def merge_patch(document, patch):
    """RFC 7386, which PATCH follows on both GCP and Azure."""
    if not isinstance(patch, dict):
        return patch
    old = document if isinstance(document, dict) else {}
    merged = old | {name: merge_patch(old.get(name), value) for name, value in patch.items()}
    return {name: value for name, value in merged.items() if value is not None}


def free_address(documents, cidr=_PUBLIC_RANGE):
    """The lowest address in a range that none of the documents mentions."""
    taken = set(strings(documents))
    for address in map(str, islice(IPv4Network(cidr).hosts(), _RESERVED_HOSTS, None)):
        if address not in taken:
            return address
    raise ApiError(400, "AddressesExhausted", f"{cidr} is full")
