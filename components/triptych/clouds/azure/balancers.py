"""A Standard load balancer. Its parts are inline, so an edit is one update; interfaces join its pool themselves."""

from collections.abc import Iterator

from triptych.clouds.azure import azure
from triptych.clouds.azure.keys import POOL, balancer_key, holder_key, resource_group, subnet_id
from triptych.clouds.azure.network import public_ip_args
from triptych.core.expressions import Fact, join
from triptych.core.graph import Key, Node, key
from triptych.plan.balancers import BalancerDriver
from triptych.plan.model import PROBE_SECONDS, PROBES_TO_DECIDE, BalancerPlan, GroupPlan, NetworkPlan

_FRONT = "front"
_PROBE = "health"


def balancer_nodes(network: NetworkPlan, balancer: BalancerPlan, group: GroupPlan | None) -> Iterator[Node]:
    front, address = balancer_key(balancer), key(azure.network.PublicIPAddress, balancer.label)
    host, tags, health = Fact("host", balancer.name), balancer.tags(network), balancer.health
    if balancer.public:
        args = public_ip_args(network, address.name, "Standard", tags, zonal=True)
        yield Node(address, args, outputs={host: address.ref("ip_address")})
    yield Node(
        front,
        azure.network.LoadBalancerArgs(
            load_balancer_name=network.physical(front.name),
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
                    probe_threshold=PROBES_TO_DECIDE,
                )
            ],
            load_balancing_rules=list(_rules(network, balancer)),
            tags=tags,
        ),
        after=list(map(holder_key, balancer.after_addresses)),
        outputs={}
        if balancer.public
        else {host: front.ref("frontend_ip_configurations", 0, "private_ip_address")},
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
        """A rule names the balancer's other parts by ids that do not exist yet."""
        kind, name = "/providers/Microsoft.Network/loadBalancers/", network.physical(balancer.label)
        return azure.network.SubResourceArgs(id=join(resource_group(network).key.ref(), kind, name, path))

    for protocol, port in balancer.listeners:
        yield azure.network.LoadBalancingRuleArgs(
            name=f"{protocol}-{port}",
            protocol=protocol.capitalize(),
            frontend_port=port,
            backend_port=port,
            frontend_ip_configuration=part(f"/frontendIPConfigurations/{_FRONT}"),
            backend_address_pool=part(f"/backendAddressPools/{POOL}"),
            probe=part(f"/probes/{_PROBE}"),
            disable_outbound_snat=True,  # the balancer is no way out
        )


BALANCERS = BalancerDriver(nodes=balancer_nodes)
