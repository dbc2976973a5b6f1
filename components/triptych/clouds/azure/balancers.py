"""A Standard load balancer. Its parts are inline, so an edit is one update; interfaces join its pool themselves."""

from collections.abc import Iterator
from ipaddress import IPv4Network, collapse_addresses

from triptych.clouds.azure import azure
from triptych.clouds.azure.keys import POOL, balancer_key, future_id, holder_key, resource_group, subnet_id
from triptych.clouds.azure.network import public_ip_args
from triptych.core.errors import Refusal
from triptych.core.expressions import Fact
from triptych.core.graph import Key, Node, key
from triptych.plan.balancers import BalancerDriver
from triptych.plan.model import PROBE_SECONDS, PROBES_TO_DECIDE, BalancerPlan, GroupPlan, NetworkPlan
from triptych.plan.network.firewall import ANYWHERE
from triptych.plan.network.ranges import PRIVATE

_FRONT = "front"
_PROBE = "health"


def balancer_nodes(network: NetworkPlan, balancer: BalancerPlan, group: GroupPlan | None) -> Iterator[Node]:
    lb, address = balancer_key(balancer), key(azure.network.PublicIPAddress, balancer.label)
    host, tags, health = Fact("host", balancer.name), balancer.tags(network), balancer.health
    private_ip = lb.ref("frontend_ip_configurations", 0, "private_ip_address")
    if balancer.public:
        args = public_ip_args(network, address.name, "Standard", tags, zonal=True)
        yield Node(address, args, outputs={host: address.ref("ip_address")})
    yield Node(
        lb,
        azure.network.LoadBalancerArgs(
            load_balancer_name=network.physical(lb.name),
            resource_group_name=resource_group(network),
            location=network.region.name,
            sku=azure.network.LoadBalancerSkuArgs(name="Standard"),
            frontend_ip_configurations=[_frontend(network, balancer, address)],
            backend_address_pools=[azure.network.BackendAddressPoolArgs(name=POOL)],
            probes=[
                azure.network.ProbeArgs(
                    name=_PROBE,
                    protocol=health.protocol.capitalize(),
                    port=health.port,
                    request_path=health.path,
                    interval_in_seconds=PROBE_SECONDS,
                    # An HTTP status other than 200 marks a machine unhealthy at once, whatever this says.
                    probe_threshold=PROBES_TO_DECIDE,
                )
            ],
            load_balancing_rules=list(_rules(network, balancer)),
            tags=tags,
        ),
        after=list(map(holder_key, balancer.after_addresses)),
        outputs={Fact("balancer", balancer.name): lb.ref()} | ({} if balancer.public else {host: private_ip}),
    )


def _frontend(
    network: NetworkPlan, balancer: BalancerPlan, address: Key
) -> "azure.network.FrontendIPConfigurationArgs":
    if not balancer.subnet:
        public = azure.network.PublicIPAddressArgs(id=address.ref())
        return azure.network.FrontendIPConfigurationArgs(name=_FRONT, public_ip_address=public)
    return azure.network.FrontendIPConfigurationArgs(
        name=_FRONT,
        subnet=azure.network.SubnetArgs(id=subnet_id(network, balancer.subnet)),
        private_ip_allocation_method="Static" if balancer.private_ip else "Dynamic",
        private_ip_address=str(balancer.private_ip) if balancer.private_ip else None,
        zones=[zone.name for zone in network.region.zones] or None,
    )


def _rules(network: NetworkPlan, balancer: BalancerPlan) -> "Iterator[azure.network.LoadBalancingRuleArgs]":
    def part(path: str) -> "azure.network.SubResourceArgs":
        """Refers to another part of the load balancer, by the id that it will have."""
        return azure.network.SubResourceArgs(id=future_id(network, "loadBalancers", balancer.label, path))

    for protocol, port in balancer.listeners:
        yield azure.network.LoadBalancingRuleArgs(
            name=f"{protocol}-{port}",
            protocol=protocol.capitalize(),
            frontend_port=port,
            backend_port=port,
            frontend_ip_configuration=part(f"frontendIPConfigurations/{_FRONT}"),
            backend_address_pool=part(f"backendAddressPools/{POOL}"),
            probe=part(f"probes/{_PROBE}"),
            disable_outbound_snat=True,  # The load balancer gives no egress.
        )


def _check_group(balancer: BalancerPlan, group: GroupPlan, network: NetworkPlan) -> None:
    first = next(each for each in group.balancers if each.public == balancer.public)
    if first is not balancer:
        message = f"Azure allows a group one public and one internal balancer, and it has '{first.name}'"
        raise Refusal(message, f"Add these ports to '{first.name}'.")
    if balancer.public:
        _check_return_path(balancer, group, network)


def _check_return_path(balancer: BalancerPlan, group: GroupPlan, network: NetworkPlan) -> None:
    """Refuses a route that would carry the answers to a client past the public load balancer that it called.

    See "Asymmetric routing" in learn.microsoft.com/azure/firewall/integrate-lb.
    """
    # The group is not isolated, so it does not matter where a route's machine is.
    routes = [route for route in network.routes if route.applies_to(group.subnet.access, "public")]
    if not routes:
        return
    routed = list(collapse_addresses(route.to for route in routes))
    for rule in balancer.rules:
        # An Output may turn out to be any range, and a private range is no client of a public balancer.
        ranges = [IPv4Network(each if isinstance(each, str) else ANYWHERE) for each in rule.ranges]
        clients = [each for each in ranges if not any(map(each.subnet_of, PRIVATE))]
        unanswered = [each for each in clients if any(map(each.subnet_of, routed))]
        if unanswered:
            route = next(route for route in routes if route.to.overlaps(unanswered[0]))
            raise Refusal(
                f"on Azure '{group.name}' would answer '{rule.source}' through {route.via}, by the route"
                f" '{route.name}', and not through this public load balancer",
                "Remove that route (NAT can be the way out), or make the load balancer internal.",
            )


# The ports are from the network API's `LoadBalancingRule`, and
# learn.microsoft.com/azure/load-balancer/load-balancer-custom-probe-overview.
BALANCERS = BalancerDriver(
    max_internal_ports=50,
    last_port=65534,
    ports_without_http_probes=(19, 21, 25, 70, 110, 119, 143, 220, 993),
    max_machines=1_000,
    public_needs_subnet=False,
    longest_prefix=29,
    check_group=_check_group,
    nodes=balancer_nodes,
)
