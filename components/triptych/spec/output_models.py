"""Every output of a description, with its meaning, for the schemas that other tools read.

`plan/outputs.py` makes the values. A test fails if they differ from these models.
"""

from pydantic import Field

from triptych.spec.fields import Model


class SubnetInfo(Model):
    cidr: str | None = Field(description="Its IPv4 range. In an existing network, only if it was stated.")
    ids: list[str] = Field(
        description="One id for each zone, in order, on a cloud whose subnets are zonal. Otherwise one."
    )


class TunnelInfo(Model):
    id: str | None = Field(description="What a caller of the tunnel names, on a cloud that needs it.")


class NetworkInfo(Model):
    id: str = Field(description="The network's id.")
    cidr: str | None = Field(description="Its IPv4 range. In an existing network, only if it was stated.")
    nat_addresses: list[str] | None = Field(
        description="The addresses that private machines go out from."
        " Unset in an existing network, and on a cloud that needs `fixedNatAddress` to keep them."
    )
    subnets: dict[str, SubnetInfo] = Field(description="The subnets, by name.")
    tunnel: TunnelInfo | None = Field(description="The tunnel for SSH, if the network has one.")


class MachineInfo(Model):
    id: str = Field(description="The machine's id.")
    name: str = Field(description="Its name in the cloud.")
    type: str = Field(description="Its native type.")
    zone: str | None = Field(description="Its zone, in a region that has zones.")
    private_ip: str = Field(description="Its private address.")
    public_ip: str | None = Field(description="Its public address, if it is public.")
    public_ipv6: str | None = Field(description="Its IPv6 address, if it has one.")
    dns_name: str | None = Field(description="Its name in the private zone, if there is one.")
    ssh_user: str = Field(description="The login that the group's keys open.")
    volumes: dict[str, str] = Field(description="The id of each volume, by name.")
    devices: dict[str, str] = Field(description="The path of each volume's device, by name.")


class ScaleInfo(Model):
    id: str = Field(description="The scaled group's id.")
    name: str = Field(description="Its name in the cloud.")
    min: int = Field(description="The fewest machines.")
    max: int = Field(description="The most machines.")
    ssh_user: str = Field(description="The login that the group's keys open.")


class GroupInfo(Model):
    identity: str | None = Field(description="The identity that its machines share, if they have one.")
    source: str = Field(
        description="What an outside rule names to admit the group:"
        " a security group, a network tag or an application security group."
    )
    dns_name: str | None = Field(description="Its name in the private zone, if there is one.")
    scale: ScaleInfo | None = Field(description="Set only for a scaled group.")


class BalancerInfo(Model):
    id: str = Field(description="The load balancer's id, or that of its address if it is no one resource.")
    host: str = Field(description="Its address, or a DNS name on a cloud that may change the address.")
    dns_name: str | None = Field(description="Its name in a zone of `dns`, if it has one.")


class PeerInfo(Model):
    id: str | None = Field(description="The peering's id, once this end names the other network.")


class LinkInfo(Model):
    gateways: list[str] = Field(description="This end's public addresses, which the other end needs.")


class Outputs(Model):
    cloud: str = Field(description="The cloud that it is deployed on.")
    region: str | None = Field(description="The region's native name. Unset if there is no network.")
    network: NetworkInfo | None = Field(description="The network. Unset if there is only an organization.")
    machines: dict[str, MachineInfo] = Field(
        description="The machines, by name, such as `web-0`. Those of a scaled group are not here."
    )
    groups: dict[str, GroupInfo] = Field(description="The groups of machines, by name.")
    load_balancers: dict[str, BalancerInfo] = Field(description="The load balancers, by name.")
    peers: dict[str, PeerInfo] = Field(description="The peerings, by name.")
    vpn: dict[str, LinkInfo] = Field(description="The links to other clouds, by name.")
    organization: dict[str, str] = Field(description="The cloud's own id for each unit and account.")
