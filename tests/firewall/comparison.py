"""Chooses the questions, and lists where a stack's answers differ from its spec's."""

from ipaddress import ip_address

from tests.firewall.evaluators import EVALUATORS
from tests.firewall.reference import Reference
from tests.firewall.traffic import LAST_PORT, OPEN_INTERNET, PROTOCOLS, Host, Packet

_WITH_PORTS = (PROTOCOLS["tcp"], PROTOCOLS["udp"])
_SHOWN = 10


def assert_agrees(spec, stack):
    found = differences(spec, stack)
    assert not found, "\n".join([f"{len(found)} differences on {stack.cloud}:", *found[:_SHOWN]])


def differences(spec, stack):
    reference, evaluator = Reference(spec), EVALUATORS[stack.cloud](stack)
    if evaluator.machines.keys() != reference.group_of.keys():
        return [f"wrong machines: {sorted(evaluator.machines)}"]
    found = [f"refused: {refusal}" for refusal in evaluator.refusals()]
    packets, sources = probes(reference), senders(reference, evaluator.hosts.values())
    # Only TCP and UDP are asked to leave, because Azure's NAT gateway carries nothing else.
    outgoing = {packet for packet in packets if packet.protocol in _WITH_PORTS}
    for machine, host in evaluator.hosts.items():
        if host.address not in reference.subnet_range(machine):
            found.append(f"wrong subnet: {machine} is at {host.address}")
        if evaluator.is_public(machine) != reference.is_public(machine):
            found.append(f"{'not public' if reference.is_public(machine) else 'public'}: {machine}")
        promised = outgoing if reference.has_way_out(machine) else set()
        found += _compare(f"{machine} to the internet", promised, evaluator.leaving(machine, outgoing))
        for source in sources:
            if source != host:  # no firewall sees what a machine sends to itself
                promised = reference.passing(source, machine, packets)
                found += _compare(
                    f"{source} to {machine}", promised, evaluator.passing(source, machine, packets)
                )
    return found


def probes(reference):
    """Both ends of every range and their neighbours, on TCP and UDP alike, and the other protocols."""
    ends = {1, 22, 3389, LAST_PORT}
    for machine in reference.group_of:
        ends.update(end for _, (_, *ports) in reference.grants(machine) for end in ports)
    ports = {port for end in ends for port in (end - 1, end, end + 1) if 1 <= port <= LAST_PORT}
    return {
        *(Packet(protocol, port) for protocol in _WITH_PORTS for port in ports),
        *(Packet(PROTOCOLS["icmp"], kind) for kind in (0, 3, 8)),
        *(Packet(PROTOCOLS[name], 0) for name in ("esp", "ah", "gre")),
    }


def senders(reference, machines):
    """Every machine, a stranger beside each, both ends of every range and their neighbours, and the internet."""
    numbers = {int(OPEN_INTERNET.address)} | {int(each.address) + 1 for each in machines}
    for cidr in [reference.cidr, *(each for ranges in reference.ranges.values() for each in ranges)]:
        first, last = int(cidr[0]), int(cidr[-1])
        numbers |= {first - 1, first, last, last + 1}
    strangers = {ip_address(each) for each in numbers if 0 <= each < 2**32} - {
        each.address for each in machines
    }
    return [*machines, *map(Host, sorted(strangers))]


def _compare(path, promised, actual):
    faults = {"open": actual - promised, "closed": promised - actual}
    return [f"{fault}: {path}, such as {min(packets)}" for fault, packets in faults.items() if packets]
