"""A network load balancer, with a listener and a target group for each port."""

from collections.abc import Iterator

from triptych.clouds.aws import aws
from triptych.clouds.aws.firewall import balancer_firewall_nodes
from triptych.clouds.aws.keys import (
    balancer_key,
    balancer_rules_key,
    holder_key,
    internet_gateway_key,
    subnet_id,
)
from triptych.core.expressions import Fact
from triptych.core.graph import Key, Node, key
from triptych.plan.balancers import BalancerDriver
from triptych.plan.model import PROBE_SECONDS, PROBES_TO_DECIDE, BalancerPlan, GroupPlan, NetworkPlan

_NAME_LENGTH = 32


def balancer_nodes(network: NetworkPlan, balancer: BalancerPlan, group: GroupPlan | None) -> Iterator[Node]:
    yield from balancer_firewall_nodes(network, balancer)
    yield (front := _load_balancer(network, balancer))
    protocols: dict[int, list[str]] = {}
    for listener in balancer.listeners:
        protocols.setdefault(listener.port, []).append(listener.protocol)
    for port, names in sorted(protocols.items()):
        # One listener takes both protocols of a port, and a target group cannot change its own.
        protocol = "_".join(names).upper()
        targets = key(aws.lb.TargetGroup, f"{balancer.label}-{'-'.join(names)}-{port}")
        yield _target_group(network, balancer, targets, protocol, port)
        yield Node(
            key(aws.lb.Listener, f"{balancer.label}-{port}"),
            aws.lb.ListenerArgs(
                region=network.region.name,
                load_balancer_arn=front.key.ref("arn"),
                protocol=protocol,
                port=port,
                default_actions=[
                    aws.lb.ListenerDefaultActionArgs(type="forward", target_group_arn=targets.ref("arn"))
                ],
                tags=balancer.tags(network),
            ),
        )
        for machine in group.machines if group else ():
            yield Node(
                key(aws.lb.TargetGroupAttachment, f"{targets.name}-{machine.name}"),
                aws.lb.TargetGroupAttachmentArgs(
                    region=network.region.name,
                    target_group_arn=targets.ref("arn"),
                    target_id=Fact("machine", machine.name),
                    port=port,
                ),
            )


def _load_balancer(network: NetworkPlan, balancer: BalancerPlan) -> Node:
    front, subnet, fixed = balancer_key(balancer), balancer.subnet, balancer.private_ip
    assert subnet, "on AWS every balancer stands in a subnet"
    # It is in every zone from the start: taking one away would replace it, and change its name.
    mappings = [
        aws.lb.LoadBalancerSubnetMappingArgs(
            subnet_id=subnet_id(network, subnet, zone),
            private_ipv4_address=str(fixed)
            if fixed and (subnet.existing or fixed in subnet.slice(zone))
            else None,
        )
        for zone in network.zones_of(subnet)
    ]
    gateway = [internet_gateway_key(network)] if balancer.public and not network.existing else []
    return Node(
        front,
        aws.lb.LoadBalancerArgs(
            region=network.region.name,
            name=network.compact(f"lb-{balancer.name}", _NAME_LENGTH),
            load_balancer_type="network",
            internal=not balancer.public,
            subnet_mappings=mappings,
            security_groups=[balancer_rules_key(balancer).ref()],
            enable_cross_zone_load_balancing=True,  # as on the other clouds
            tags=balancer.tags(network, Name=network.physical(front.name)),
        ),
        after=[*gateway, *map(holder_key, balancer.after_addresses)],
        outputs={Fact("host", balancer.name): front.ref("dns_name")},
    )


def _target_group(
    network: NetworkPlan, balancer: BalancerPlan, targets: Key, protocol: str, port: int
) -> Node:
    health = balancer.health
    return Node(
        targets,
        aws.lb.TargetGroupArgs(
            region=network.region.name,
            name=network.compact(targets.name, _NAME_LENGTH),
            vpc_id=network.id,
            target_type="instance",
            protocol=protocol,
            port=port,
            health_check=aws.lb.TargetGroupHealthCheckArgs(
                protocol=health.protocol.upper(),
                port=str(health.port),
                # Left out, these two would keep their old values after a change to TCP, and fail.
                path=health.path or "",
                matcher="200" if health.path else "",
                interval=PROBE_SECONDS,
                healthy_threshold=PROBES_TO_DECIDE,
                unhealthy_threshold=PROBES_TO_DECIDE,
            ),
            tags=balancer.tags(network),
        ),
        delete_last=True,
    )


BALANCERS = BalancerDriver(nodes=balancer_nodes)
