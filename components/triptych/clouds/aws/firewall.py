"""Security groups. A machine is in three: the network's and its group's say who it is, and the third holds rules.

Rules are inline, so that one added by hand shows as drift. Keeping them apart from the groups that they name
lets two groups allow each other without a cycle.
"""

from collections.abc import Callable, Iterator, Sequence

from triptych.clouds.aws.keys import vpc_key
from triptych.expressions import Tags
from triptych.graph import Key, Node, aws, key
from triptych.plan.firewall import ANYWHERE
from triptych.plan.model import GroupPlan, NetworkPlan
from triptych.spec.values import Ports

_PROTOCOLS = {"all": "-1", "esp": "50"}


def security_group_keys(network: NetworkPlan, group: GroupPlan) -> list[Key]:
    return [
        _members(network, None),
        _members(network, group.name),
        key(aws.ec2.SecurityGroup, f"{group.name}-rules"),
    ]


def network_group_nodes(network: NetworkPlan) -> Iterator[Node]:
    # Adopting the default group empties it, so that nothing gains access by landing in it.
    yield Node(
        key(aws.ec2.DefaultSecurityGroup, network.name),
        aws.ec2.DefaultSecurityGroupArgs(
            region=network.region.name,
            vpc_id=vpc_key(network).ref(),
            ingress=[],
            egress=[],
            tags=network.tags(Name=network.physical(f"{network.name}-default")),
        ),
    )
    yield _security_group(network, _members(network, None), "Every machine in the network", network.tags)


def firewall_nodes(network: NetworkPlan, group: GroupPlan) -> Iterator[Node]:
    _, members, rules = security_group_keys(network, group)
    yield _security_group(network, members, f"The machines of {group.name}", group.tags, is_source=True)
    yield _security_group(
        network,
        rules,
        f"Who may reach {group.name}",
        group.tags,
        ingress=[
            _ingress(network, group, ports)
            for ports in sorted({p for rule in group.rules for p in rule.ports})
        ],
        # The provider deletes the rule that AWS starts every group with.
        egress=[
            aws.ec2.SecurityGroupEgressArgs(
                description="all", protocol="-1", from_port=0, to_port=0, cidr_blocks=[ANYWHERE]
            )
        ],
    )


def _members(network: NetworkPlan, group: str | None) -> Key:
    return key(aws.ec2.SecurityGroup, f"{group}-members" if group else f"{network.name}-all")


def _security_group(
    network: NetworkPlan,
    group: Key,
    description: str,
    tags: Callable[..., Tags],
    *,
    ingress: "Sequence[aws.ec2.SecurityGroupIngressArgs]" = (),
    egress: "Sequence[aws.ec2.SecurityGroupEgressArgs]" = (),
    is_source: bool = False,
) -> Node:
    name = network.physical(group.name)
    return Node(
        group,
        aws.ec2.SecurityGroupArgs(
            region=network.region.name,
            name=name,
            description=description,
            vpc_id=vpc_key(network).ref(),
            ingress=list(ingress),
            egress=list(egress),
            tags=tags(Name=name),
        ),
        delete_last=is_source,
    )


def _ingress(network: NetworkPlan, group: GroupPlan, ports: Ports) -> "aws.ec2.SecurityGroupIngressArgs":
    """All sources of one port together: AWS refuses a range that two rules both grant."""
    rules = [rule for rule in group.rules if ports in rule.ports]
    every_port = -1 if ports.protocol == "icmp" else 0
    return aws.ec2.SecurityGroupIngressArgs(
        description=str(ports),
        protocol=_PROTOCOLS.get(ports.protocol, ports.protocol),
        from_port=ports.first or every_port,
        to_port=ports.last or every_port,
        cidr_blocks=list(dict.fromkeys(cidr for rule in rules for cidr in rule.ranges)) or None,
        security_groups=[_members(network, rule.group).ref() for rule in rules if not rule.ranges] or None,
    )
