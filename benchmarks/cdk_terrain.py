"""COUNT machines in CDK Terrain: `python cdk_terrain.py COUNT`. It leaves out routes and NAT, which only helps it."""

import sys

from cdktn import App, TerraformStack
from cdktn_provider_aws.instance import Instance
from cdktn_provider_aws.network_interface import NetworkInterface
from cdktn_provider_aws.provider import AwsProvider
from cdktn_provider_aws.subnet import Subnet
from cdktn_provider_aws.vpc import Vpc

app = App()
stack = TerraformStack(app, "main")
AwsProvider(stack, "aws", region="eu-central-1")
vpc = Vpc(stack, "vpc", cidr_block="10.0.0.0/16")
subnet_id = Subnet(stack, "private", vpc_id=vpc.id, cidr_block="10.0.16.0/20").id
for index in range(int(sys.argv[1])):
    name = f"app-{index}"
    interface = NetworkInterface(stack, f"{name}-interface", subnet_id=subnet_id, tags={"Name": name})
    Instance(
        stack,
        name,
        ami="ami-0123456789abcdef0",
        instance_type="t3.small",
        primary_network_interface={"network_interface_id": interface.id},
        metadata_options={"http_endpoint": "enabled", "http_tokens": "required"},
        root_block_device={"volume_size": 30, "volume_type": "gp3", "encrypted": True},
        tags={"Name": name},
    )
app.synth()
