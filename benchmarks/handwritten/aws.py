"""What a careful engineer writes by hand for the groups in groups.json on AWS: the resources that Triptych makes."""

import json
from pathlib import Path

import pulumi
import pulumi_aws as aws

TYPES = {"small": "t3.small", "large": "m6a.large", "4cpu-16gb": "m6a.xlarge"}
ANYWHERE = [{"protocol": "-1", "from_port": 0, "to_port": 0, "cidr_blocks": ["0.0.0.0/0"]}]

groups = json.loads(Path("groups.json").read_text())
vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16", enable_dns_hostnames=True, tags={"Name": "main"})
aws.ec2.DefaultSecurityGroup("main", vpc_id=vpc.id, ingress=[], egress=[], tags={"Name": "default"})
gateway = aws.ec2.InternetGateway("main", vpc_id=vpc.id, tags={"Name": "main"})
public_table = aws.ec2.RouteTable("public", vpc_id=vpc.id, tags={"Name": "public"})
public_route = aws.ec2.Route(
    "public", route_table_id=public_table.id, destination_cidr_block="0.0.0.0/0", gateway_id=gateway.id
)


def subnet(name, third_octet, letter, table):
    made = aws.ec2.Subnet(
        name,
        vpc_id=vpc.id,
        cidr_block=f"10.0.{third_octet}.0/22",
        availability_zone=f"eu-central-1{letter}",
        tags={"Name": name},
    )
    return made, aws.ec2.RouteTableAssociation(name, subnet_id=made.id, route_table_id=table.id)


def security_group(name, ingress=(), egress=()):
    rules = {"ingress": list(ingress), "egress": list(egress)}
    return aws.ec2.SecurityGroup(name, vpc_id=vpc.id, tags={"Name": name}, **rules).id


public = [
    (*subnet(f"public-{letter}", 4 * i, letter, public_table), public_route) for i, letter in enumerate("abc")
]
address = aws.ec2.Eip("nat", domain="vpc", tags={"Name": "nat"})
nat = aws.ec2.NatGateway(
    "nat",
    allocation_id=address.id,
    subnet_id=public[0][0].id,
    tags={"Name": "nat"},
    opts=pulumi.ResourceOptions(depends_on=[gateway]),
)
private = []
for i, letter in enumerate("abc"):
    name = f"private-{letter}"
    table = aws.ec2.RouteTable(name, vpc_id=vpc.id, tags={"Name": name})
    route = aws.ec2.Route(
        name, route_table_id=table.id, destination_cidr_block="0.0.0.0/0", nat_gateway_id=nat.id
    )
    private.append((*subnet(name, 16 + 4 * i, letter, table), route))

ami = aws.ec2.get_ami_output(
    most_recent=True,
    owners=["099720109477"],
    filters=[{"name": "name", "values": ["ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-20*"]}],
).id
everyone = security_group("all")
members = {name: security_group(f"{name}-members") for name in groups}

machines = {}
for group, fields in groups.items():
    ingress = [
        {"protocol": "tcp", "from_port": port, "to_port": port, "security_groups": [members[source]]}
        for source, ports in fields.get("allow", {}).items()
        for port in ports
    ]
    security_groups = [everyone, members[group], security_group(f"{group}-rules", ingress, ANYWHERE)]
    for index in range(fields["count"]):
        name, (home, *way_out) = f"{group}-{index}", (public if fields.get("public") else private)[index % 3]
        interface = aws.ec2.NetworkInterface(
            name, subnet_id=home.id, security_groups=security_groups, tags={"Name": name}
        )
        if fields.get("public"):
            aws.ec2.Eip(
                name,
                domain="vpc",
                network_interface=interface.id,
                tags={"Name": name},
                opts=pulumi.ResourceOptions(depends_on=[gateway]),
            )
        machine = aws.ec2.Instance(
            name,
            ami=ami,
            instance_type=TYPES[fields.get("size", "small")],
            ebs_optimized=True,
            primary_network_interface={"network_interface_id": interface.id},
            metadata_options={"http_endpoint": "enabled", "http_tokens": "required"},
            root_block_device={
                "volume_size": 30,
                "volume_type": "gp3",
                "encrypted": True,
                "tags": {"Name": name},
            },
            user_data=fields.get("userData"),
            tags={"Name": name},
            opts=pulumi.ResourceOptions(depends_on=way_out, ignore_changes=["ami"]),
        )
        for label, size in fields.get("volumes", {}).items():
            volume = aws.ebs.Volume(
                f"{name}-{label}",
                availability_zone=f"eu-central-1{'abc'[index % 3]}",
                size=int(size.removesuffix("gb")),
                type="gp3",
                encrypted=True,
                tags={"Name": f"{name}-{label}"},
                opts=pulumi.ResourceOptions(protect=True),
            )
            aws.ec2.VolumeAttachment(
                f"{name}-{label}", device_name="/dev/sdw", instance_id=machine.id, volume_id=volume.id
            )
        machines[name] = {"id": machine.id, "privateIp": interface.private_ip}
pulumi.export("machines", machines)
